//===- Shapes.h - Where the module's pointers are, for scans ----*- C++ -*-===//
//
// The front end describes more than the optimiser leaves. So the records wait
// in metadata, and only those of the types and variables that remain are
// emitted. No code refers to them, and they keep no variable alive.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_SHAPES_H
#define MEMPROF_PASS_SHAPES_H

namespace llvm {
class Module;
} // namespace llvm

namespace mprof::pass {

/// Runs at pipeline start, and takes the front end's annotations.
void keepShapes(llvm::Module &M);

/// Runs after the module's hints are emitted.
void emitShapes(llvm::Module &M);

/// Erases what `keepShapes` left in the module.
void forgetShapes(llvm::Module &M);

} // namespace mprof::pass

#endif // MEMPROF_PASS_SHAPES_H
