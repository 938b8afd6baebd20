// With an allocator's archive in the executable, blocks count whoever makes or
// frees them: libraries' constructors, libc, the loader and function pointers.
// All of them still come from that allocator.
//
// RUN: %plain_cxx -DLIBRARY -shared -fPIC %s -o %t.so -Wl,--hash-style=sysv
// DEFINE: %{link} = %t.so -l:libjemalloc.a -lm
// RUN: %profile_test -O0 %{link} -Wl,--hash-style=sysv
// RUN: %profile_test -O2 %{link} -fno-pic -no-pie
// RUN: %profile_test -O2 %{link} -fuse-ld=lld -ffunction-sections -fdata-sections -Wl,--gc-sections
// RUN: %profile_test -O2 %{link} -fuse-ld=gold
// The same holds for an allocator that is preloaded before the runtime.
// RUN: %fresh_folder
// RUN: %cxx -O2 %s %t.so -o prog
// RUN: LD_PRELOAD=libjemalloc.so.2 ./prog 2>&1 | count 0
// RUN: %expect %s profiles

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>
#include <sys/mman.h>

extern "C" __attribute__((weak)) int mallctl(const char *, void *, size_t *,
                                             void *, size_t);
void freeInLibrary(void *);

#ifdef LIBRARY
// EXPECT: not_in=main alloc_bytes>=7000001
void *early = malloc(7000001);
void freeInLibrary(void *block) { free(block); }
#else
struct Row {
  long cells[6];
};

struct Hooks {
  int version;
  void *(*allocate)(size_t);
  void (*release[2])(void *);
};
Hooks changing = {1, malloc, {nullptr, free}};
extern const Hooks fixed = {1, malloc, {free, nullptr}};
const Hooks *volatile chosen[] = {&changing, &fixed};
void (*volatile deleter)(void *);
decltype(mmap) *volatile mapper = mmap;

void *fromJemalloc(void *block) {
  unsigned arena = 0;
  size_t size = sizeof arena;
  if (mallctl("arenas.lookup", &arena, &size, &block, sizeof block) != 0)
    abort();
  return block;
}

int main() {
  // EXPECT: type=Row stack=main:@+1$ alloc_calls=1 live_calls=0
  chosen[0]->release[1](fromJemalloc(chosen[1]->allocate(sizeof(Row))));
  // EXPECT: type=Row stack=main:@+1$ alloc_calls=1 live_calls=0
  chosen[1]->release[0](fromJemalloc(chosen[0]->allocate(sizeof(Row))));
  deleter = free;
  // EXPECT: type=char in=main:@+1 alloc_bytes=4 live_calls=0
  deleter(fromJemalloc(strdup("abc")));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=3 live_calls=0
  freeInLibrary(fromJemalloc(calloc(3, sizeof(Row))));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=2 live_calls=1
  fromJemalloc(new Row[2]);
  {
    // EXPECT: type=char in=main:@+1 alloc_calls=1 alloc_bytes=101 live_calls=0
    std::string text(100, 'x');
    fromJemalloc(text.data());
  }
  // EXPECT: in=main:@+1 alloc_calls>=3
  const void *library = dlopen("libresolv.so.2", RTLD_NOW);
  // EXPECT: allocator=mmap alloc_calls=1 alloc_bytes=100
  mapper(nullptr, 100, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return !library || deleter != changing.release[1];
}
#endif
