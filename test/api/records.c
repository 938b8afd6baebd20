// A program reads its own records and size classes, as with Go's MemProfile.
//
// RUN: %cc -O2 %s -o %t && %run %t | FileCheck %s

#include <memprof/memprof.h>
#include <stdio.h>
#include <stdlib.h>

struct Row {
  long cells[4];
};
void *volatile rows[3];

__attribute__((noinline)) static void load(void) {
  memprof_label_set("tenant", "blue");
  for (int i = 0; i < 3; ++i)
    rows[i] = malloc(2 * sizeof(struct Row));
  memprof_label_set("tenant", NULL);
  free(rows[0]);
  free(rows[0] = malloc(5));
}

int main(void) {
  load();
  memprof_record records[2] = {{.alloc_calls = 99}};
  const size_t all = memprof_read_records(records, 1, 1);
  const int untouched = records[0].alloc_calls == 99;
  const size_t live = memprof_read_records(records, 2, 0);
  memprof_size_class classes[2];
  const size_t used = memprof_read_size_classes(classes, 2);
  memprof_stats stats;
  memprof_read_stats(&stats);

  // CHECK: 2 records, 1 live, untouched 1, peak 192
  printf("%zu records, %zu live, untouched %d, peak %lu\n", all, live,
         untouched, stats.heap_peak);
  // CHECK-NEXT: heap Row/32 tenant=blue: 3 calls, in use 2 calls 4 objects 128 bytes
  const memprof_record *r = records;
  printf("%s %s/%lu %s=%s: %lu calls, in use %lu calls %lu objects %lu bytes\n",
         r->allocator, r->type, r->type_size, r->labels->key, r->labels->value,
         r->alloc_calls, r->inuse_calls, r->inuse_objects, r->inuse_bytes);
  // CHECK-NEXT: load {{.*}}records.c
  // CHECK-NEXT: main {{.*}}records.c
  for (const memprof_frame *f = r->stack; f; f = f->caller)
    printf("%s %s\n", f->function, f->file);
  // CHECK-NEXT: up to 5: 1 made, 1 freed
  // CHECK-NEXT: up to 64: 3 made, 1 freed
  for (size_t i = 0; i < used; ++i)
    printf("up to %lu: %lu made, %lu freed\n", classes[i].max_size,
           classes[i].mallocs, classes[i].frees);
}
