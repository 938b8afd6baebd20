//===- Buckets.h - The records that blocks are counted in -------*- C++ -*-===//
//
// Each thread has its own bucket for each key that it allocates with, so the
// hot path shares no counter. Buckets never move or die.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_BUCKETS_H
#define MEMPROF_RUNTIME_COUNTING_BUCKETS_H

#include "counting/Arenas.h"

#include "memprof/typed_report.h"

namespace mprof::rt {

struct BucketKey {
  const rt::Stack *Stack;
  const rt::Type *Type;
  const Label *Labels;
  rt::Arena *Arena;
  uint32_t SampleBytes, SizeClass, Overhead;
  bool IsArray;

  uint64_t hash() const {
    return hashOf(Stack, Type, Labels, Arena, SizeClass);
  }
  bool operator==(const BucketKey &) const = default;
};

struct Bucket {
  BucketKey Key;
  format::Bucket *Counts = nullptr;
  size_t Offset = 0; ///< Of `Counts` in the profile.
  Bucket *Next = nullptr;

  uint64_t hash() const { return Key.hash(); }
  bool operator==(const Bucket &Other) const { return Key == Other.Key; }

  /// Adds objects to some of this bucket's blocks, and undoes sampling.
  typed_report::Figures estimate(format::Amount Counted) const;
  typed_report::Row row() const;
};

/// Returns false, and warns, if there was no memory for `Sum`.
bool addRow(typed_report::Row *Sum, const Bucket &Added);

/// One thread's buckets. All zero is empty.
class BucketTable {
public:
  /// Returns null when there is no room. Runs inside a BusyScope.
  const Bucket *findOrAdd(const BucketKey &Key, uint32_t Owner);

private:
  InternTable<Bucket> Buckets;
};

/// The newest of all threads' buckets; the rest follow by `Next`.
const Bucket *allBuckets();

/// For a forked child.
void forgetBuckets();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_BUCKETS_H
