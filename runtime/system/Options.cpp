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
  // No environment that the kernel accepts is larger.
  constexpr size_t Capacity = size_t{6} << 20;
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

} // namespace

void TextOption::read(const char *, const char *Value, Type &Into) {
  Into = Value;
}

void RateOption::read(const char *Variable, const char *Value, Type &Into) {
  const auto Bytes = sizes::parseBytes(Value, sizes::Rounding::Down);
  if (!Bytes) {
    say(Variable, "=", Value,
        " is not a size such as 524288 or 512k; recording everything");
    return;
  }
  if (*Bytes > MaxSampleBytes)
    say(Variable, "=", Value, " is too large; sampling every ",
        uint64_t{MaxSampleBytes}, " bytes");
  Into = std::min<uint64_t>(*Bytes, MaxSampleBytes);
}

Options readOptions() {
  Options Read;
#define MPROF_OPTION(Kind, Member, Variable, Default, Help)                    \
  if (const char *Value = variable(Variable))                                  \
    Kind::read(Variable, Value, Read.Member);
#include "memprof/options.inc"
  return Read;
}

} // namespace mprof::rt
