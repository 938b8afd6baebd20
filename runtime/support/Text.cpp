//===- Text.cpp - Building text without allocating ------------------------===//

#include "support/Text.h"

#include <string.h>

#include <algorithm>

namespace mprof::rt {

Text::Text(char *Buffer, size_t Capacity)
    : Buffer(Buffer), Capacity(Buffer ? Capacity : 0) {
  if (this->Capacity)
    *Buffer = 0;
}

Text &Text::operator<<(std::string_view More) {
  WholeLength += More.size();
  if (Capacity && !More.empty()) {
    const size_t Fits = std::min(More.size(), Capacity - 1 - Length);
    memcpy(Buffer + Length, More.data(), Fits);
    Length += Fits;
    Buffer[Length] = 0;
  }
  return *this;
}

uint64_t consumeNumber(std::string_view &From) {
  uint64_t Number = 0;
  for (; !From.empty() && From[0] >= '0' && From[0] <= '9';
       From.remove_prefix(1))
    if (__builtin_mul_overflow(Number, 10, &Number) ||
        __builtin_add_overflow(Number, From[0] - '0', &Number))
      Number = UINT64_MAX;
  return Number;
}

} // namespace mprof::rt
