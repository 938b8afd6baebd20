//===- Hints.cpp - Type hints, from pipeline start to its end -------------===//

#include "Hints.h"

namespace mprof::pass {

void attachHints(llvm::Module &) {}

struct HintEmitter::State {};

HintEmitter::HintEmitter(llvm::Module &) {}
HintEmitter::~HintEmitter() = default;

llvm::Constant *HintEmitter::hintOfCall(const llvm::CallBase &) {
  return nullptr;
}

llvm::Constant *HintEmitter::hintOfInlinedCall(const llvm::DILocation &) {
  return nullptr;
}

bool HintEmitter::namesType(const llvm::CallBase &) { return false; }

} // namespace mprof::pass
