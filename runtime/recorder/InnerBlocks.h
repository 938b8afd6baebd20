//===- InnerBlocks.h - What a replaced allocator got from malloc *- C++ -*-===//
//
// While a thread is `Probing`, each of its heap blocks takes the slow way,
// sampled or not, and the latest few are noted here.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_INNERBLOCKS_H
#define MEMPROF_RUNTIME_RECORDER_INNERBLOCKS_H

#include "counting/BlockTable.h"
#include "support/ThreadLocal.h"

namespace mprof::rt {

struct InnerBlocks {
  static constexpr uint32_t Kept = 4;

  struct Extent {
    uintptr_t Start;
    size_t Size;
  };

  void note(const void *Key, size_t Size) {
    Latest[Count++ % Kept] = {reinterpret_cast<uintptr_t>(addressOfKey(Key)),
                              Size};
  }

  /// The one that `Address` lies in, of those that came after the first
  /// `Since`.
  const Extent *around(const void *Address, uint32_t Since) const {
    for (uint32_t Age = 1; Age <= Kept && Age <= Count - Since; ++Age) {
      const Extent &Inner = Latest[(Count - Age) % Kept];
      if (reinterpret_cast<uintptr_t>(Address) - Inner.Start <= Inner.Size)
        return &Inner;
    }
    return nullptr;
  }

  uint32_t Count;
  Extent Latest[Kept];
};

MEMPROF_LOCAL
[[gnu::tls_model("initial-exec")]] inline __thread InnerBlocks Probed;

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_INNERBLOCKS_H
