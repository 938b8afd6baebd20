# An old policy version, under which libraries pass on less.
cmake_minimum_required(VERSION 3.14)
project(Consumer C CXX)
add_compile_options(-Wall -Werror)

if(MEMPROF_URL)
  include(FetchContent)
  FetchContent_Declare(MemProf GIT_REPOSITORY ${MEMPROF_URL} GIT_TAG main)
  FetchContent_MakeAvailable(MemProf)
else()
  find_package(MemProf 1.0 REQUIRED)
endif()

add_executable(app app.cpp skipped.cpp)
target_link_libraries(app PRIVATE MemProf::MemProf)
memprof_skip_sources(skipped.cpp)

# The same file in a target that knows nothing of MemProf.
add_library(plain OBJECT skipped.cpp)

# A program that gets MemProf only through a library.
add_library(list STATIC list.c)
target_link_libraries(list PRIVATE MemProf::MemProf)
add_executable(indirect indirect.c)
target_link_libraries(indirect PRIVATE list)
