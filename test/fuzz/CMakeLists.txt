# The tool's fuzzer, which tool/fuzz.test runs.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

include(CheckCXXSourceCompiles)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr
  -fno-sanitize-recover=all)
list(JOIN sanitizers " " CMAKE_REQUIRED_FLAGS)
check_cxx_source_compiles(
  "extern \"C\" int LLVMFuzzerTestOneInput(const char *, long) { return 0; }"
  MEMPROF_HAVE_LIBFUZZER)
# The fuzzer's copy of the reader cannot replace a part of one object.
get_target_property(tool_is_one_object memprof_tool UNITY_BUILD)
if(NOT MEMPROF_HAVE_LIBFUZZER OR tool_is_one_object)
  return()
endif()

# Only the reader is compiled again, with coverage and checks. For a long run,
# give the rest the same: -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link,address
get_target_property(reader_sources memprof_tool READER_SOURCES)
list(TRANSFORM reader_sources PREPEND ${PROJECT_SOURCE_DIR}/utils/memprof/)
add_executable(memprof-fuzzer Fuzzer.cpp ${reader_sources})
target_link_libraries(memprof-fuzzer PRIVATE memprof_tool)
target_compile_options(memprof-fuzzer PRIVATE
  ${sanitizers} -O0 -Wno-deprecated-declarations)
target_link_options(memprof-fuzzer PRIVATE ${sanitizers})
