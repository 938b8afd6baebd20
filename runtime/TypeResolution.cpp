//===- TypeResolution.cpp - From a stack's hints to a type ----------------===//

#include "TypeResolution.h"

namespace mprof::rt {

const Typing *enterCall(const Typing *, const abi::Hint *) { return nullptr; }

const Typing *enterUnseenFrames(const Typing *) { return nullptr; }

BlockType typeOfBlock(const Typing *, Origin, uint64_t) { return {}; }

} // namespace mprof::rt
