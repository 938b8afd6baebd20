//===- CallHints.h - Which calls of a function get a hint -------*- C++ -*-===//

#ifndef MEMPROF_PASS_FRONTEND_CALLHINTS_H
#define MEMPROF_PASS_FRONTEND_CALLHINTS_H

#include "frontend/BlockHints.h"

namespace mprof::frontend {

/// The calls of `Body` that have a hint. Others at the same line and column
/// come too, since the pass tells those apart by their order.
std::vector<pass::SourceCall> findHints(FunctionBody &Body, Unit &Shared);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_CALLHINTS_H
