//===- ScanRecord.h - A scan as a record of the file ------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_FILE_SCANRECORD_H
#define MEMPROF_TOOL_FILE_SCANRECORD_H

#include "model/Profile.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <span>

namespace mprof {

/// Steps are copies of shared strings. Without a limit on them, a file could
/// stand for the square of its size.
inline constexpr uint64_t TextPerScanByte = 512;

/// Where the writer put the profile's entries.
struct WrittenRefs {
  llvm::function_ref<format::Ref(std::string_view)> Text;
  std::span<const format::Ref> Types, Stacks, Labels;
};

/// Fills `Fixed`, and returns the lists that follow it.
std::string encodeScan(const Scan &S, const WrittenRefs &Refs,
                       format::Scan &Fixed);

/// What the reader made of earlier records.
struct ParsedRefs {
  llvm::function_ref<std::string(format::Ref)> Text;
  llvm::function_ref<uint32_t(format::Ref)> Type, Stack, Labels;
};

/// False if the lists are cut off, or break a rule of model/Scan.h.
bool decodeScan(const format::Scan &Fixed, std::string_view Lists,
                const ParsedRefs &Refs, Scan &Out);

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_SCANRECORD_H
