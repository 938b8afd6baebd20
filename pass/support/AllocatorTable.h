//===- AllocatorTable.h - allocators.inc, for the plugin --------*- C++ -*-===//

#ifndef MEMPROF_PASS_ALLOCATORTABLE_H
#define MEMPROF_PASS_ALLOCATORTABLE_H

#include "llvm/ADT/StringRef.h"

namespace mprof::pass {

/// One row; memprof/allocators.inc explains the columns.
struct KnownAllocator {
  llvm::StringLiteral Symbol, Roles, EntryPoint;

  bool allocates() const { return Roles.contains('n'); }
  bool isOperator() const { return Symbol.starts_with("_Z"); }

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
  };
  for (const KnownAllocator &Row : Table)
    if (Row.Symbol == Symbol)
      return &Row;
  return nullptr;
}

} // namespace mprof::pass

#endif // MEMPROF_PASS_ALLOCATORTABLE_H
