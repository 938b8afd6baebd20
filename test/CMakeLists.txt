# Each file is a lit test and a CTest test of its own, but for those in Inputs/,
# in fuzz/, and in unit/, which make one GoogleTest program.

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

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(memprof_unit_tests ${unit_sources})
set_target_properties(memprof_unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Optimising GoogleTest's macros takes far longer than running them.
target_compile_options(memprof_unit_tests PRIVATE -O0)
# LLVM's include folder may have libc++abi's cxxabi.h, the wrong one.
target_compile_definitions(memprof_unit_tests PRIVATE GTEST_HAS_CXXABI_H_=0)
target_include_directories(memprof_unit_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(memprof_unit_tests PRIVATE
  memprof_options
  memprof_tool
  GTest::gtest_main
)
include(GoogleTest)
gtest_discover_tests(memprof_unit_tests
  TEST_PREFIX unit/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
