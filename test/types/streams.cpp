// A string stream's buffer is text, whatever makes it grow. A locale's caches
// are not.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %if libcxx %{ %profile_test -O0 -stdlib=libc++ %}

#include <sstream>

template <class Stream> static void numbers() {
  Stream stream;
  for (int i = 0; i < 400; ++i)
    stream << i << 0.5;
}

static void lines() {
  std::ostringstream stream;
  for (int i = 0; i < 600; ++i)
    stream << std::endl;
}

int main() {
  // EXPECT: type=? in=main:@+2 alloc_calls=0
  // EXPECT: type=char in=main:@+1 alloc_calls>=3
  numbers<std::ostringstream>();
  // EXPECT: type=wchar_t in=main:@+1 alloc_calls>=3
  numbers<std::wostringstream>();
  // EXPECT: type=? in=main:@+2 alloc_calls=0
  // EXPECT: type=char in=main:@+1 alloc_calls>=2
  lines();

  std::ostringstream local;
  local.imbue(std::locale(std::locale(), new std::numpunct<char>));
  // EXPECT: type=char in=main:@+1 alloc_calls=0
  local << 1;
}
