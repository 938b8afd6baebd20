// A C program's plugin keeps its own operator new, rebuilt or not. One that has
// none gets the C++ library's, and its blocks have their types.
//
// RUN: %fresh_folder && %cc -DHOST -x c %s -o host
// RUN: %plain_cxx -DOWN -fPIC -shared %s -o plain.so
// RUN: %cxx -DOWN -fPIC -shared %s -o own.so
// RUN: %cxx -fPIC -shared %s -o usual.so
// RUN: ./host ./plain.so | grep -x '1 by its own'
// RUN: rm profiles/* && ./host ./own.so | grep -x '1 by its own'
// RUN: %expect %s profiles
//
// The host's own libraries may be out of reach by then.
// RUN: ln -s %lib/libmemprof_rt.so.1 . && LD_LIBRARY_PATH=. ./host $PWD/own.so / \
// RUN:   | grep -x '1 by its own'
// RUN: rm profiles/* && ./host ./usual.so | grep -x '0 by its own'
// RUN: %expect %s profiles

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef HOST
int main(int argc, char **argv) {
  if (argc > 2 && chdir(argv[2]))
    return 1;
  int (*run)(void) = dlsym(dlopen(argv[1], RTLD_NOW), "run");
  printf("%d by its own\n", run());
}
#else
static int ownCalls;

#ifdef OWN
void *operator new(size_t bytes) { return ++ownCalls, malloc(bytes); }
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }
#endif

struct Voice {
  long pitch, volume;
};

// EXPECT: type=Voice stack=run<main$ alloc_calls=1 live_calls=0
extern "C" int run() {
  Voice *volatile voice = new Voice;
  delete voice;
  return ownCalls;
}
#endif
