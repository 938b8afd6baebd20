// Each new key may copy the thread's whole list of labels, so the copies have a
// limit of their own. 723 keys make 261,726 of them.
//
// RUN: %cc %s -o %t
// RUN: %run %t 724 && %memprof report %t.mprof 2>&1 | not grep 'too many'
// RUN: %run %t 725 && %memprof report %t.mprof 2>&1 | grep 'too many'
// RUN: %run %t 3000

#include <memprof/memprof.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  for (int i = 0; i < atoi(argv[1]); ++i) {
    char key[16];
    snprintf(key, sizeof key, "%05d", i);
    memprof_label_set(key, "on");
  }
  memprof_stats stats;
  memprof_read_stats(&stats);
  return stats.profiler_sys > 100 << 20;
}
