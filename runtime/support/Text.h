//===- Text.h - Building text without allocating ----------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SUPPORT_TEXT_H
#define MEMPROF_RUNTIME_SUPPORT_TEXT_H

#include "memprof/typed_report.h"

#include <stddef.h>
#include <stdint.h>

#include <string_view>

namespace mprof::rt {

/// Appends to a caller's buffer, which always ends in a NUL. What does not fit
/// is dropped.
class Text {
public:
  Text(char *Buffer, size_t Capacity);
  template <size_t N> explicit Text(char (&Buffer)[N]) : Text(Buffer, N) {}

  Text &operator<<(std::string_view More);
  Text &operator<<(uint64_t Number) {
    typed_report::printNumber(*this, Number);
    return *this;
  }

  std::string_view view() const { return {Buffer, Length}; }
  size_t wholeLength() const { return WholeLength; }
  bool overflowed() const { return WholeLength > Length; }

private:
  char *Buffer;
  size_t Capacity;
  size_t Length = 0, WholeLength = 0;
};

/// Removes the digits at the front of `From`, and returns their value, which
/// stops at the largest there is.
uint64_t consumeNumber(std::string_view &From);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_TEXT_H
