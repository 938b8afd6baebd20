# Gives the build tree what an installed prefix has besides the binaries: headers,
# pools files, the CMake package and the pkg-config data. What is installed of it
# holds no absolute path; only the links to the source tree's headers do.

set(public_headers disabled.h memprof.h memprof.hpp typed.h)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/memprof
                    ${PROJECT_BINARY_DIR}/lib/memprof/include)
foreach(header IN LISTS public_headers)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/memprof/${header}
       ${PROJECT_BINARY_DIR}/include/memprof/${header} SYMBOLIC)
endforeach()

# Users' compilers search this folder, not the prefix's include/, which may hold
# other packages' headers and would change what their programs are built from.
file(CREATE_LINK ../../../include/memprof
     ${PROJECT_BINARY_DIR}/lib/memprof/include/memprof SYMBOLIC)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/memprof/pools)
file(GLOB shipped_pools CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/utils/pools/*.pools)
foreach(file IN LISTS shipped_pools)
  configure_file(${file} lib/memprof/pools/ COPYONLY)
endforeach()

set(templates ${CMAKE_CURRENT_LIST_DIR})
configure_file(${templates}/wrong_compiler.h.in lib/memprof/wrong_compiler.h @ONLY)
configure_file(${templates}/memprof.pc.in lib/pkgconfig/memprof.pc @ONLY)
configure_file(${templates}/MemProfConfig.cmake.in
  lib/cmake/MemProf/MemProfConfig.cmake @ONLY)
configure_file(${templates}/MemProfTarget.cmake
  lib/cmake/MemProf/MemProfTarget.cmake COPYONLY)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(
  ${PROJECT_BINARY_DIR}/lib/cmake/MemProf/MemProfConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
