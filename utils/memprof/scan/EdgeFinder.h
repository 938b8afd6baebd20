//===- EdgeFinder.h - From memory to a graph --------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_EDGEFINDER_H
#define MEMPROF_TOOL_SCAN_EDGEFINDER_H

#include "scan/HeapGraph.h"
#include "shapes/ShapeCatalog.h"
#include "text/Progress.h"

namespace mprof {

/// Every aligned word that points into a block is an edge, and so is a pointer
/// of a packed struct. Only a container's unused capacity has none.
HeapGraph findEdges(const Capture &From, const ShapeCatalog &Catalog,
                    Progress &Shown);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_EDGEFINDER_H
