//===- Members.h - Holdings summed by the member that has them --*- C++ -*-===//
//
// A holding's member is the last named step of its path, or else its root.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_HOLDINGS_MEMBERS_H
#define MEMPROF_TOOL_HOLDINGS_MEMBERS_H

#include "holdings/OwnerTree.h"

namespace mprof {

/// Whether it is a variable or a member, and not such as `(stack)` or `[Type]`.
bool isNamedStep(std::string_view Step);

/// A tree with each member as a root, and nothing below.
OwnerTree sumByMember(const HoldingSelection &Chosen);

struct MemberChange {
  std::string_view Name;
  Amount Old = {}, New = {};

  uint64_t size() const {
    return std::max(Old.Bytes, New.Bytes) - std::min(Old.Bytes, New.Bytes);
  }
};

/// Only those whose bytes changed, largest change first.
std::vector<MemberChange> compareMembers(const HoldingSelection &Old,
                                         const HoldingSelection &New);

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_MEMBERS_H
