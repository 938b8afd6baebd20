# The program behind `memprof serve`. The other commands do without it.

# Its flags say what the library was built with, and the header needs them.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(MEMPROF_HTTPLIB QUIET IMPORTED_TARGET cpp-httplib>=0.11)
endif()
if(NOT MEMPROF_HTTPLIB_FOUND)
  message(STATUS
    "MemProf skips `memprof serve`, which needs cpp-httplib and pkg-config")
  return()
endif()
find_package(Threads REQUIRED)

add_executable(memprof-serve
  Endpoints.cpp
  HeapProfile.cpp
  Http.cpp
  Ledger.cpp
  Listener.cpp
  Metrics.cpp
  Serve.cpp
)
memprof_compile_by_folder(memprof-serve)
set_target_properties(memprof-serve PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/memprof>)
target_compile_options(memprof-serve PRIVATE -Wno-deprecated-declarations)
target_link_libraries(memprof-serve PRIVATE memprof_command_line
  PkgConfig::MEMPROF_HTTPLIB Threads::Threads ZLIB::ZLIB)
add_dependencies(memprof memprof-serve)
