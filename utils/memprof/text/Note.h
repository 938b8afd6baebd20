//===- Note.h - A line on standard error ------------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TEXT_NOTE_H
#define MEMPROF_TOOL_TEXT_NOTE_H

#include <string_view>

namespace mprof {

/// Prints `memprof: Text`.
void printNote(std::string_view Text);

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_NOTE_H
