//===- TypedShare.h - How much the types say --------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_ANALYSIS_TYPEDSHARE_H
#define MEMPROF_TOOL_ANALYSIS_TYPEDSHARE_H

#include "analysis/Selection.h"
#include "model/Metric.h"

#include <optional>

namespace mprof {

/// `char` and its like, which say nothing of what a block holds.
bool isRawBytes(const Type &T);

/// The rest have no type.
struct TypedShare {
  Counts Named, Raw;
};

TypedShare typedShareOf(const Selection &S);

/// The mean bytes of an object, if what follows it makes that far more than its
/// type's size. It is of the blocks that `Shown` counts, if there are any.
std::optional<uint64_t> meanSizeWithTail(const Type &T, const Counts &Sum,
                                         Metric Shown);

} // namespace mprof

#endif // MEMPROF_TOOL_ANALYSIS_TYPEDSHARE_H
