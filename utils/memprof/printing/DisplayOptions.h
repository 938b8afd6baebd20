//===- DisplayOptions.h - How an answer is shown ----------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_PRINTING_DISPLAYOPTIONS_H
#define MEMPROF_TOOL_PRINTING_DISPLAYOPTIONS_H

#include "text/Terminal.h"

namespace mprof {

struct DisplayOptions : TerminalOptions {
  bool Json = false;
  bool FullNames = false;
  std::optional<size_t> Top;   ///< Rows in a list. Zero: all.
  std::optional<size_t> Depth; ///< Frames in a stack. Zero: all.

  size_t rows() const { return Top.value_or(10); }
  size_t stacks() const { return Top.value_or(5); }
};

} // namespace mprof

#endif // MEMPROF_TOOL_PRINTING_DISPLAYOPTIONS_H
