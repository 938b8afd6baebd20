//===- Formats.cpp - The formats of `memprof export` ----------------------===//

#include "export/Formats.h"

namespace mprof {

std::span<const ExportFormat> exportFormats() {
  static constexpr ExportFormat Formats[] = {
      {"json", "every record with its stack, for scripts", exportJson},
      {"pprof", "gzipped protobuf, for `go tool pprof`", exportPprof,
       /*IsBinary=*/true, exportPprofOwners},
      {"heap-text", "Go's legacy heap profile", exportHeapText},
      {"dhat", "lifetimes and maxima, for Valgrind's dh_view.html", exportDhat},
      {"massif", "the timeline and the peak's tree, for ms_print",
       exportMassif},
      {"folded", "one line a stack, for flame graphs", exportFolded,
       /*IsBinary=*/false, exportFoldedOwners},
      {"typed", "calls, objects and bytes by type, in Zig's layout",
       exportTyped},
  };
  return Formats;
}

} // namespace mprof
