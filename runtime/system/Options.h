//===- Options.h - The MEMPROF_* variables ----------------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SYSTEM_OPTIONS_H
#define MEMPROF_RUNTIME_SYSTEM_OPTIONS_H

#include "memprof/sizes.h"

#include <stdint.h>

namespace mprof::rt {

/// The highest mean distance between samples, as in Go.
inline constexpr uint32_t MaxSampleBytes = 0x7000000;

// The kinds of option in options.inc. `read` gets a value that is not empty.

/// A copy, since a program may overwrite its environment. It is null when the
/// variable is unset, so that its user can tell a default from a choice.
struct TextOption {
  using Type = const char *;
  static constexpr Type unset(const char * /*Default*/) { return nullptr; }
  static void read(const char *Variable, const char *Value, Type &Into);
};

/// A mean distance between samples, as a size.
struct RateOption {
  using Type = uint32_t;
  static constexpr Type unset(const char *Default) {
    return sizes::parseBytes(Default, sizes::Rounding::Down).value_or(1);
  }
  static void read(const char *Variable, const char *Value, Type &Into);
};

struct Options {
#define MPROF_OPTION(Kind, Member, Variable, Default, Help)                    \
  Kind::Type Member = Kind::unset(Default);
#include "memprof/options.inc"
};

/// Says what is wrong with a value, and takes the default. A set-uid program
/// gets the defaults.
Options readOptions();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_OPTIONS_H
