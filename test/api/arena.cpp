// Objects inside an arena are typed in a section of their own; the heap sees
// only the arena's chunks.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <memprof/memprof.h>

#include <cstdlib>
#include <new>

struct Value {
  long tag, payload, parent;
};
struct Scope {
  Scope *outer;
  int depth;
};

class Arena {
public:
  template <class T> T *create() { return new (allocate(sizeof(T))) T(); }
  void forget() { memprof_arena_reset(Handle); }

private:
  void *allocate(std::size_t size) {
    if (Left < size) {
      Left = 4800;
      Next = static_cast<char *>(std::malloc(Left));
    }
    void *block = Next;
    Next += size;
    Left -= size;
    memprof_arena_note_alloc(Handle, block, size);
    return block;
  }

  memprof_arena *Handle = memprof_arena_create("ArenaAllocator", "pass1");
  char *Next = nullptr;
  std::size_t Left = 0;
};

void *volatile sink;

int main() {
  Arena arena;
  // EXPECT: allocator=pass1 type=Value in=main:@+2 alloc_calls=1000 alloc_bytes=24000 live_calls=0
  for (int i = 0; i < 1000; ++i)
    sink = arena.create<Value>();
  arena.forget();
  // EXPECT: allocator=pass1 type=Scope alloc_calls=10 live_bytes=160
  for (int i = 0; i < 10; ++i)
    sink = arena.create<Scope>();
  // EXPECT: in=allocate alloc_calls=6 alloc_bytes=28800
  // EXPECT: type=Value alloc_calls=0
  // EXPECT: type=Scope alloc_calls=0
}
