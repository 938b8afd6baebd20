// Misuse gives an error or a warning, and the program carries on.
//
// RUN: %cc -O2 %s -o %t && %run %t %t.mprof
// RUN: %memprof export --format json %t.mprof | FileCheck %s

#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <memprof/memprof.h>

int main(int argc, char **argv) {
  static char blocks[2];
  // CHECK: memprof_region_end was called outside any region
  memprof_region_end();
  // CHECK: memprof_region_begin was given a null name
  memprof_region_begin(NULL);
  // CHECK: regions nested deeper than 64
  for (int i = 0; i < 100000; ++i)
    memprof_region_begin("loop");
  // CHECK: memprof_labels_swap was given something
  memprof_labels_swap((const memprof_labels *)blocks);
  // CHECK: memprof_resume was called with no pause
  memprof_resume();

  memprof_arena *arena = memprof_arena_create("Pool", "pool");
  // CHECK: memprof_arena_note_free was given a block that is not live in pool
  memprof_arena_note_free(arena, blocks);
  memprof_arena_note_alloc(arena, blocks, 1);
  // CHECK: a block that is still live in pool
  memprof_arena_note_alloc(arena, blocks, 1);
  memprof_arena_destroy(arena);
  assert(memprof_arena_create("Pool", "next") != arena);
  // CHECK: memprof_arena_note_alloc was given an arena that is null, unknown or destroyed
  memprof_arena_note_alloc(arena, blocks, 1);
  // CHECK: memprof_arena_reset was given an arena that is null
  memprof_arena_reset(NULL);
  // CHECK: memprof_count was given a null name
  memprof_count(NULL, 1);
  // CHECK: memprof_read_stats was given a null pointer
  memprof_read_stats(NULL);

  assert(memprof_write_snapshot(NULL) == EINVAL);
  assert(memprof_write_snapshot("/no/such/folder") == ENOENT);
  assert(memprof_write_snapshot("/") == EISDIR);
  assert(memprof_write_snapshot(argv[argc - 1]) == EBUSY);
  assert(memprof_write_report(999) == EBADF);
  memprof_scope *scope = memprof_scope_begin();
  assert(memprof_scope_end(scope) == 0);
  assert(memprof_scope_end(scope) == EINVAL);
}
