cmake_minimum_required(VERSION 3.16)
project(Shapes C CXX)
add_compile_options(-O2 -Wall -Werror)

include(CheckCSourceRuns)
check_c_source_runs("#include <stdlib.h>
  int main(void) { void *volatile P = malloc(1); return !P; }" MALLOC_WORKS)

add_executable(generate generate.c)
add_custom_command(OUTPUT count.c COMMAND generate > count.c)
add_library(shapes SHARED shapes.c)
add_executable(app app.cpp count.c)
target_precompile_headers(app PRIVATE shapes.h)
target_link_libraries(app PRIVATE shapes)
install(TARGETS app shapes)
