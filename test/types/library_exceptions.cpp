// An exception that the library's own string code throws is no buffer of
// characters, though the same call makes those.
//
// RUN: %profile_test -O0 -std=c++17
// RUN: %profile_test -O0 -std=c++17 -static-libstdc++
// RUN: %profile_test -O0 -std=c++17 -DREPLACED
// RUN: %if libcxx %{ %profile_test -O0 -std=c++17 -stdlib=libc++ %}

#include <stdexcept>
#include <string>

#ifdef REPLACED
void *operator new(std::size_t bytes) { return __builtin_malloc(bytes); }
void operator delete(void *block) noexcept { __builtin_free(block); }
#endif

int main() {
  const std::string text(100, 'x');
  std::string copy;
  // EXPECT: type=char in=main:@+1 alloc_calls=1
  copy.append(text, 0, 100);
  try {
    // The exception's message is text.
    // EXPECT: type=char in=main:@+2 alloc_calls=1
    // EXPECT: type=? in=main:@+1 alloc_calls=1
    copy.append(text, 101, 1);
  } catch (const std::out_of_range &) {
    return 0;
  }
  return 1;
}
