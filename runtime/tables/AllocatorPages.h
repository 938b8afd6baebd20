//===- AllocatorPages.h - What other allocators have mapped -----*- C++ -*-===//
//
// A scan takes all other memory for a root, and freed blocks and caches are
// full of old pointers. These take no lock and are async-signal-safe, since an
// allocator may map memory at any time. A forked child keeps the marks.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_ALLOCATORPAGES_H
#define MEMPROF_RUNTIME_TABLES_ALLOCATORPAGES_H

#include "support/Memory.h"
#include "support/Support.h"

#include "memprof/scan_anchor.h"

#include <algorithm>

namespace mprof::rt {

class AllocatorPages {
public:
  /// The marks of a larger mapping would take too much memory.
  static constexpr size_t MaxBytes = size_t{64} << 30;

  /// Marks the pages that lie wholly in the range.
  void mark(uintptr_t Start, size_t Bytes) {
    if (Bytes > MaxBytes)
      return;
    const uintptr_t End = Start + Bytes;
    for (uintptr_t At = Start & -ZoneBytes; At < End; At += ZoneBytes)
      if (Zone *In = findOrAdd(At))
        change(*In, roundUp(Start, PageBytes), End & -PageBytes, true);
  }

  /// Clears those that the range touches.
  void clear(uintptr_t Start, size_t Bytes) {
    for (Zone *In = loadAcquire(Zones); In; In = In->Next)
      change(*In, Start & -PageBytes, roundUp(Start + Bytes, PageBytes), false);
  }

  anchor::AllocatorPages *const &zones() const { return Zones; }

private:
  using Zone = anchor::AllocatorPages;
  static constexpr uint64_t PageBytes = Zone::PageBytes,
                            ZoneBytes = Zone::ZoneBytes;

  Zone *findOrAdd(uintptr_t Start) {
    for (Zone *Known = loadAcquire(Zones); Known; Known = Known->Next)
      if (Known->Start == Start)
        return Known;
    auto *Fresh = static_cast<Zone *>(allocateForever(sizeof(Zone)));
    if (Fresh) {
      Fresh->Start = Start;
      pushAtomically(Zones, Fresh);
    }
    return Fresh;
  }

  static void change(Zone &In, uint64_t Start, uint64_t End, bool IsMarked) {
    End = std::min(End, In.Start + ZoneBytes);
    for (uint64_t At = std::max(Start, In.Start); At < End;) {
      const uint64_t Page = (At - In.Start) / PageBytes;
      const uint64_t Count = std::min(64 - Page % 64, (End - At) / PageBytes);
      const uint64_t Mask = UINT64_MAX >> (64 - Count) << Page % 64;
      uint64_t &Word = In.Bits[Page / 64];
      if (IsMarked)
        __atomic_fetch_or(&Word, Mask, __ATOMIC_RELAXED);
      else if (loadRelaxed(Word) & Mask)
        __atomic_fetch_and(&Word, ~Mask, __ATOMIC_RELAXED);
      At += Count * PageBytes;
    }
  }

  Zone *Zones = nullptr;
};

MEMPROF_LOCAL inline constinit AllocatorPages PagesOfAllocators;

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_ALLOCATORPAGES_H
