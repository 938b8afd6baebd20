//===- Arguments.h - A compiler's command line ------------------*- C++ -*-===//
//
// Reads the arguments as Clang will, response files included, and takes out the
// wrapper's own flags.
//
//===----------------------------------------------------------------------===//

#ifndef MPROF_WRAPPER_ARGUMENTS_H
#define MPROF_WRAPPER_ARGUMENTS_H

#include <optional>
#include <string>
#include <vector>

namespace mprof::wrapper {

using Words = std::vector<std::string>;

struct Arguments {
  /// What Clang is given. Response files stay as they are where they can,
  /// since their contents may not fit a command line.
  Words Forwarded;
  /// What Clang makes of that, once it has read the response files.
  Words Expanded;
  /// False when the last of -fmemprof and -fno-memprof is the latter.
  bool WantsInstrumentation = true;
  /// The values of -fmemprof-pools.
  Words Pools;
};

std::optional<std::string> readFile(const char *Path);

Arguments readArguments(const Words &Given);

} // namespace mprof::wrapper

#endif // MPROF_WRAPPER_ARGUMENTS_H
