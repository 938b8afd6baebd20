// A scope finds a type however the program or the library spells it.
//
// RUN: %cxx -std=c++11 %s -o %t && %run %t
// RUN: %cxx -O2 %s -o %t && %run %t
// RUN: %if libcxx %{ %cxx -O2 -stdlib=libc++ %s -o %t && %run %t %}

#undef NDEBUG
#include <cassert>
#include <map>
#include <memprof/memprof.hpp>
#include <string>

const void *volatile sink;

int main() {
  using Names = std::map<int, std::string>;
  memprof::HeapScope heap;
  sink = new std::string;
  sink = new Names[2];
  assert(heap.of<std::string>().usage().calls == 1);
  assert(heap.of<const std::string>().usage().calls == 1);
  assert(heap.of<Names[2]>().usage().calls == 1);
  assert(heap.of<int>().usage().calls == 0);
}
