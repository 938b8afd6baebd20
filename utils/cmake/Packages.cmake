# `cpack` in the build tree makes a tarball, and on Debian a .deb.

set(CPACK_PACKAGE_NAME memprof)
set(CPACK_PACKAGE_CONTACT "The MemProf developers")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "MemProf counts the heap of a C or C++ program by type and by call stack.\n"
  "This package has the plugin for Clang ${MEMPROF_LLVM_MAJOR}, the runtime, "
  "the compiler wrappers\nand the memprof command.")
string(JOIN "-" CPACK_PACKAGE_FILE_NAME memprof ${PROJECT_VERSION}
  llvm${MEMPROF_LLVM_MAJOR} linux ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR TGZ)
find_program(MEMPROF_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(MEMPROF_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-${MEMPROF_LLVM_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

include(CPack)
