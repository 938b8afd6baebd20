//===- Pprof.h - pprof's profile.proto, sample by sample --------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_PPROF_H
#define MEMPROF_TOOL_EXPORT_PPROF_H

#include "model/Profile.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <optional>
#include <span>

namespace mprof {

/// Blocks and bytes allocated, then blocks and bytes in use.
using HeapValues = std::array<int64_t, 4>;

struct HeapSample {
  StackId Stack = EmptyStack;
  TypeId Type = UnknownType;
  LabelSetId Labels = 0;
  HeapValues Values = {};
};

struct HeapDescription {
  uint64_t UnixMicros = 0, DurationMicros = 0;
  const char *DefaultType = nullptr;
  bool HasTypeFrames = false; ///< The type is each stack's innermost frame.
  std::vector<std::string> Notes = {};
};

/// A profile with Go's four sample types, not compressed. The samples' ids are
/// those of `Names`. It takes no more of them once it has `EnoughBytes`. Told
/// how many it took, `Rest` may give one more sample for all that they lack.
std::string
encodeHeapProfile(const Profile &Names, const HeapDescription &Head,
                  std::span<const HeapSample> Samples, size_t EnoughBytes,
                  llvm::function_ref<std::optional<HeapValues>(size_t)> Rest);

constexpr int64_t signedValue(uint64_t Value) {
  return Value > INT64_MAX ? INT64_MAX : static_cast<int64_t>(Value);
}

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_PPROF_H
