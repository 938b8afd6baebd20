cmake_minimum_required(VERSION 3.25)

# The LLVM comes first, because it supplies the default compiler.
include(utils/cmake/ChooseLLVM.cmake)

project(MemProf VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "Heap profiler that says which types own memory")

option(MEMPROF_WERROR "Treat warnings in MemProf's own code as errors" OFF)
option(MEMPROF_CHECKED "Make the runtime assert its invariants" OFF)
option(MEMPROF_BUILD_TOOL "Build the memprof command" ON)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "MemProf needs Linux, not ${CMAKE_SYSTEM_NAME}.")
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  include(utils/cmake/Subproject.cmake)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# The build tree has the shape of an installed prefix. The generator expression
# keeps multi-configuration generators from adding a folder.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# What all of MemProf's own code is compiled with.
add_library(memprof_options INTERFACE)
target_compile_features(memprof_options INTERFACE cxx_std_20)
target_compile_options(memprof_options INTERFACE
  -Wall -Wextra $<$<BOOL:${MEMPROF_WERROR}>:-Werror>)
target_include_directories(memprof_options INTERFACE include)

# LLVM's headers, for code that uses them. The tool also links LLVM itself.
add_library(memprof_llvm_headers INTERFACE)
target_include_directories(memprof_llvm_headers SYSTEM INTERFACE
  ${MEMPROF_LLVM_INCLUDE})
if(NOT MEMPROF_LLVM_HAS_RTTI)
  target_compile_options(memprof_llvm_headers INTERFACE -fno-rtti)
endif()

include(utils/cmake/ByFolder.cmake)
add_subdirectory(pass)
add_subdirectory(runtime)
add_subdirectory(utils/wrapper)
if(MEMPROF_BUILD_TOOL)
  add_subdirectory(utils/memprof)
endif()
include(utils/cmake/Prefix.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(utils/cmake/Install.cmake)
  include(utils/cmake/Packages.cmake)
  if(MEMPROF_BUILD_TOOL)
    add_subdirectory(utils/benchmark)
  endif()
  enable_testing()
  add_subdirectory(test)
else()
  memprof_export_to_enclosing_project()
endif()
