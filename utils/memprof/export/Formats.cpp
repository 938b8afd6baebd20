//===- Formats.cpp - The formats of `memprof export` ----------------------===//

#include "export/Formats.h"

namespace mprof {

std::span<const ExportFormat> exportFormats() {
  static constexpr ExportFormat Formats[] = {
      {"json", "every record with its stack, for scripts", exportJson},
      {"typed", "calls, objects and bytes by type, in Zig's layout",
       exportTyped},
  };
  return Formats;
}

} // namespace mprof
