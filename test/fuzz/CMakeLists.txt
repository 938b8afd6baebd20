# The tool's fuzzers, which tool/fuzz.test and scan/outside/fuzz.test run.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

include(CheckCXXSourceCompiles)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr
  -fno-sanitize-recover=all)
list(JOIN sanitizers " " CMAKE_REQUIRED_FLAGS)
check_cxx_source_compiles(
  "extern \"C\" int LLVMFuzzerTestOneInput(const char *, long) { return 0; }"
  MEMPROF_HAVE_LIBFUZZER)
# The fuzzer's copy of the reader cannot replace a part of one object.
get_directory_property(tool_is_one_object DIRECTORY ${PROJECT_SOURCE_DIR}
  DEFINITION CMAKE_UNITY_BUILD)
if(NOT MEMPROF_HAVE_LIBFUZZER OR tool_is_one_object)
  return()
endif()

# Only the reader is compiled again, with coverage and checks. For a long run,
# give the rest the same: -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link,address
function(memprof_add_fuzzer target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE memprof_tool)
  target_compile_options(${target} PRIVATE
    ${sanitizers} -O0 -Wno-deprecated-declarations)
  target_link_options(${target} PRIVATE ${sanitizers})
endfunction()

set(tool ${PROJECT_SOURCE_DIR}/utils/memprof)
get_target_property(reader_sources memprof_tool READER_SOURCES)
list(TRANSFORM reader_sources PREPEND ${tool}/)
memprof_add_fuzzer(memprof-fuzzer Fuzzer.cpp ${reader_sources})

file(GLOB core_sources CONFIGURE_DEPENDS ${tool}/capture/*.cpp
  ${tool}/target/*.cpp)
memprof_add_fuzzer(memprof-core-fuzzer CoreFuzzer.cpp ${core_sources})
# Most of the time would go to the same headers, again and again.
set_target_properties(memprof-fuzzer memprof-core-fuzzer PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The linter needs its command.
set_source_files_properties(CoreFuzzer.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
