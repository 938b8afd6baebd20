//===- TypeImport.h - Copying types out of the program ----------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_TYPES_TYPEIMPORT_H
#define MEMPROF_RUNTIME_TYPES_TYPEIMPORT_H

#include "types/Types.h"

#include "memprof/hint_abi.h"

namespace mprof::rt {

/// The lasting copy of a descriptor, whose library may be unloaded. Needs the
/// runtime lock. Returns null for null, and when memory has run out.
const Type *importType(const abi::Type *Descriptor);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_TYPEIMPORT_H
