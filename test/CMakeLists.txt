# Each file is a lit test and a CTest test of its own, but for those in Inputs/,
# in fuzz/, and in unit/, which make two GoogleTest programs.

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  # A version manager's shim would cost more than most tests.
  execute_process(
    COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable, end='')"
    OUTPUT_VARIABLE Python3_EXECUTABLE)
endif()
find_package(GTest QUIET)
find_program(MEMPROF_LIT NAMES lit lit.py llvm-lit NAMES_PER_DIR
  HINTS ${MEMPROF_LLVM_BIN} ${MEMPROF_LLVM_BIN}/../build/utils/lit)
find_program(MEMPROF_FILECHECK FileCheck
  PATHS ${MEMPROF_LLVM_BIN} NO_DEFAULT_PATH)
find_program(MEMPROF_SHFMT shfmt)

set(have_test_tools OFF)
if(Python3_FOUND AND GTest_FOUND AND MEMPROF_LIT AND MEMPROF_FILECHECK AND
   MEMPROF_SHFMT AND MEMPROF_BUILD_TOOL)
  set(have_test_tools ON)
endif()
option(MEMPROF_BUILD_TESTS "Build the tests" ${have_test_tools})

if(NOT MEMPROF_BUILD_TESTS)
  message(STATUS "MemProf's tests are off (MEMPROF_BUILD_TESTS)")
  return()
elseif(NOT have_test_tools)
  message(FATAL_ERROR "The tests need MEMPROF_BUILD_TOOL, and Python 3.9, "
    "GoogleTest, lit, FileCheck and shfmt 3.6, which utils/check installs.")
endif()

set(CMAKE_UNITY_BUILD OFF)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB_RECURSE lit_tests CONFIGURE_DEPENDS
  RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp *.ll *.test)
list(FILTER lit_tests EXCLUDE REGEX "(^|/)(Inputs|fuzz|unit)/")
foreach(name IN LISTS lit_tests)
  add_test(NAME ${name}
    COMMAND ${Python3_EXECUTABLE} ${MEMPROF_LIT} --verbose --workers=1
            --skip-test-time-recording ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set_tests_properties(${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "UNSUPPORTED: MemProf ::" TIMEOUT 900)
endforeach()

add_subdirectory(fuzz)

option(MEMPROF_BUILD_UNIT_TESTS "Build the GoogleTest programs too" ON)
if(NOT MEMPROF_BUILD_UNIT_TESTS)
  return()
endif()

include(GoogleTest)

function(memprof_add_unit_tests target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Optimising GoogleTest's macros takes far longer than running them.
  target_compile_options(${target} PRIVATE -O0)
  # LLVM's include folder may have libc++abi's cxxabi.h, the wrong one.
  target_compile_definitions(${target} PRIVATE GTEST_HAS_CXXABI_H_=0)
  target_link_libraries(${target} PRIVATE memprof_options GTest::gtest_main)
  gtest_discover_tests(${target} TEST_PREFIX ${folder}/
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

memprof_add_unit_tests(memprof_unit_tests unit)
target_include_directories(memprof_unit_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(memprof_unit_tests PRIVATE memprof_tool)

# The runtime's layers below the recorder, with their assertions. They have no
# hooks and no start-up, so the tests run on the ordinary malloc.
set(runtime ${PROJECT_SOURCE_DIR}/runtime)
get_target_property(runtime_parts memprof_rt_objects SOURCES)
list(FILTER runtime_parts INCLUDE REGEX
  "^(support|tables|system|types|stack|profile|counting)/|/StackCalls")
list(TRANSFORM runtime_parts PREPEND ${runtime}/)
add_library(memprof_rt_parts STATIC ${runtime_parts})
set_target_properties(memprof_rt_parts PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(memprof_rt_parts PUBLIC MEMPROF_CHECKED)
target_include_directories(memprof_rt_parts PUBLIC ${runtime})
target_link_libraries(memprof_rt_parts PRIVATE memprof_rt_options)
# This drops the one function of StackCalls.cpp that needs the recorder.
target_compile_options(memprof_rt_parts PRIVATE -ffunction-sections)
target_link_options(memprof_rt_parts INTERFACE LINKER:--gc-sections)

memprof_add_unit_tests(memprof_runtime_unit_tests unit/runtime)
target_link_libraries(memprof_runtime_unit_tests PRIVATE memprof_rt_parts)
