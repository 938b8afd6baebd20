// Readers find our estimates, and each format says that they are estimates.
//
// REQUIRES: readers
// RUN: %cc -O0 %s -o %t && env MEMPROF_SAMPLE=64k %run %t
// RUN: %readers %t.mprof | FileCheck %s --check-prefix=TOTALS
// RUN: go tool pprof -comments %t.mprof.pprof | FileCheck %s
// RUN: node %S/Inputs/dhat_check.js %t.mprof.dhat | FileCheck %s
// RUN: ms_print %t.mprof.massif | FileCheck %s
// RUN: FileCheck %s --check-prefixes=HEADER,CHECK < %t.mprof.heap-text
//
// 150 million bytes make over 2,000 samples, so a third is a wide margin.
// TOTALS: bytes={{1[0-9]{8} }}
// HEADER: @ heap/131072
// CHECK: estimates from sampling

#include <stdlib.h>

struct Row {
  char cells[1000];
};

static struct Row *volatile row;

int main(void) {
  for (int i = 0; i < 150000; ++i) {
    row = malloc(sizeof *row);
    if (i % 50 != 0)
      free(row);
  }
}
