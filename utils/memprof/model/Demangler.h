//===- Demangler.h - Demangling within a budget -----------------*- C++ -*-===//
//
// A short mangled name can stand for a text of any length or depth, so a
// name's cost is worked out before it is printed.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_MODEL_DEMANGLER_H
#define MEMPROF_TOOL_MODEL_DEMANGLER_H

#include <cstdint>
#include <string>
#include <string_view>

namespace mprof {

class Demangler {
public:
  /// Leaves return types out. Returns `Name` itself if it is not mangled, or
  /// would cost too much.
  std::string demangle(std::string_view Name);

private:
  /// Roughly the bytes that may still be printed. Each name adds to it.
  uint64_t Budget = uint64_t{64} << 20;
};

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_DEMANGLER_H
