//===- TrimCalls.h - How each allocator returns free pages ------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MODEL_TRIMCALLS_H
#define MEMPROF_TOOL_MODEL_TRIMCALLS_H

#include <string_view>

namespace mprof {

/// A scan notes which of these functions the process has.
struct TrimCall {
  std::string_view Function, Call;
};

inline constexpr TrimCall TrimCalls[] = {
    // 4096 is MALLCTL_ARENAS_ALL.
    {"mallctl", R"(mallctl("arena.4096.purge", 0, 0, 0, 0))"},
    {"je_mallctl", R"(je_mallctl("arena.4096.purge", 0, 0, 0, 0))"},
    {"mi_collect", "mi_collect(true)"},
    {"MallocExtension_ReleaseFreeMemory",
     "MallocExtension_ReleaseFreeMemory()"},
};

inline constexpr std::string_view GlibcTrimCall = "malloc_trim(0)";

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_TRIMCALLS_H
