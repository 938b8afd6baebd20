// A long report can go to a pipe that a thread of the program drains, though
// that thread allocates.
//
// RUN: %cc -O1 -pthread %s -o %t && %run timeout 60 %t

#include <memprof/memprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNTERS = 5000 };
static int ends[2];
static long lines;
void *volatile sink;

static void *drain(void *unused) {
  for (char byte; read(ends[0], &byte, 1) == 1;) {
    free(sink = malloc(1));
    lines += byte == '\n';
  }
  return unused;
}

int main(void) {
  for (int i = 0; i < COUNTERS; ++i) {
    char name[64];
    snprintf(name, sizeof name, "a counter with a long name, number %d", i);
    memprof_count(name, 1);
  }
  pthread_t reader;
  if (pipe(ends) || pthread_create(&reader, NULL, drain, NULL) ||
      memprof_write_report(ends[1]))
    return 1;
  close(ends[1]);
  pthread_join(reader, NULL);
  return lines < COUNTERS;
}
