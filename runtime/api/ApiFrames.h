//===- ApiFrames.h - Stacks as the program is shown them --------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_API_APIFRAMES_H
#define MEMPROF_RUNTIME_API_APIFRAMES_H

#include "stack/Stacks.h"

namespace mprof::rt {

/// Names are demangled if the program has a C++ library. Needs the runtime
/// lock, inside a BusyScope.
const memprof_frame *framesOf(const Stack *Innermost);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_API_APIFRAMES_H
