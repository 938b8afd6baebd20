//===- Instrument.cpp - Instruments a module, function by function --------===//

#include "Passes.h"
#include "hints/Hints.h"
#include "instrument/Allocations.h"
#include "instrument/AllocatorUses.h"
#include "instrument/CallSelection.h"
#include "instrument/Descriptors.h"
#include "instrument/Notifications.h"
#include "instrument/ReplacedNew.h"
#include "instrument/Resolvers.h"
#include "instrument/ShadowStack.h"
#include "instrument/Shapes.h"
#include "support/Attributes.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral DoneMarker = "mprof.instrumented";

cl::opt<bool> SkipFile("mprof-skip-file",
                       cl::desc("Leave this file uninstrumented"));

struct Plan {
  Function *F;
  SelectedCalls Calls;
  SiteMap Sites;
};

/// Drops what is no longer true of a function or call that uses the shadow
/// stack, and lets the back end merge calls again now that sites tell them
/// apart.
void updateAttributes(Function &F, const SelectedCalls &Calls) {
  AttributeMask Stale;
  Stale.addAttribute(Attribute::Memory)
      .addAttribute(Attribute::Speculatable)
      .addAttribute(Attribute::NoSync);
  F.removeFnAttrs(Stale);
  for (CallBase *Call : Calls.Framed) {
    Call->removeFnAttrs(Stale);
    if (Call->hasFnAttr(KeptApartAttribute)) {
      Call->removeFnAttr(KeptApartAttribute);
      Call->removeFnAttr(Attribute::NoMerge);
    }
  }
}

/// Such a sanitizer replaces `malloc`, so there is nothing to record; and it
/// would check the shadow stack's accesses as if they were the program's.
bool isUnderHeapSanitizer(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeHWAddress) ||
         F.hasFnAttribute(Attribute::SanitizeMemory) ||
         F.hasFnAttribute(Attribute::SanitizeThread) ||
         F.hasFnAttribute(Attribute::SanitizeNumericalStability) ||
         F.hasFnAttribute(DataFlowAttribute);
}

} // namespace

bool isLeftAlone(const Module &M) {
  // Device code passes through here too, and has no runtime.
  return SkipFile || !Triple(M.getTargetTriple()).isOSLinux() ||
         M.getNamedMetadata(DoneMarker);
}

void instrumentModule(Module &M) {
  if (isLeftAlone(M))
    return;
  M.getOrInsertNamedMetadata(DoneMarker);
  shieldResolvers(M);

  HintEmitter Hints(M);
  // The runtime is still linked, to say why it sees nothing.
  if (any_of(M, isUnderHeapSanitizer)) {
    forgetShapes(M);
    return announceModule(M);
  }
  for (Function &F : make_filter_range(M, isInstrumentable))
    guessAllocators(F, Hints);
  const CallSelector Selector(M, Hints);
  DescriptorEmitter Descriptors(M, Hints, Selector);
  std::vector<Plan> Plans;
  for (Function &F : make_filter_range(M, isInstrumentable)) {
    SelectedCalls Calls = Selector.select(F);
    if (Calls.needNothing())
      continue;
    SiteMap Sites = Descriptors.emit(F, Calls);
    Plans.push_back({&F, std::move(Calls), std::move(Sites)});
  }
  emitShapes(M);

  for (auto &[F, Calls, Sites] : Plans) {
    updateAttributes(*F, Calls);
    for (CallBase *Call : Calls.Framed)
      announceNewFiber(*Call);
    instrumentCalls(*F, std::move(Calls), Sites,
                    Selector.mayHavePlainCaller(*F));
  }
  for (Function &F : make_filter_range(M, isInstrumentable))
    instrumentReplacedOperator(F);
  if (routeAllocatorUses(M) || !Plans.empty()) {
    announceModule(M);
    announceAllocatorUses(M);
  }
}

} // namespace mprof::pass
