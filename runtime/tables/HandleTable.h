//===- HandleTable.h - Handles that are safe to misuse ----------*- C++ -*-===//
//
// A handle is an index and a serial number, so a stale or invented one finds
// nothing. Opening and closing need the runtime lock; finding does not.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_HANDLETABLE_H
#define MEMPROF_RUNTIME_TABLES_HANDLETABLE_H

#include "tables/IndexTable.h"

namespace mprof::rt {

template <class T, class Handle> class HandleTable {
public:
  /// Returns null when memory has run out. The object may have been used.
  Handle *open() {
    Entry *Opened = Closed;
    if (Opened) {
      Closed = Opened->NextClosed;
    } else {
      Opened = makeForever<Entry>();
      if (!Opened || !(Opened->Index = Entries.add(Opened)))
        return nullptr;
    }
    return reinterpret_cast<Handle *>(uint64_t{Opened->Serial} << 32 |
                                      Opened->Index);
  }

  T *find(const Handle *Wanted) const {
    Entry *Found = entryOf(Wanted);
    return Found ? &Found->Object : nullptr;
  }

  void close(const Handle *Open) {
    if (Entry *Found = entryOf(Open)) {
      storeRelaxed(Found->Serial, Found->Serial + 1);
      Found->NextClosed = Closed;
      storeRelease(Closed, Found);
    }
  }

private:
  struct Entry {
    T Object = {};
    uint32_t Index = 0, Serial = 1;
    Entry *NextClosed = nullptr;
  };

  Entry *entryOf(const Handle *Wanted) const {
    const auto Bits = reinterpret_cast<uint64_t>(Wanted);
    Entry *Found = Entries.find(static_cast<uint32_t>(Bits));
    return Found && loadRelaxed(Found->Serial) == Bits >> 32 ? Found : nullptr;
  }

  IndexTable<Entry> Entries;
  Entry *Closed = nullptr;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_HANDLETABLE_H
