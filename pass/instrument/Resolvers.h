//===- Resolvers.h - Keeps ifunc resolvers uninstrumented -------*- C++ -*-===//

#ifndef MEMPROF_PASS_RESOLVERS_H
#define MEMPROF_PASS_RESOLVERS_H

namespace llvm {
class Module;
} // namespace llvm

namespace mprof::pass {

/// Resolvers run while the loader relocates, perhaps before there is any
/// thread-local storage. Marks them to be skipped, and points them at skipped
/// copies of what they call.
void shieldResolvers(llvm::Module &M);

} // namespace mprof::pass

#endif // MEMPROF_PASS_RESOLVERS_H
