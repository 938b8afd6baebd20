// A hint says what a call's sizes are, how they follow from the calling
// function's parameters, and where the block goes. Others have none.
//
// DEFINE: %{check} = FileCheck %s --match-full-lines --implicit-check-not=calls
// RUN: %cc -O2 -mllvm -mprof-print-hints -c %s -o %t.o 2>&1 | %{check}
// RUN: %cc -O2 -c %s -o %t.o 2>&1 | count 0
//
// RUN: %cc -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -load-pass-plugin=%plugin -passes='mprof-prepare,print<mprof-hints>' \
// RUN:   -disable-output %t.ll 2>&1 | %{check}

#include <memprof/typed.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Row {
  long id;
  double price;
} Row;

void *xmalloc(size_t), *pvalloc(size_t);
void *volatile sink;
size_t count;

void typed(size_t n) {
  // CHECK: {{.*}}hints.c:[[#@LINE+4]]:15: typed calls xmalloc
  // CHECK-NEXT: a0: Array of 'Row'
  // CHECK-NEXT: cast: 'Row', Fit Header
  // CHECK-NEXT: flags: ReturnsRawMemory ResemblesAllocator ChecksResult
  Row *rows = xmalloc(count * sizeof(Row));

  // CHECK-NEXT: {{.*}}:[[#@LINE+5]]:10: typed calls calloc
  // CHECK-NEXT: a0: Constant 3
  // CHECK-NEXT: a1: Array of 'Row', Bytes 16
  // CHECK-NEXT: size: a0 * a1
  // CHECK-NEXT: flags: ReturnsRawMemory ResemblesAllocator
  sink = calloc(3, sizeof(Row));

  // CHECK-NEXT: {{.*}} typed calls pvalloc
  // CHECK-NEXT: a0: Array of 'Row', Bytes 32, Overhead 8
  // CHECK-NEXT: size: a0
  // CHECK-NEXT: flags: {{.*}}
  sink = pvalloc(2 * sizeof(Row) + 8);

  // CHECK-NEXT: {{.*}} typed calls xmalloc
  // CHECK-NEXT: a0: Header of 'Row', Bytes 16, Slack 7
  // CHECK-NEXT: flags: {{.*}}
  sink = xmalloc((sizeof(Row) + n * sizeof(int) + 7) & ~7);

  // CHECK-NEXT: {{.*}} typed calls xmalloc
  // CHECK-NEXT: cast: 'double', Fit Array
  // CHECK-NEXT: flags: {{.*}}
  sink = (double *)xmalloc(n);

  // CHECK-NEXT: {{.*}} typed calls xmalloc
  // CHECK-NEXT: cast: 'Row', Fit Array
  // CHECK-NEXT: flags: {{.*}} NamedByUser ChecksResult
  sink = MEMPROF_TYPED(Row, xmalloc(n));

  // CHECK-NEXT: {{.*}} typed calls strdup
  // CHECK-NEXT: a0: Array of 'char'
  // CHECK-NEXT: size: a0
  sink = strdup(sink);
}

void untyped(size_t n) {
  sink = xmalloc(n);
  sink = xmalloc(n ? sizeof(Row) : sizeof(int));
  fwrite(sink, sizeof(Row), n, stdout);
}

// CHECK-NEXT: {{.*}} prefixed calls malloc
// CHECK-NEXT: a0: from 2 * p0 * p1 + p2 + 8
// CHECK-NEXT: size: a0
// CHECK-NEXT: flags: PassesOn {{.*}}
void *prefixed(size_t n, size_t each, size_t extra) {
  long *prefix = malloc(2 * n * each + extra + sizeof(long));
  return prefix + 1;
}

// CHECK-NEXT: {{.*}} chunk calls a pointer
// CHECK-NEXT: a0: from p1, MayBeChunk
// CHECK-NEXT: flags: PassesOn {{.*}}
void *chunk(void *(*get)(size_t), size_t n) { return get(n > 4096 ? n : 4096); }

// CHECK-NEXT: {{.*}} with_tail calls xmalloc
// CHECK-NEXT: a0: Header of 'Row', Bytes 16, from p0 + 16, Winner ThisFunction
// CHECK-NEXT: flags: PassesOn {{.*}}
void *with_tail(size_t n) {
  Row *row = xmalloc(sizeof *row + n);
  return row;
}
