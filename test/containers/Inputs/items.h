// Each Leaf is also seen by a raw pointer with a shorter path, so it has a
// member's name only if every pointer on the way to it is known to own.

#ifndef ITEMS_H
#define ITEMS_H

#include <memory>
#include <memprof/memprof.h>

struct Leaf {
  long value;
};
inline Leaf *observers[4000];
inline int observed;

struct Item {
  long id = 0;
  std::unique_ptr<Leaf> leaf{observers[observed++] = new Leaf};

  Item() = default;
  Item(const Item &other) : id(other.id) {}
  Item(Item &&) = default;
  Item &operator=(const Item &) { return *this; }
  Item &operator=(Item &&) = default;
};

// When a container drops one, its pointer stays behind. That keeps the block
// alive, but is no member any more.
struct Target {
  long values[40]; // So that it takes the place of no Leaf that was freed.
};
struct Plain {
  long id = 0;
  Target *target = nullptr;
};
inline Plain plain() { return {0, new Target}; }

#endif
