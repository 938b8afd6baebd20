//===- options.h - The names of the runtime's options -----------*- C++ -*-===//

#ifndef MEMPROF_OPTIONS_H
#define MEMPROF_OPTIONS_H

namespace mprof::option {

/// An entry of options.inc.
struct Option {
  const char *Variable, *Default, *Help;
};

#define MPROF_OPTION(Kind, Member, Variable, Default, Help)                    \
  inline constexpr Option Member = {Variable, Default, Help};
#include "memprof/options.inc"

inline constexpr Option All[] = {
#define MPROF_OPTION(Kind, Member, Variable, Default, Help) Member,
#include "memprof/options.inc"
};

} // namespace mprof::option

#endif // MEMPROF_OPTIONS_H
