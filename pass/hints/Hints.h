//===- Hints.h - Type hints, from pipeline start to its end -----*- C++ -*-===//
//
// The front end leaves hints on functions. They are tied to calls before any
// optimisation, and found again by location after inlining.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_HINTS_H
#define MEMPROF_PASS_HINTS_H

#include <cstdint>
#include <memory>

namespace llvm {
class CallBase;
class Constant;
class DILocation;
class GlobalVariable;
class Module;
class StringRef;
class raw_ostream;
} // namespace llvm

namespace mprof::pass {

/// Runs at pipeline start. Afterwards the optimiser does not merge calls whose
/// hints differ.
void attachHints(llvm::Module &M);

/// Lists the hint of each call, after `attachHints`. Changes nothing.
void printHints(llvm::Module &M, llvm::raw_ostream &Out);

/// What `__mprof_returned` must be told after a call.
enum class ResultCheck : uint8_t { None, PointerAlone, WithIntegers };

/// Emits the abi::Hint of each call that is instrumented. Lives for one run of
/// the instrumenting pass, and works whether or not `attachHints` ran.
class HintEmitter {
public:
  explicit HintEmitter(llvm::Module &M);
  ~HintEmitter();

  /// The hint of `Call` itself, or null. It is constant data that a 32-bit
  /// offset can reach from any function's descriptors.
  llvm::Constant *hintOfCall(const llvm::CallBase &Call);

  /// The same for a call that was inlined: one link of an inlined-at chain.
  llvm::Constant *hintOfInlinedCall(const llvm::DILocation &At);

  /// Whether a hint on `Call` or its inlined-at chain names a type by `new` or
  /// `sizeof`. Such a call keeps its frame, even in tail position.
  bool namesType(const llvm::CallBase &Call);

  ResultCheck checkOf(const llvm::CallBase &Call);

  /// Whether `Call` awaits such a check, and may well be of `malloc` or its
  /// kin.
  bool mayCallAllocator(const llvm::CallBase &Call);

  /// Changes the hint of such a call to that of a known allocator's.
  void noteAllocator(llvm::CallBase &Call, uint8_t SizeFactors);

private:
  struct State;
  std::unique_ptr<State> Self;
};

/// Empty unless `Global` is a type that a HintEmitter has emitted.
llvm::StringRef encodedTypeIn(const llvm::GlobalVariable &Global);

} // namespace mprof::pass

#endif // MEMPROF_PASS_HINTS_H
