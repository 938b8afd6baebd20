// Leftover bytes that look like an owner take nothing, and lose nothing.

#include <any>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <memprof/memprof.h>
#include <string>
#include <utility>

// Hands out the last block that it took back, whatever malloc would do.
template <class T> struct Reusing {
  using value_type = T;
  Reusing() = default;
  template <class U> Reusing(Reusing<U>) {}
  T *allocate(size_t count) {
    if (sizeof(T) == 1 && spares)
      return static_cast<T *>(std::exchange(spare[--spares], nullptr));
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T *block, size_t count) {
    if (sizeof(T) == 1)
      spare[spares++] = block;
    else
      std::allocator<T>().deallocate(block, count);
  }
  bool operator==(const Reusing &) const = default;
  static inline void *spare[512];
  static inline int spares;
};

// The chunks that one queue gave up, at either end, are now the other's.
struct Queues {
  std::deque<char, Reusing<char>> drained;
} queues;
struct Far {
  struct Farther {
    std::deque<char, Reusing<char>> filled;
  } *farther = new Farther;
} far;
// HELD: scan=s type=char path=queues>Queues::drained calls>=1 calls<=3
// HELD: scan=s type=char member=Far::Farther::filled bytes>=40000
// HELD: scan=s type=char shared=yes calls=0

// What an expired object held last is now another's.
struct Text {
  long words[5];
};
struct Vanished {
  Text *text;
};
std::weak_ptr<Vanished> expired;
// HELD: scan=s type=Text path=living>Vanished::text shared=no calls=1
std::shared_ptr<Vanished> living;

// A pointer with a count is no string, though the block's type says so.
struct Element {
  long value;
};
// HELD: scan=s type=Element state=reachable calls=8
std::string *mistaken;

// Nor does a string use all of the arena that it starts.
template <class T> struct AtArenasStart {
  using value_type = T;
  T *allocate(size_t) { return reinterpret_cast<T *>(new short[1024]); }
  void deallocate(T *, size_t) {}
  bool operator==(const AtArenasStart &) const = default;
};
// HELD: scan=s path=inArena bytes=2048 unused_bytes=0
std::basic_string<char, std::char_traits<char>, AtArenasStart<char>>
    inArena(100, 'a');

// A container that points into itself is no cycle, but an object that owns itself is.
struct Empty {
  std::list<int> list;
};
struct Small {
  std::function<void()> call = [] {};
};
struct Selfish {
  std::unique_ptr<Selfish> self;
};
// HELD: scan=s state=lost calls=3
// CYCLE: scan=s count=1
// CYCLE: scan=s members=Selfish::self count=1

// A word that may be a pointer has its member's name, and the weakest claim.
struct Seen {
  long value;
};
struct Observed {
  long value;
};
struct Inline {
  std::function<void()> call;
  std::any any;
  uintptr_t tagged[2];
};
// HELD: scan=s type=Seen path=words>Words::inner>Inline::call calls=2
// HELD: scan=s type=Seen path=words>Words::inner>Inline::any calls=1
// HELD: scan=s type=Seen path=words>Words::inner>Inline::tagged calls=1
// HELD: scan=s type=Observed path=words>Words::pointer shared=no calls=1
struct Words {
  Inline inner;
  Observed *pointer;
} words;

void keep(const void *pointer) { asm volatile("" ::"r"(pointer) : "memory"); }

[[gnu::noinline]] void fill() {
  queues.drained.resize(40000);
  for (int i = 0; i < 19999; ++i) {
    queues.drained.pop_front();
    queues.drained.pop_back();
  }
  far.farther->filled.resize(60000);

  living = std::make_shared<Vanished>(new Text);
  expired = [] {
    auto copy = std::make_shared<Vanished>(*living);
    keep(copy.get());
    return copy;
  }();

  mistaken = std::allocator<std::string>().allocate(1);
  auto **items = new Element *[8];
  for (int i = 0; i < 8; ++i)
    items[i] = new Element;
#ifdef _LIBCPP_VERSION
  const uintptr_t span[] = {9, 8, reinterpret_cast<uintptr_t>(items)};
#else
  const uintptr_t span[] = {reinterpret_cast<uintptr_t>(items), 8, 8};
#endif
  __builtin_memcpy(static_cast<void *>(mistaken), span, sizeof span);

  keep(new Empty);
  keep(new Small);
  auto *selfish = new Selfish;
  selfish->self.reset(selfish);
  keep(selfish);

  words.inner.call = [first = new Seen, second = new Seen] {};
  words.inner.any = new Seen;
  words.pointer = new Observed;
  words.inner.tagged[0] = reinterpret_cast<uintptr_t>(words.pointer);
  words.inner.tagged[1] = reinterpret_cast<uintptr_t>(new Seen) | 1;
}

// Its frame covers what `fill` left on the stack.
[[gnu::noinline]] void wipeStack() {
  char zeros[1 << 14] = {};
  keep(zeros);
}

int main() {
  fill();
  wipeStack();
  return memprof_scan("s");
}
