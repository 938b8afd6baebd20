//===- Candidates.h - Blocks that wait for a call's result ------*- C++ -*-===//
//
// They are counted at once, with no type, since the call may never return. A
// thread keeps those of one call: the first few and the latest few.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TYPES_CANDIDATES_H
#define MEMPROF_RUNTIME_TYPES_CANDIDATES_H

#include "types/TypeResolution.h"

#include <algorithm>
#include <array>

namespace mprof::rt {

struct Bucket;

class Candidate {
public:
  Candidate() = default;
  Candidate(const void *Key, const Bucket &In, uint64_t Epoch)
      : In(&In), Epoch(Epoch), HiddenKey(~reinterpret_cast<uintptr_t>(Key)) {}

  /// In the block table.
  const void *key() const { return reinterpret_cast<const void *>(~HiddenKey); }

  const Bucket *In;
  uint64_t Epoch; ///< Of the heap's latest peak, when the block was made.

private:
  uintptr_t HiddenKey; ///< A scan must not take it for a pointer.
};

/// Valid while `__mprof_awaited` is set.
class Candidates {
public:
  /// `Own` is the slot of the call under way.
  void add(abi::Slot *Own, const Typing &Under, const Candidate &Added) {
    if (__mprof_awaited != Own || Call != &Under)
      Count = 0;
    __mprof_awaited = Own;
    Call = &Under;
    Site = *Own;
    for (Candidate &Earlier : kept())
      if (Earlier.key() == Added.key()) {
        Earlier = Added;
        return;
      }
    constexpr size_t Half = Capacity / 2;
    Kept[Count < Capacity ? Count : Half + Count % Half] = Added;
    ++Count;
  }

  std::span<Candidate> kept() {
    return {Kept.data(), std::min(Count, Capacity)};
  }
  bool areAllKept() const { return Count <= Capacity; }

  const Typing *Call;
  abi::Slot Site; ///< What the call's slot held.

private:
  static constexpr size_t Capacity = 8;

  size_t Count;
  std::array<Candidate, Capacity> Kept;
};

MEMPROF_LOCAL
[[gnu::tls_model("initial-exec")]] inline __thread Candidates Awaiting;

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_CANDIDATES_H
