//===- HeapProfile.h - The ledger as Go's heap profile ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SERVE_HEAPPROFILE_H
#define MEMPROF_TOOL_SERVE_HEAPPROFILE_H

#include "export/Pprof.h"
#include "serve/Ledger.h"

namespace mprof {

/// The most that Pyroscope takes, before compression.
inline constexpr size_t MaxPprofSamples = 16000, MaxPprofBytes = 4 << 20;

/// One for each of the ledger's accounts, or for the first so many.
using AccountValues = std::vector<HeapValues>;

/// Zeros for the accounts of allocators that `Allocator` does not match.
AccountValues valuesOf(const Ledger &Books, const std::string &Allocator);

/// Gives a gzipped profile, in which the smallest accounts are folded into one
/// sample if that is needed to fit.
///
/// Collectors subtract one scrape from the next, sample by sample. So what an
/// account has allocated while folded stays in that sample, and `Folded` keeps
/// track of it from call to call.
std::string renderHeapProfile(const Ledger &Books, HeapDescription Head,
                              const AccountValues &Values,
                              AccountValues &Folded);

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_HEAPPROFILE_H
