// Regions nest, belong to their thread, and label what is allocated inside
// them.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <memprof/memprof.h>
#include <pthread.h>
#include <stdlib.h>

struct Item {
  long key, value;
};
void *volatile sink;

static void make(int count) {
  while (count--)
    sink = malloc(sizeof(struct Item));
}

static void *elsewhere(void *unused) {
  make(1000);
  return unused;
}

int main(void) {
  memprof_region_begin("load");
  make(1);
  memprof_region_begin("parse");
  make(10);
  memprof_region_end();
  make(100);
  pthread_t thread;
  pthread_create(&thread, NULL, elsewhere, NULL);
  pthread_join(thread, NULL);
  memprof_region_end();
  make(10000);
  // EXPECT: type=Item label=region:load alloc_calls=101
  // EXPECT: type=Item label=region:load/parse alloc_calls=10
  // EXPECT: type=Item alloc_calls=11111
}
