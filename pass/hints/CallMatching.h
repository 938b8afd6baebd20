//===- CallMatching.h - Which IR call is which source call ------*- C++ -*-===//
//
// A line and a column usually tell. But all the calls of a macro have the same
// ones, so among those the callee decides, and then the order.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_CALLMATCHING_H
#define MEMPROF_PASS_CALLMATCHING_H

#include "encoding/HintEncoding.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace mprof::pass {

/// Shares out the calls of one source function, of which OpenMP makes many.
class CallsByPosition {
public:
  using Position = std::pair<uint32_t, uint32_t>;

  explicit CallsByPosition(llvm::ArrayRef<SourceCall> Calls);

  /// Those at a position where `F` has a call. Each position's stay in order.
  std::vector<SourceCall> callsIn(llvm::Function &F) const;

private:
  std::map<Position, std::vector<const SourceCall *>> Calls;
};

/// Pairs the calls of the source with those of `F`, where that is certain.
void matchCalls(
    llvm::Function &F, llvm::ArrayRef<SourceCall> Calls,
    llvm::function_ref<void(llvm::CallBase &, const SourceCall &)> Matched);

} // namespace mprof::pass

#endif // MEMPROF_PASS_CALLMATCHING_H
