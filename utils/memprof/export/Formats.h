//===- Formats.h - The formats of `memprof export` --------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_FORMATS_H
#define MEMPROF_TOOL_EXPORT_FORMATS_H

#include "model/Metric.h"

#include <span>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace mprof {

struct ExportOptions {
  /// For formats that hold one figure. Never Lifetime.
  mprof::Metric Metric = Metric::Peak;
  /// For formats that hold one allocator.
  AllocatorId Allocator = HeapAllocator;
};

using Exporter = void(const Profile &, const ExportOptions &,
                      llvm::raw_ostream &);

class HoldingSelection;
/// Writes a scan's paths where the format has stacks.
using OwnersExporter = void(const HoldingSelection &, const ExportOptions &,
                            llvm::raw_ostream &);

struct ExportFormat {
  std::string_view Name;
  std::string_view Description;
  Exporter *Write;
  bool IsBinary = false; ///< Not to be written to a terminal.
  OwnersExporter *WriteOwners = nullptr;
};

std::span<const ExportFormat> exportFormats();

Exporter exportJson;
Exporter exportTyped;
Exporter exportPprof;
Exporter exportHeapText;
Exporter exportDhat;
Exporter exportMassif;
Exporter exportFolded;
OwnersExporter exportPprofOwners;
OwnersExporter exportFoldedOwners;

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_FORMATS_H
