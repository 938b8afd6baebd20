//===- ReplacedNew.h - A program's own operator new and delete --*- C++ -*-===//
//
// One that calls `malloc` needs nothing. One that hands out a static buffer is
// seen only because it tells the runtime of each block.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_REPLACEDNEW_H
#define MEMPROF_PASS_REPLACEDNEW_H

namespace llvm {
class Function;
} // namespace llvm

namespace mprof::pass {

/// Keeps a replaced `operator new` out of line, so that the top of the shadow
/// stack at its return is the `new` expression.
void prepareReplacedOperator(llvm::Function &F);

/// Runs after `F` has its shadow stack code.
void instrumentReplacedOperator(llvm::Function &F);

} // namespace mprof::pass

#endif // MEMPROF_PASS_REPLACEDNEW_H
