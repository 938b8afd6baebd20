//===- BoundCall.h - One call of another allocator's function ---*- C++ -*-===//
//
// Every such function takes integers and pointers alone, so one C function type
// can stand for them all.
//
// A block counts once. Of nested calls only the outermost counts. What an
// allocator's own function gets from `malloc` is its own memory. But a replaced
// `malloc` or `operator new` may be a mere wrapper, or cut up a heap block, and
// then it is `malloc`'s block that counts.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_ALLOCATORS_BOUNDCALL_H
#define MEMPROF_RUNTIME_ALLOCATORS_BOUNDCALL_H

#include "allocators/Bindings.h"

namespace mprof::rt {

using Word = uintptr_t;

/// May throw.
Word callBound(Word A, Word B, Word C, Word D, Word E, Word F, Binding &Bound);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_ALLOCATORS_BOUNDCALL_H
