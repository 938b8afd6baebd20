//===- NamedRoots.h - The roots, cut into variables -------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_NAMEDROOTS_H
#define MEMPROF_TOOL_SCAN_NAMEDROOTS_H

#include "shapes/ShapeCatalog.h"

namespace mprof {

struct NamedRoot : RootRange {
  std::string Name;
  const Shape *Of = nullptr; ///< It repeats from `Base`.
  uint64_t Base = 0;
};

/// Variables come first.
std::vector<NamedRoot> nameRoots(const Capture &From,
                                 const ShapeCatalog &Catalog);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_NAMEDROOTS_H
