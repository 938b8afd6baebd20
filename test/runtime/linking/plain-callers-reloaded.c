// A plain library that takes another's address does not get its names, also
// where the runtime does not see `dlclose`, and when most blocks are skipped.
//
// DEFINE: %{part} = %plain_cc -O1 -DPART -shared -fPIC %s
// RUN: %fresh_folder
// RUN: %{part} -DGROW=grow_apple -o apple.so && %{part} -DGROW=grow_melon -o melon.so
// RUN: %cc -O2 %s -o prog && ./prog && %expect %s profiles
// RUN: rm profiles/* && ./prog unseen && %expect %s profiles
// RUN: rm profiles/* && MEMPROF_SAMPLE=32k ./prog unseen
// RUN: %memprof export --format folded --metric calls profiles/* | grep -c 'grow_' | grep -x 2

// EXPECT: stack=grow_apple<visit<main$ alloc_calls=300
// EXPECT: stack=grow_melon<visit<main$ alloc_calls=200
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

#ifdef PART
static void *volatile kept;
__attribute__((noinline)) void GROW(void) { kept = malloc(20000); }
void harvest(void) {
  for (int i = 0; i < 100; ++i) {
    GROW();
    free(kept);
  }
}
#else
static int (*close_library)(void *) = dlclose;

__attribute__((noinline)) static void visit(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  ((void (*)(void))dlsym(library, "harvest"))();
  if (close_library(library))
    abort();
}

int main(int argc, char **argv) {
  if (argc > 1)
    close_library = dlsym(dlopen("libc.so.6", RTLD_NOW), "dlclose");
  for (volatile int i = 0; i < 5; ++i)
    visit(i % 2 ? "./melon.so" : "./apple.so");
}
#endif
