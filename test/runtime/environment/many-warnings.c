// Misuse of the API cannot crowd a serious warning out.
//
// RUN: %cc %s -o %t && %run %t 2>&1 | FileCheck %s
// RUN: %memprof export --format json %t.mprof | FileCheck %s
// CHECK: built for ABI version 9999

#include <memprof/memprof.h>
#include <stdio.h>

void __mprof_module_loaded(unsigned version, const void *address);

int main(void) {
  static char name[16];
  for (int i = 0; i < 100; ++i) {
    snprintf(name, sizeof name, "pool %d", i);
    memprof_arena_note_free(memprof_arena_create("Pool", name), name);
  }
  __mprof_module_loaded(9999, name);
}
