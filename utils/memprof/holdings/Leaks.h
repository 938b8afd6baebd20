//===- Leaks.h - Lost blocks, and what they take along ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HOLDINGS_LEAKS_H
#define MEMPROF_TOOL_HOLDINGS_LEAKS_H

#include "analysis/Suppressions.h"
#include "holdings/HoldingSelection.h"

namespace mprof {

/// Indirect blocks of one type, whose paths end in one step.
struct LeakPart {
  std::string_view Member; ///< Empty if no step leads to them.
  TypeId Type = UnknownType;
  Amount Sum;
};

/// Cycles with the same members, in whatever order.
struct LostCycle {
  std::span<const std::string> Members;
  uint64_t Count = 0, Bytes = 0;
};

/// The lost blocks of one type and stack.
struct Leak {
  TypeId Type = UnknownType;
  StackId Stack = EmptyStack; ///< A node of Selection::stacks.
  /// The function that was not rebuilt and made all of them, or zero.
  FunctionId Callee = 0;
  Amount Own, Along;
  std::vector<LeakPart> Parts = {}; ///< Of `Along`, most bytes first.
  std::vector<LostCycle> Cycles = {};
  std::vector<ScannedProcess> Processes = {}; ///< Those that lost them.

  uint64_t bytes() const { return saturatingAdd(Own.Bytes, Along.Bytes); }
};

struct LostType {
  TypeId Type = UnknownType;
  Amount Direct, Indirect;

  Amount total() const { return Amount(Direct) += Indirect; }
};

/// Each list has the most bytes first.
struct Leaks {
  /// Those that have a chosen block. They are whole, whatever the filters.
  std::vector<Leak> All;
  std::vector<LostCycle> Cycles;
  bool AreOfOneProcess = true; ///< The profile has no other.

  /// The rest is of the chosen blocks alone.
  std::vector<const Holding *> Counted; ///< Those that nothing excuses.
  std::vector<LostType> Types;
  LostType Sum;
  std::vector<Amount> Excused; ///< By each rule.
};

/// A rule excuses the blocks whose stack it matches, and all that they hold. A
/// type that is chosen counts in a node or a `make_shared` block too.
Leaks findLeaks(const HoldingSelection &Chosen,
                const std::vector<Suppression> &Rules = {});

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_LEAKS_H
