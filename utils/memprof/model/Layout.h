//===- Layout.h - Padding in a type -----------------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MODEL_LAYOUT_H
#define MEMPROF_TOOL_MODEL_LAYOUT_H

#include "model/Profile.h"

#include <optional>

namespace mprof {

/// Whole bytes that no field touches.
struct Hole {
  uint64_t Offset = 0, Size = 0;
};

/// By offset, tail padding included. None when the type has no fields.
std::vector<Hole> holesIn(const Type &T);
uint64_t paddingIn(const Type &T);

struct FieldOrder {
  uint64_t Size = 0; ///< Of the type, with its members in this order.
  std::vector<std::string_view> Members;
};

/// An order of the members that makes the type smaller, if one is certain to.
std::optional<FieldOrder> tighterOrder(const Type &T);

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_LAYOUT_H
