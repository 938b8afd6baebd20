// Calls outside any function's body are typed too.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

template <int N> struct Tag {
  long value;
};

void *volatile sink;

// EXPECT: type=Tag<1> alloc_calls=1
void *volatile global = new Tag<1>;

// EXPECT: type=Tag<2> alloc_calls=1
// EXPECT: type=Tag<3> alloc_calls=2
template <int N> void *volatile perType = new Tag<N>;
template <int N> struct Holder {
  static void *volatile shared;
};
template <int N> void *volatile Holder<N>::shared = new Tag<N>;

// EXPECT: type=Tag<4> alloc_calls=1
struct Inline {
  static inline void *volatile shared = new Tag<4>;
};

// EXPECT: type=Tag<5> alloc_calls=1
thread_local void *volatile perThread = new Tag<5>;

// EXPECT: type=Tag<6> alloc_calls=3
struct Implicit {
  void *volatile member = new Tag<6>;
};

// EXPECT: type=Tag<7> alloc_calls=2
struct Base {};
struct Written : virtual Base {
  Written() : member(new Tag<7>) {}
  void *volatile member;
};
struct Derived : Written {};

// EXPECT: type=Tag<8> alloc_calls=2
// EXPECT: type=Tag<9> alloc_calls=1
static void call(void *first = new Tag<8>, void *second = new Tag<9>) {
  sink = first;
  sink = second;
}

// EXPECT: type=Tag<10> alloc_calls=2
struct Defaulted {
  explicit Defaulted(void *block = new Tag<10>) { sink = block; }
};

// EXPECT: type=Tag<11> alloc_calls=1
auto lambda = [] { sink = new Tag<11>; };

// EXPECT: type=Tag<12> alloc_calls=1
// EXPECT: type=Tag<13> alloc_calls=1
[[gnu::nodebug]] static void unlocated() {
  sink = new Tag<12>;
  sink = new Tag<13>;
}

// EXPECT: type=? in=main alloc_calls=0
int main() {
  sink = perType<2>;
  sink = perType<3>;
  sink = Holder<3>::shared;
  sink = perThread;
  Implicit made;
  Implicit aggregate{};
  sink = new Implicit;
  Written complete;
  Derived part;
  call();
  call(new Tag<8>, nullptr);
  Defaulted local;
  sink = new Defaulted;
  lambda();
  unlocated();
  // EXPECT: type=Tag<14> alloc_calls=1
  static void *volatile lazy = new Tag<14>;
  return !lazy;
}
