// A scope stops counting when its thread ends, though the next thread gets the
// same stack and id. It still sees its blocks being freed.
//
// RUN: %cc %s -o %t && %run %t | FileCheck %s

#include <memprof/memprof.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *blocks[3];
static memprof_scope *scopes[3];

static void *work(void *index) {
  const long i = (long)index;
  scopes[i] = memprof_scope_begin();
  blocks[i] = malloc(100 << i);
  return NULL;
}

int main(void) {
  for (long i = 0; i < 3; ++i) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, (void *)i);
    pthread_join(thread, NULL);
  }
  free(blocks[1]);
  // CHECK:      1 calls, 100 bytes, 100 live
  // CHECK-NEXT: 1 calls, 200 bytes, 0 live
  // CHECK-NEXT: 1 calls, 400 bytes, 400 live
  for (int i = 0; i < 3; ++i) {
    memprof_usage used;
    memprof_scope_read(scopes[i], NULL, &used);
    printf("%lu calls, %lu bytes, %lu live\n", used.calls, used.bytes,
           used.live_bytes);
    memprof_scope_end(scopes[i]);
  }
}
