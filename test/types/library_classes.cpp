// A class's own operator new, and a vector's shared base, were not rebuilt.
//
// RUN: %plain_cxx -O1 -DLIBRARY -c %s -o %t.o
// RUN: %profile_test -O0 %t.o
// RUN: %profile_test -O2 %t.o

#include <stdlib.h>

struct User {
  static void *operator new(size_t bytes, unsigned operands);
  long kind;
};
struct Shape {
  virtual void draw() {}
};
Shape *makeCircle();

struct VectorBase {
  void *data = nullptr;
  void makeRoom(size_t count, size_t each);
  void *newBuffer(size_t count, size_t each);
  void *take(size_t bytes, size_t alignment);
};
struct Item {
  long key, value;
};
Item *failToMake();
Item *find();

#ifdef LIBRARY
void *User::operator new(size_t bytes, unsigned operands) {
  return static_cast<char *>(malloc(32 * operands + bytes)) + 32 * operands;
}
struct Circle : Shape {};
Shape *makeCircle() { return new Circle; }
void VectorBase::makeRoom(size_t count, size_t each) {
  data = realloc(data, 2 * count * each);
}
void *VectorBase::newBuffer(size_t count, size_t each) {
  return malloc((count + 1) * each);
}
void *VectorBase::take(size_t, size_t) { return malloc(256); }
static void *kept;
Item *failToMake() {
  kept = malloc(sizeof(Item));
  throw 1;
}
Item *find() { return static_cast<Item *>(kept); }
#else
void *volatile sink;

struct Branch : User {
  long target;
};

template <class T> struct Vector : VectorBase {
  void inPlace(size_t count) { makeRoom(count, sizeof(T)); }
  T *moving(size_t count) {
    return static_cast<T *>(newBuffer(count, sizeof(T)));
  }
  T *carved() { return static_cast<T *>(take(sizeof(T), alignof(T))); }
};

int main() {
  // EXPECT: type=Branch in=main:@+1 alloc_objects=1 alloc_bytes=80
  sink = new (2) Branch;
  // EXPECT: type=? in=main:@+1 alloc_calls=1
  sink = makeCircle();

  Vector<Item> items;
  // EXPECT: type=Item in=main:@+1 alloc_objects=10
  items.inPlace(5);
  // EXPECT: type=Item in=main:@+1 alloc_objects=6
  sink = items.moving(5);
  // EXPECT: type=? in=main:@+1 alloc_bytes=256
  sink = items.carved();

  try {
    // EXPECT: type=? in=main:@+1 alloc_calls=2
    sink = failToMake();
  } catch (int) {
    sink = find();
  }
}
#endif
