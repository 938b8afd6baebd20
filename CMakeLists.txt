cmake_minimum_required(VERSION 3.25)
project(MemProf VERSION 1.0.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# What all of MemProf's own code is compiled with.
add_library(memprof_options INTERFACE)
target_compile_features(memprof_options INTERFACE cxx_std_20)
target_compile_options(memprof_options INTERFACE -Wall -Wextra)
target_include_directories(memprof_options INTERFACE include)

# LLVM's headers, for code that uses them. The tool also links LLVM itself.
add_library(memprof_llvm_headers INTERFACE)
target_include_directories(memprof_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

add_subdirectory(pass)
add_subdirectory(runtime)
add_subdirectory(utils/memprof)
