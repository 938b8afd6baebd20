// Which words keep a block alive, and which member gets it.
// RUN: %fresh_folder
// RUN: %cxx -O2 -std=c++20 %s -o prog
// RUN: %memprof run --report /dev/null -o profiles/edges.mprof -- ./prog
// RUN: %expect %s profiles

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <list>
#include <memory>
#include <string>
#include <vector>

template <int Id> struct Leaf {
  long Words[3];
};
template <int Id> [[gnu::noinline]] static Leaf<Id> *leaf() {
  return new Leaf<Id>();
}

// What a vector has dropped is lost, unless something else sees its block.
// HELD: type=Leaf<1> state=reachable path=Trimmed calls=1
// HELD: type=Leaf<1> state=lost calls=1
// HELD: type=Leaf<2> state=reachable calls=2
[[clang::no_destroy]] std::vector<Leaf<1> *> Trimmed;
[[clang::no_destroy]] std::vector<Leaf<2> *> Watched;
void *Watcher;

// HELD: type=Leaf<3> path=Cookied>Element::Kept calls=3
// HELD: type=Element path=Empty calls=1 bytes=8
struct Element {
  long Id = 0;
  Leaf<3> *Kept = leaf<3>();
  ~Element() { delete Kept; }
};
Element *Cookied, *Empty;

// A block's last byte keeps it. The address after that does not.
// HELD: type=Leaf<4> state=reachable path=LastByte calls=1
// HELD: type=Leaf<5> state=lost calls=1
// HELD: state=reachable path=Nothing calls=1 bytes=0
char *LastByte, *PastEnd;
void *Nothing;

// The members lie behind the wrapper's header, whatever points to them.
// HELD: type=Leaf<6> member=Pair::Second calls=2
struct Pair {
  void *First, *Unused;
  Leaf<6> *Second;
  void *Third, *Fourth;
};
[[gnu::noinline]] static void *withHeader(size_t Size) {
  return static_cast<char *>(calloc(1, Size + 16)) + 16;
}
Pair *TypedPair;
void *UntypedPair;

// A block without a type takes its members from the pointer to it.
// HELD: type=Leaf<7> path=Opaque>Handle::Inside calls=1
struct Handle {
  long Id;
  Leaf<7> *Inside;
};
Handle *Opaque;
void *volatile Laundered;
volatile size_t HandleBytes = 16;

// HELD: type=Leaf<8> path=Tags>Tagged::Bits calls=1
struct Tagged {
  long Id;
  uintptr_t Bits;
};
Tagged *Tags;

// A round folds also where its first node is part of the holder.
// HELD: type=Link path=Chained>Chain::Head>Link::Next calls=3
struct Link {
  Link *Next;
};
struct Chain {
  Link Head;
} Chained;

// Padding may hide a pointer, but no member is to blame for it.
// HELD: type=Leaf<9> path=Padded>[Flag] calls=1
struct Flag {
  long Id;
  bool IsSet;
};
Flag *Padded;

// A list's last node leads back to its holder, which is no cycle.
// CYCLE: members=Actor::Self count=1
// CYCLE: members=Ring::Next count=1 bytes=1600
// CYCLE: count=2
// HELD: type=Mailbox state=lost calls=1
struct Actor {
  std::shared_ptr<Actor> Self;
};
struct Mailbox {
  std::list<int> Full, Drained;
  std::string Short = "a";
};
struct Ring {
  Ring *Next;
  long Id;
};

[[gnu::noinline]] static void fill() {
  Trimmed = {leaf<1>(), leaf<1>()};
  Trimmed.pop_back();
  Watched = {leaf<2>(), leaf<2>()};
  Watched.pop_back();
  Watcher = Watched.data();
  Cookied = new Element[3];
  Empty = new Element[0];
  LastByte = reinterpret_cast<char *>(leaf<4>() + 1) - 1;
  PastEnd = reinterpret_cast<char *>(leaf<5>() + 1);
  Nothing = malloc(0);
  for (int Round = 0; Round < 2; ++Round) {
    auto *Made = static_cast<Pair *>(withHeader(sizeof(Pair)));
    Made->Second = leaf<6>();
    if (Round == 0)
      TypedPair = Made;
    else
      UntypedPair = Made;
  }
  Laundered = calloc(1, HandleBytes);
  Opaque = static_cast<Handle *>(Laundered);
  Opaque->Inside = leaf<7>();
  Tags = new Tagged{0, reinterpret_cast<uintptr_t>(leaf<8>()) | 1};

  Chained.Head.Next = new Link{new Link{new Link()}};
  Padded = new Flag();
  const void *Stale = leaf<9>();
  memcpy(&Padded->IsSet, &Stale, sizeof Stale);

  const auto Looped = std::make_shared<Actor>();
  Looped->Self = Looped;
  Laundered = new Mailbox{{1, 2, 3}, {}};
  auto *First = new Ring(), *Last = First;
  for (int Id = 1; Id < 100; ++Id)
    Last = new Ring{Last, Id};
  First->Next = Last;
  Laundered = First;
  Laundered = nullptr;
}

int main() { fill(); }
