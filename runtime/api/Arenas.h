//===- Arenas.h - Blocks that the program's own allocators note -*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_API_ARENAS_H
#define MEMPROF_RUNTIME_API_ARENAS_H

#include "profile/Publish.h"

namespace mprof::rt {

/// This process's arenas in the order of the profile; the rest follow by
/// `Next`.
const ArenaName *firstArenaName();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_API_ARENAS_H
