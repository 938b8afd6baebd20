// The static runtime and a static C++ library count as the shared ones do, and
// a failed `new` still throws.
//
// RUN: %profile_test -O2 -static-libstdc++
// RUN: %if libcxx %{ %profile_test -O2 -stdlib=libc++ %}
// DEFINE: %{cxx} = %plain_cxx -O2 -fplugin=%plugin -fpass-plugin=%plugin %s -o %t
// RUN: %{cxx} %lib/libmemprof_rt.a && %run %t && %expect %s %t.mprof
// RUN: %{cxx} %lib/libmemprof_rt.a -static-libstdc++ && %run %t && %expect %s %t.mprof
// RUN: %{cxx} -L%lib -lmemprof_rt -Wl,-rpath,%lib -static-libstdc++ && %run %t && %expect %s %t.mprof

#include <cstdint>
#include <cstring>
#include <new>

struct Item {
  long a, b;
};
void *volatile sink;
static volatile size_t tooMuch = PTRDIFF_MAX / 2;
static const char *volatile word = "word";

int main() {
  // EXPECT: type=char stack=strdup<main$ alloc_calls=1 alloc_bytes=5
  sink = strdup(word);
  try {
    sink = operator new(tooMuch);
    return 1;
  } catch (const std::bad_alloc &) {
    // EXPECT: type=Item stack=main:@+1$ alloc_calls=1 alloc_objects=4 finished=1
    sink = new Item[4];
  }
  return (sink = operator new(tooMuch, std::nothrow)) != nullptr;
}
