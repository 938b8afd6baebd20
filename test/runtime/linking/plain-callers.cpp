// The function of plain code that calls the allocator is one more frame: by the
// export that contains it, or else by its library.
//
// DEFINE: %{library} = %plain_cxx -O1 -fno-optimize-sibling-calls -DLIBRARY -fPIC %s
// RUN: %fresh_folder
// RUN: %{library} -shared -o libparse.so
// RUN: %cxx -O2 %s -L. -lparse -Wl,-rpath,$PWD -o prog && ./prog
// RUN: %expect %s profiles
// RUN: %memprof report profiles/* --by library --sort calls | FileCheck %s --check-prefix=BY
// RUN: %memprof report profiles/* --by library --sort calls --json | FileCheck %s --check-prefix=JSON
// RUN: %memprof report profiles/* --sort calls | FileCheck %s --check-prefix=OVERVIEW
// RUN: %memprof report profiles/* --sort calls -f own | not grep 'not rebuilt'
//
// The library is not needed to read the profile, or a merged one.
// RUN: rm libparse.so && %memprof merge profiles/* -o merged.mprof
// RUN: %memprof report merged.mprof --by library --sort calls | FileCheck %s --check-prefix=BY
//
// The older kind of hash table, and a stripped library.
// RUN: rm profiles/* && %{library} -shared -s -Wl,--hash-style=sysv -o libparse.so
// RUN: ./prog && %expect %s profiles
//
// Linked into the program, only exports can be told from rebuilt code.
// RUN: rm profiles/* && %{library} -c -o parse.o
// RUN: %cxx -O2 %s parse.o -rdynamic -o prog && ./prog
// RUN: grep -v 'libparse' %s > linked.txt && %expect linked.txt profiles

// BY:      LIBRARY
// BY-NEXT: 1,000 {{.*}} libparse.so
// BY:      (rebuilt code)
// BY:      Functions that were not rebuilt, by
// BY-NEXT: FUNCTION LIBRARY
// BY-NEXT: 400 {{.*}} add_token libparse.so
// BY-NEXT: 300 {{.*}} libparse.so libparse.so

// JSON: "libraries"
// JSON: "library":"{{[^"]*}}/libparse.so"
// JSON: "rebuilt":false
// JSON: "library_functions"
// JSON: "function":"add_token"

// OVERVIEW: <unknown> from parse
// OVERVIEW: Functions that were not rebuilt, by
// OVERVIEW: add_token libparse.so

// EXPECT: stack=add_token<parse<main$ alloc_calls=400
// EXPECT: stack=libparse.so<parse<main$ alloc_calls=300
// EXPECT: stack=add_node<parse<main$ alloc_calls=100
// EXPECT: stack=add_line<parse<main$ alloc_calls=100
// EXPECT: stack=add_page<parse<main$ allocator=mmap alloc_calls=1
// EXPECT: stack=strdup<parse<main$ alloc_calls=1
// EXPECT: stack=make<main$ alloc_calls=100
// EXPECT: in=also_make alloc_calls=0
// EXPECT: stack=make<make alloc_calls=0
// EXPECT: stack=own<main$ alloc_calls=3
// EXPECT: stack=own<own alloc_calls=0
// EXPECT: stack=forward<own<main$ alloc_calls=1
// EXPECT: stack=own<forward alloc_calls=0
// EXPECT: in=prog alloc_calls=0
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

extern "C" {
void parse(), make();
void *forward(size_t);

#ifdef LIBRARY
static void *volatile kept;
[[gnu::noinline]] void add_token() { kept = malloc(40); }
[[gnu::noinline, gnu::used]] static void between() { kept = malloc(40); }
[[gnu::noinline]] void add_node() { kept = new char[40]; }
[[gnu::noinline]] void add_line() { kept = calloc(1, 40); }
[[gnu::noinline]] void add_page() {
  kept = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void parse() {
  for (int i = 0; i < 100; ++i) {
    for (int k = 0; k < 4; ++k)
      add_token();
    for (int k = 0; k < 3; ++k)
      between();
    add_node();
    add_line();
  }
  add_page();
  kept = strdup("text");
}

void make() { kept = realloc(kept, 40); }
[[gnu::alias("make")]] void also_make();

void *forward(size_t size) { [[clang::musttail]] return malloc(size); }
#else
void *volatile block;
void *(*volatile allocate)(size_t) = malloc;

[[gnu::noinline]] void own() {
  block = aligned_alloc(64, 64);
  block = allocate(8);
  block = forward(8);
}
#endif
}

#ifndef LIBRARY
int main() {
  parse();
  for (int i = 0; i < 100; ++i)
    make();
  own();
}
#endif
