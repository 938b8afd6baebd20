//===- Labels.h - Regions and key-value labels ------------------*- C++ -*-===//
//
// A thread's labels are one interned, immutable set, known by a small id.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_LABELS_H
#define MEMPROF_RUNTIME_LABELS_H

#include "InternTable.h"
#include "Names.h"

#include "memprof/memprof.h"

namespace mprof::rt {

/// One label, and through `Next` the rest of a list that is sorted by key.
struct Label {
  const Label *Next;
  const Name *Key, *Value;
  memprof_label ForApi = {};
  mutable Published InFile = {};

  uint64_t hash() const { return hashOf(Next, Key, Value); }
  bool operator==(const Label &Other) const {
    return Next == Other.Next && Key == Other.Key && Value == Other.Value;
  }
};

/// The calling thread's labels, `region` among them. Takes no lock.
const Label *currentLabels();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_LABELS_H
