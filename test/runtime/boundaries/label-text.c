// Labels keep 8 MiB of text, and as much again for sets with [other] in them.
// Past that, a block keeps its region and loses its other labels.
//
// RUN: %profile_test
// RUN: %memprof report %t.profiles 2>&1 | FileCheck %s
// CHECK: too many different labels and regions
// CHECK: some blocks have only their region

#include <memprof/memprof.h>

#include <stdlib.h>
#include <string.h>

void *volatile sink;

// Uses up `bytes` with a new key and a known value, and leaves no label.
static void spend(size_t bytes) {
  static char key[(8 << 20) + 1], letter = 'a';
  memset(key, letter++, bytes);
  key[bytes] = 0;
  const memprof_labels *before = memprof_labels_get();
  memprof_label_set(key, "R");
  memprof_labels_swap(before);
}

int main(void) {
  memprof_region_begin("R");
  spend((8 << 20) -
        strlen("R"
               "region") -
        1);
  // EXPECT: label=K:R in=main:@+2 alloc_calls=1
  memprof_label_set("K", "R");
  sink = malloc(1);
  // EXPECT: label=K:[other] in=main:@+2 alloc_calls=1
  memprof_label_set("K", "S");
  sink = malloc(1);

  spend((8 << 20) - strlen("[other]") - 1);
  // EXPECT: label=K:[other] label=L:[other] in=main:@+2 alloc_calls=1
  memprof_label_set("L", "S");
  sink = malloc(1);
  // EXPECT: label=region:R in=main:@+3 alloc_calls=1
  // EXPECT: label=K:[other] in=main:@+2 alloc_calls=0
  memprof_label_set("M", "S");
  sink = malloc(1);
}
