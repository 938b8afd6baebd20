# The parts of a prefix find each other by relative paths, so the layout is fixed
# and does not follow GNUInstallDirs.

install(TARGETS memprof_cc memprof_cxx memprof_scan_deps memprof_ar memprof_ranlib
  DESTINATION bin)
install(TARGETS MemProf MemProfFrontend memprof_rt memprof_rt_static
  DESTINATION lib)
install(FILES $<TARGET_FILE:memprof_rt_link>
              ${PROJECT_BINARY_DIR}/lib/memprof/wrong_compiler.h
  DESTINATION lib/memprof)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/memprof/include
  DESTINATION lib/memprof)
install(FILES ${shipped_pools} DESTINATION lib/memprof/pools)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake
                  ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib)
foreach(header IN LISTS public_headers)
  install(FILES include/memprof/${header} DESTINATION include/memprof)
endforeach()

install(FILES README.md DESTINATION share/doc/memprof)
install(DIRECTORY docs DESTINATION share/doc/memprof)
install(FILES utils/wrapper/memprof-cc.1 DESTINATION share/man/man1)
install(FILES utils/wrapper/memprof-cc.1 DESTINATION share/man/man1
  RENAME memprof-c++.1)

if(MEMPROF_BUILD_TOOL)
  install(TARGETS memprof DESTINATION bin)
  if(TARGET memprof-serve)
    install(TARGETS memprof-serve DESTINATION lib/memprof)
  endif()
  install(FILES utils/memprof/memprof.1 DESTINATION share/man/man1)
  install(FILES utils/memprof/completion/memprof.bash
    DESTINATION share/bash-completion/completions RENAME memprof)
endif()
