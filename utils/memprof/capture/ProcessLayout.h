//===- ProcessLayout.h - What each address is used for ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_PROCESSLAYOUT_H
#define MEMPROF_TOOL_CAPTURE_PROCESSLAYOUT_H

#include "capture/GlibcHeap.h"
#include "capture/RuntimeView.h"
#include "capture/ThreadLayouts.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mprof {

struct ProcessLayout {
  // These are read while the process is stopped.
  uint64_t PageBytes = 0;
  std::vector<MemoryArea> Areas;
  RuntimeView Runtime;
  std::vector<ModuleLayout> Modules;
  std::vector<ThreadLayout> Threads;
  std::vector<GlibcRegion> GlibcRegions;

  // These come from the copy.
  std::vector<AddressRange> ProgramMappings, AllocatorPages;
  GlibcFindings Glibc;
  /// Of blocks that were left out, the parts that stick out of the others.
  std::vector<AddressRange> Overhangs;

  /// None if the runtime is linked into the program. Its variables then count
  /// as the program's, and none of them points to a block.
  std::optional<uint32_t> runtimeLibrary() const {
    const auto Index = moduleHolding(Modules, Runtime.Anchor.Self);
    return Index && Modules[*Index].Name.starts_with("libmemprof_rt")
               ? Index
               : std::nullopt;
  }
};

/// The size of the runtime's table that starts at `Address`, or zero.
inline uint64_t ownTableBytes(uint64_t Address, uint64_t First,
                              uint64_t Second) {
  return First == (Address ^ anchor::Magic) ? Second : 0;
}

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_PROCESSLAYOUT_H
