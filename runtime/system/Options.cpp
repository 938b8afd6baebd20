//===- Options.cpp - The MEMPROF_* variables ------------------------------===//

#include "system/Options.h"

#include "support/Files.h"
#include "support/Memory.h"
#include "support/Warnings.h"
#include "tables/Names.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>

namespace mprof::rt {
namespace {

/// The first allocation may come before the C library has set `environ`.
const Name *variableFromProc(std::string_view Key) {
  constexpr size_t Capacity = size_t{1} << 20;
  void *Buffer = mapPages(Capacity);
  std::string_view Rest = File("/proc/self/environ", O_RDONLY)
                              .read(Buffer, Buffer ? Capacity - 1 : 0);
  const Name *Value = nullptr;
  while (!Rest.empty() && !Value) {
    const std::string_view Setting = Rest.data();
    if (Setting.starts_with(Key) && Setting.data()[Key.size()] == '=')
      Value = internName(Setting.data() + Key.size() + 1);
    Rest.remove_prefix(std::min(Setting.size() + 1, Rest.size()));
  }
  unmapPages(Buffer, Capacity);
  return Value;
}

const char *variable(const char *Key) {
  if (getauxval(AT_SECURE))
    return nullptr;
  const Name *Value = environ ? internName(getenv(Key)) : variableFromProc(Key);
  return Value && !Value->Text.empty() ? Value->Text.data() : nullptr;
}

/// `Letter` is lower-case, or punctuation.
bool consume(std::string_view &From, char Letter) {
  if (From.empty() || (From[0] != Letter && From[0] != Letter - 'a' + 'A'))
    return false;
  From.remove_prefix(1);
  return true;
}

void skipBlanks(std::string_view &From) {
  From.remove_prefix(std::min(From.find_first_not_of(" \t\r"), From.size()));
}

} // namespace

std::optional<uint64_t> parseSize(std::string_view Size) {
  skipBlanks(Size);
  const size_t Length = Size.size();
  auto Number = static_cast<double>(consumeNumber(Size));
  if (Size.size() == Length)
    return std::nullopt;
  const bool HasFraction = consume(Size, '.');
  if (HasFraction) {
    const size_t Before = Size.size();
    auto Fraction = static_cast<double>(consumeNumber(Size));
    for (size_t Digits = Before - Size.size(); Digits > 0; --Digits)
      Fraction /= 10;
    Number += Fraction;
  }
  skipBlanks(Size);
  const int Shift = consume(Size, 'k')   ? 10
                    : consume(Size, 'm') ? 20
                    : consume(Size, 'g') ? 30
                                         : 0;
  if (Shift)
    consume(Size, 'i');
  consume(Size, 'b');
  skipBlanks(Size);
  Number *= 1 << Shift;
  if (!Size.empty() || (HasFraction && !Shift) || Number >= 0x1p63)
    return std::nullopt;
  return static_cast<uint64_t>(Number);
}

Options readOptions() {
  Options Read = {variable("MEMPROF_OUTPUT"), variable("MEMPROF_REPORT"),
                  variable("MEMPROF_RUN")};
  if (const char *Sample = variable("MEMPROF_SAMPLE")) {
    const auto Bytes = parseSize(Sample);
    if (!Bytes)
      say("MEMPROF_SAMPLE=", Sample,
          " is not a size such as 524288 or 512k; recording everything");
    else if (*Bytes > MaxSampleBytes)
      say("MEMPROF_SAMPLE=", Sample, " is too large; sampling every ",
          uint64_t{MaxSampleBytes}, " bytes");
    if (Bytes)
      Read.SampleBytes = std::min<uint64_t>(*Bytes, MaxSampleBytes);
  }
  return Read;
}

} // namespace mprof::rt
