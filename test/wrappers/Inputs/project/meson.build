project('shapes', 'c', 'cpp', default_options: ['werror=true', 'optimization=2'])

probe = meson.get_compiler('c').run('''#include <stdlib.h>
  int main(void) { void *volatile P = malloc(1); return !P; }''')
assert(probe.returncode() == 0 and probe.stderr() == '', 'the probe failed')

generate = executable('generate', 'generate.c')
count = custom_target(output: 'count.c', command: generate, capture: true)
shapes = shared_library('shapes', 'shapes.c')
executable('app', 'app.cpp', count, link_with: shapes)
