//===- Options.h - The MEMPROF_* variables ----------------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SYSTEM_OPTIONS_H
#define MEMPROF_RUNTIME_SYSTEM_OPTIONS_H

#include <stdint.h>

#include <optional>
#include <string_view>

namespace mprof::rt {

/// The highest mean distance between samples, as in Go.
inline constexpr uint32_t MaxSampleBytes = 0x7000000;

/// The strings are copies, since a program may overwrite its environment.
struct Options {
  const char *Output = nullptr; ///< MEMPROF_OUTPUT
  const char *Report = nullptr; ///< MEMPROF_REPORT
  const char *Run = nullptr;    ///< MEMPROF_RUN, as in run_variable.h
  uint32_t SampleBytes = 1;     ///< MEMPROF_SAMPLE
};

/// Says what is wrong with a value, and takes the default. A set-uid program
/// gets the defaults.
Options readOptions();

/// Takes `524288`, `512k`, `512 KiB` or `0.5M`. Units are powers of 1024.
std::optional<uint64_t> parseSize(std::string_view Size);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_OPTIONS_H
