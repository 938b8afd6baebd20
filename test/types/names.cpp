// Names are canonical, whatever the source calls the type.
//
// RUN: %profile_test -O0

namespace outer {
inline namespace v1 {
template <class T, class Index = int, int Bits = 8> struct Slot {
  T value;
};
struct Tree {
  struct Node {
    int key;
  };
};
template <class... Parts> struct Many {};
template <template <class...> class Kind> struct Of {};
} // namespace v1
} // namespace outer
namespace {
struct Hidden {
  int key;
};
} // namespace

typedef struct {
  int x;
} Unnamed;
using Alias = outer::Slot<unsigned long>;
enum class Colour { Red };
template <class T> struct Special {
  int a;
};
using Count = unsigned;
template <> struct Special<Count> {
  long a;
};

template <class A, class B> struct Pair {};
template <int N> struct Doubled {
  using Type =
      Pair<typename Doubled<N - 1>::Type, typename Doubled<N - 1>::Type>;
};
template <> struct Doubled<0> {
  using Type = int;
};

void *volatile sink;

int main() {
  using namespace outer;
  // EXPECT: type_like="outer::Slot<unsigned long>" alloc_calls=1
  sink = new Alias;
  // EXPECT: type_like="outer::Slot<outer::Slot<char>, int, 4>" alloc_calls=1
  sink = new Slot<Slot<char, int, 8>, int, 4>;
  // EXPECT: type_like="outer::Tree::Node" alloc_calls=1
  sink = const_cast<Tree::Node *>(new const Tree::Node{});
  // EXPECT: type_like="outer::Many<const char[*], Unnamed&, Colour>" alloc_calls=1
  sink = new Many<const char *, Unnamed &, Colour>;
  // EXPECT: type_like="outer::Of<outer::Many>" alloc_calls=1
  sink = new Of<Many>;
  // EXPECT: type_like="(anonymous namespace)::Hidden" alloc_calls=1
  sink = new Hidden;
  // EXPECT: type_like="Special<unsigned int>" alloc_calls=1
  sink = new Special<Count>;
  // EXPECT: type_like="char[*] const[*]" alloc_calls=1
  sink = new char *const *;
  // EXPECT: type="void (*)(int)" alloc_calls=1
  sink = new (void (*)(int));
  // EXPECT: type_like="(lambda at names.cpp:*)" alloc_calls=1
  sink = new auto([] {});
  // A name of a million million characters does not hold up the compiler.
  // EXPECT: type=? in=main:@+1 alloc_calls=1
  sink = new Doubled<40>::Type;
}
