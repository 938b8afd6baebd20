// Type and function names of about 100,000 characters are kept whole: these two
// differ only at the very end.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

template <class A, class B> struct Pair {};
template <int N> struct Doubled {
  using Half = typename Doubled<N - 1>::Type;
  using Type = Pair<Half, Half>;
};
template <> struct Doubled<0> {
  using Type = short;
};
using Enormous = Doubled<13>::Type;

struct First {};
struct Second {};
template <class Shape, class Tag> struct Tagged {
  long a, b;
};
void *volatile sink;

template <class Shape, class Tag> __attribute__((noinline)) void create() {
  sink = new Tagged<Shape, Tag>;
}

int main() {
  // EXPECT: type_like=Tagged<Pair<Pair<*short*First> stack=create<main:@+2$ alloc_calls=3 alloc_bytes=48
  for (int i = 0; i < 3; ++i)
    create<Enormous, First>();
  // EXPECT: type_like=Tagged<Pair<Pair<*short*Second> stack=create<main:@+2$ alloc_calls=5 alloc_bytes=80
  for (int i = 0; i < 5; ++i)
    create<Enormous, Second>();
  return !sink;
}
