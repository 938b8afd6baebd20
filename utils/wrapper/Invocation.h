//===- Invocation.h - What a command line asks of Clang ---------*- C++ -*-===//
//
// Knows just enough of Clang's options to tell whether a command links, and
// against what. Asking Clang itself would double the cost of a small compile.
//
//===----------------------------------------------------------------------===//

#ifndef MPROF_WRAPPER_INVOCATION_H
#define MPROF_WRAPPER_INVOCATION_H

#include "Arguments.h"

namespace mprof::wrapper {

struct Invocation {
  /// False for queries such as -v, and for Clang's internal modes.
  bool HasInputs = false;
  /// Whether it makes a program or a shared library.
  bool Links = false;
  bool Static = false;
  bool Freestanding = false;
  bool LacksLibc = false;
  /// The option that selects a machine that the runtime is not built for.
  std::string ForeignTarget;
  /// Where preprocessed text with line markers goes, if it does: a file, or
  /// `-`.
  std::string MarkedOutput;
};

Invocation classify(const Words &Expanded);

} // namespace mprof::wrapper

#endif // MPROF_WRAPPER_INVOCATION_H
