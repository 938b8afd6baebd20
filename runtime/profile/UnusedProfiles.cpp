//===- UnusedProfiles.cpp - Profiles of children that never allocate ------===//

#include "profile/UnusedProfiles.h"

#include "profile/ProfilePath.h"
#include "support/Memory.h"
#include "support/Support.h"
#include "support/SystemCall.h"

#include <sys/mman.h>

namespace mprof::rt {
namespace {

constexpr size_t ListLength = 2048;

/// Each entry is a pid in the high half and a number in the low one, or 0. A
/// child may be hostile, so an entry is only a hint of where to look.
uint64_t *List;
uint64_t *OwnEntry;
size_t NextSwept;

} // namespace

void shareUnusedProfiles() {
  if (loadAcquire(List))
    return;
  const long Pages =
      mapMemory(ListLength * sizeof *List, MAP_SHARED | MAP_ANONYMOUS);
  if (uint64_t *None = nullptr; !errorIn(Pages))
    compareAndSwap(List, None, reinterpret_cast<uint64_t *>(Pages));
}

void listUnusedProfile(uint32_t Number) {
  const uint64_t Entry = uint64_t(processId()) << 32 | Number;
  OwnEntry = nullptr;
  for (size_t I = 0; List && I < ListLength && !OwnEntry; ++I)
    if (uint64_t Empty = 0; compareAndSwap(List[I], Empty, Entry))
      OwnEntry = &List[I];
}

void unlistUnusedProfile() {
  if (OwnEntry)
    storeRelease(*OwnEntry, 0);
  OwnEntry = nullptr;
}

void sweepUnusedProfiles(size_t Most) {
  if (!loadAcquire(List))
    return;
  const size_t First = loadRelaxed(NextSwept);
  for (size_t I = First; I < First + ListLength && Most > 0; ++I) {
    uint64_t Entry = loadAcquire(List[I % ListLength]);
    if (!Entry || &List[I % ListLength] == OwnEntry)
      continue;
    --Most;
    storeRelaxed(NextSwept, I + 1);
    if (removeIfUnused(Entry >> 32, static_cast<uint32_t>(Entry)) !=
        Removal::NotYet)
      compareAndSwap(List[I % ListLength], Entry, 0);
  }
}

} // namespace mprof::rt
