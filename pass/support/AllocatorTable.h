//===- AllocatorTable.h - The allocators, for the plugin --------*- C++ -*-===//

#ifndef MEMPROF_PASS_ALLOCATORTABLE_H
#define MEMPROF_PASS_ALLOCATORTABLE_H

#include "memprof/allocator_abi.h"

#include "llvm/ADT/StringMap.h"

namespace mprof::pass {

/// One row; memprof/allocators.inc explains the columns.
struct KnownAllocator {
  llvm::StringLiteral Symbol, Roles, EntryPoint;
  Manner How = Manner::Usual;
  bool IsStandard = true; ///< The runtime has a hook for it.

  bool allocates() const { return Roles.contains('n'); }
  bool isOperator() const { return IsStandard && Symbol.starts_with("_Z"); }
  bool returnsBlock() const {
    return How == Manner::Text ||
           (allocates() && !Roles.contains('o') && How != Manner::ReturnsRoom);
  }

  /// The parameters whose product is the block's size, one bit each.
  uint8_t sizeFactors() const {
    uint8_t Factors = 0;
    for (size_t I = 0; I < Roles.size(); ++I)
      Factors |= (Roles[I] == 'n') << I;
    return Factors;
  }
};

/// Null when the table has no such function.
inline const KnownAllocator *findAllocator(llvm::StringRef Symbol) {
  static constexpr KnownAllocator Table[] = {
#define ALLOCATOR(Symbol, Roles, EntryPoint) {Symbol, Roles, EntryPoint},
#include "memprof/allocators.inc"
#define OWN_FUNCTION(Symbol, Roles, How)                                       \
  {Symbol, Roles, "", Manner::How, false},
#include "memprof/other_allocators.inc"
  };
  static const auto BySymbol = [] {
    llvm::StringMap<const KnownAllocator *> Rows;
    for (const KnownAllocator &Row : Table)
      Rows[Row.Symbol] = &Row;
    return Rows;
  }();
  return BySymbol.lookup(Symbol);
}

} // namespace mprof::pass

#endif // MEMPROF_PASS_ALLOCATORTABLE_H
