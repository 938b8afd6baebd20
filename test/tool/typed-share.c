// The typed share is of the metric that is shown, and leaves raw bytes apart. A
// type with a large tail shows its mean size.
//
// RUN: %fresh_folder && %cc %s -o prog && ./prog
// RUN: %memprof report profiles/* | FileCheck %s
// RUN: %memprof report profiles/* --sort bytes | FileCheck %s --check-prefix=BYTES
// RUN: %memprof report profiles/* --sort lifetime | FileCheck %s --check-prefix=BYTES
// RUN: %memprof report profiles/* --sort calls | FileCheck %s --check-prefix=CALLS
// RUN: %memprof report profiles/* --json | %json 'j["totals"]["typed_bytes"], \
// RUN:   j["totals"]["named"]["peak_bytes"], j["totals"]["raw"]["peak_bytes"]' | FileCheck %s --check-prefix=JSON

// CHECK: Typed 10.0% of the bytes at the peak, and 40.0% more as raw bytes
// CHECK: 1 B char
// CHECK: ~953 B Chunk
// CHECK: ~24 B Half
// CHECK: 16 B Less
// BYTES: Typed 5.0% of the bytes allocated, and 70.0% more as raw bytes
// CALLS: Typed 42.9% of the calls, and 42.9% more as raw bytes
// JSON: 15000, 1000, 4000
#include <stdlib.h>

#define HEADER(Name)                                                           \
  struct Name {                                                                \
    long words[2];                                                             \
    char tail[];                                                               \
  }
HEADER(Chunk);
HEADER(Half);
HEADER(Less);
void *volatile kept;

int main(int argc, char **argv) {
  for (int i = 0; i < 2; ++i) {
    char *passing = malloc(5000);
    free(passing);
  }
  char *text = malloc(4000);
  kept = malloc(5000);
  kept = malloc(sizeof(struct Chunk) + 937 * argc);
  kept = malloc(sizeof(struct Half) + 8 * argc);
  kept = malloc(sizeof(struct Less) + 7 * argc);
}
