# A compiler cache knows a compiler by its file alone, so the wrappers carry a
# digest of the plugin and change whenever it does.
set(plugins $<TARGET_FILE:MemProf> $<TARGET_FILE:MemProfFrontend>)
add_custom_command(OUTPUT PluginDigest.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${plugins}" -DOUTPUT=PluginDigest.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/PluginDigest.cmake
  DEPENDS ${plugins} PluginDigest.cmake
  VERBATIM)

add_library(memprof_wrapper OBJECT
  Arguments.cpp
  Clang.cpp
  Command.cpp
  Invocation.cpp
  Pools.cpp
  Process.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/PluginDigest.cpp)
target_link_libraries(memprof_wrapper PUBLIC memprof_options)
set_property(SOURCE Clang.cpp PROPERTY COMPILE_DEFINITIONS
  MPROF_LLVM_MAJOR="${MEMPROF_LLVM_MAJOR}"
  MPROF_LLVM_BIN="${MEMPROF_LLVM_BIN}")
set_property(SOURCE Invocation.cpp PROPERTY COMPILE_DEFINITIONS
  MPROF_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")

function(memprof_add_wrapper target name language)
  add_executable(${target} Main.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  target_compile_definitions(${target} PRIVATE
    MPROF_NAME="${name}" MPROF_LANGUAGE=${language})
  target_link_libraries(${target} PRIVATE memprof_wrapper)
  add_dependencies(${target} memprof_rt memprof_rt_link memprof_rt_static)
endfunction()

memprof_add_wrapper(memprof_cc memprof-cc C)
memprof_add_wrapper(memprof_cxx memprof-c++ Cxx)

# CMake finds these by their names. Only its search for LTO's archiver tries the
# version, so other archives are still made by the system's tools.
function(memprof_add_companion target tool suffix)
  add_executable(${target} Companion.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME memprof-${tool}${suffix})
  target_compile_definitions(${target} PRIVATE MPROF_TOOL="${tool}")
  target_link_libraries(${target} PRIVATE memprof_wrapper)
  add_dependencies(memprof_cc ${target})
  add_dependencies(memprof_cxx ${target})
endfunction()

memprof_add_companion(memprof_scan_deps clang-scan-deps "")
memprof_add_companion(memprof_ar llvm-ar -${MEMPROF_LLVM_MAJOR})
memprof_add_companion(memprof_ranlib llvm-ranlib -${MEMPROF_LLVM_MAJOR})
