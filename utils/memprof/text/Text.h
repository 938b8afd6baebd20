//===- Text.h - Printing the program's own text safely ----------*- C++ -*-===//
//
// Names in a profile are arbitrary bytes, of any length.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TEXT_TEXT_H
#define MEMPROF_TOOL_TEXT_TEXT_H

#include <string>
#include <string_view>

namespace mprof {

/// Valid UTF-8 on one line that no terminal acts on: the bytes of control
/// characters and of invalid sequences become `\xNN`.
std::string printable(std::string_view Text);

/// A JSON string with its quotes. Invalid UTF-8 becomes U+FFFD. The result
/// does not escape `<`.
std::string quoteJson(std::string_view Text);

/// The terminal columns that `printable` text takes.
size_t displayWidth(std::string_view Text);

/// Cuts the middle out of `printable` text that is wider than `Width`.
std::string elide(std::string_view Text, size_t Width);

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_TEXT_H
