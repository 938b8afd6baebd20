// The program that wrote version2-scans.mprof: two processes, with a cache and a
// lost cycle. In this folder:
//
//   memprof-cc version2-scans.c -o version2-scans
//   memprof run -o profiles/%p.mprof -- ./version2-scans
//   memprof merge profiles -o version2-scans.mprof

#include <memprof/memprof.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct Page {
  struct Page *Next;
  char *Text;
} *Cache;

static struct Page *makePage(struct Page *Next) {
  struct Page *Made = malloc(sizeof *Made);
  *Made = (struct Page){Next, calloc(100, 1)};
  return Made;
}

static void loseRing(void) {
  struct Page *First = makePage(NULL);
  First->Next = makePage(First);
}

static void wipeStack(void) {
  volatile char Bytes[16384];
  for (size_t At = 0; At < sizeof Bytes; ++At)
    Bytes[At] = 0;
}

int main(void) {
  if (fork() == 0) {
    loseRing();
    wipeStack();
    return 0;
  }
  wait(NULL);
  Cache = makePage(Cache);
  memprof_scan("warm");
  Cache = makePage(makePage(Cache));
}
