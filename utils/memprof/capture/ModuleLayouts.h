//===- ModuleLayouts.h - Where each module's parts are ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_MODULELAYOUTS_H
#define MEMPROF_TOOL_CAPTURE_MODULELAYOUTS_H

#include "capture/Capture.h"

namespace mprof {

struct ModuleLayout : LoadedModule {
  AddressRange Extent;
  std::vector<AddressRange> Data; ///< The writable segments' pages, RELRO too.
  uint64_t Dynamic = 0;           ///< Its dynamic section.
  uint64_t LinkMap = 0;           ///< The loader's record of it, if found.
  bool IsExecutable = false, IsLoader = false;

  struct {
    AddressRange Image; ///< The initial values.
    uint64_t Bytes = 0;
    /// A thread's copy is this far from its pointer, or else in its DTV.
    uint64_t StaticOffset = 0, Id = 0;
  } Tls;
};

/// By address. They are known by their ELF headers, so the loader's list may be
/// changing. The data of one that is missed is still a root, as a mapping.
std::vector<ModuleLayout> findModules(const Target &From);

std::optional<uint32_t> moduleHolding(std::span<const ModuleLayout> Modules,
                                      uint64_t Address);

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_MODULELAYOUTS_H
