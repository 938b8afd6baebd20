// Whatever a format reserves may be in a name. Nothing is freed, and one block
// has no bytes: pprof's text reader stumbles over both.
//
// REQUIRES: readers
// RUN: %cc -O0 %s -o %t && %run %t $'#a\nsnapshot=9 \xff'
// RUN: %readers %t.mprof | FileCheck %s
// CHECK: calls=3 bytes=24 peak=24 live=24 live_calls=3
//
// RUN: ms_print %t.mprof.massif | FileCheck %s --check-prefix=MASSIF
// MASSIF: Command: {{.*}} \x23a\x0asnapshot=9 \xff
// MASSIF: a;b\x231 \xff 12 (new\x0aline\x23.c:
//
// RUN: %memprof export --format folded %t.mprof \
// RUN:   | FileCheck %s --check-prefix=FOLDED
// FOLDED: main;a\x3bb#1 \xff\x2012 8{{$}}
//
// RUN: go tool pprof -raw %t.mprof.pprof | FileCheck %s --check-prefix=LABELS
// LABELS: label.bytes:[many] label.type:[mine] type:[Pair]

#include <memprof/memprof.h>
#include <stdlib.h>
#include <string.h>

struct Pair {
  long first, second;
};

static void *volatile sink;
static char long_value[100000];

static void odd(void) __asm__("a;b#1 \xff 12");

int main(void) {
  odd();

  memprof_label_set("type", "mine");
  memprof_label_set("bytes", "many");
  sink = malloc(sizeof(struct Pair));

  // pprof reads no line of text longer than 64 KiB.
  memset(long_value, 'x', sizeof long_value - 1);
  memprof_label_set("long", long_value);
  sink = malloc(0);
}

#line 1 "new\nline#.c"
static void odd(void) { sink = malloc(8); }
