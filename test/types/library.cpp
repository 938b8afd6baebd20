// All that the standard library allocates for a program has a type.
//
// RUN: %profile_test -O0 -std=c++17
// RUN: %profile_test -O0 -std=c++20
// RUN: %profile_test -O2 -std=c++20
// RUN: %if libcxx %{ %profile_test -O1 -std=c++20 -stdlib=libc++ %}

#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct Trade {
  long id, price, volume, time;
};
struct Failure {
  int code;
};

const void *volatile sink;
static volatile std::size_t forty = 40;

template <class T> struct Plain {
  using value_type = T;
  Plain() = default;
  template <class U> Plain(Plain<U>) {}
  T *allocate(std::size_t count) {
    return static_cast<T *>(source(count * sizeof(T)));
  }
  void deallocate(T *block, std::size_t) { std::free(block); }
  static inline std::function<void *(std::size_t)> source =
      [](std::size_t bytes) { return std::malloc(bytes); };
};

// EXPECT: type=? in=main alloc_calls=0
int main() {
  // EXPECT: type=Trade in=main:@+1 alloc_objects=40
  std::vector<Trade> vector(forty);
  sink = vector.data();
  // EXPECT: type=Trade in=main:@+1 alloc_objects=40
  std::vector<Trade, Plain<Trade>> custom(forty);
  sink = custom.data();
  // EXPECT: type=Trade in=main:@+2 alloc_objects>=40
  // EXPECT: type=Trade* in=main:@+1 alloc_calls=1
  std::deque<Trade> deque(forty);
  sink = &deque;
  // EXPECT: type_like=std::*ist_node<Trade* in=main:@+1 alloc_objects=40
  std::list<Trade> list(forty);
  sink = &list;
  // EXPECT: type_like=std::*list_node<Trade* in=main:@+1 alloc_objects=40
  std::forward_list<Trade> chain(forty);
  sink = &chain;
  std::map<int, Trade> map;
  // EXPECT: type_like=std::*tree_node<*Trade* in=main:@+1 alloc_objects=1
  sink = &map[1];
  std::unordered_map<int, Trade> table;
  // EXPECT: type_like=std::*ash_node<*Trade*> in=main:@+1 alloc_objects=1
  sink = &table[1];
  // EXPECT: type_like=std::*ptr_*place<Trade* in=main:@+1 alloc_objects=1
  const auto shared = std::make_shared<Trade>();
  sink = shared.get();
  // EXPECT: type_like="(lambda at*" in=main:@+1 alloc_calls<=1
  const std::function<long()> read = [copy = Trade()] { return copy.id; };
  sink = &read;

  // EXPECT: type=char in=main:@+1 alloc_calls=1
  const std::string text(forty, 'x');
  // EXPECT: type=char in=main:@+1 alloc_calls>=1
  const std::string longer = "<" + text.substr(1) + text;
  sink = longer.data();
  // EXPECT: type=wchar_t in=main:@+1 alloc_calls=1 alloc_objects>=41
  const std::wstring wide(forty, L'x');
  sink = wide.data();
  std::ostringstream stream;
  // EXPECT: type=char in=main:@+1 alloc_calls>=1
  stream << longer << "text";
  // EXPECT: type=char in=main:@+1 alloc_calls=1
  const std::string streamed = stream.str();
  sink = streamed.data();

  try {
    // EXPECT: type="Failure (thrown)" in=main:@+1 alloc_objects=1 live_calls=0
    throw Failure{1};
  } catch (const Failure &) {
  }
  try {
    // EXPECT: type="std::runtime_error (thrown)" in=main:@+2 alloc_calls=1
    // EXPECT: type=char in=main:@+1 alloc_calls=1
    throw std::runtime_error("no more trades");
  } catch (const std::exception &) {
  }
}
