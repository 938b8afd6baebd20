//===- Plugin.cpp - Registers MemProf's passes ----------------------------===//
//
//   clang -fpass-plugin=MemProf.so app.c
//   opt -load-pass-plugin=MemProf.so -passes=mprof-prepare,mprof app.ll
//
// Preparing comes first, while each call is still where the source has it.
// Instrumenting comes last, so that inlined calls cost nothing and the
// optimiser sees the program as it would without MemProf.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "hints/Hints.h"
#include "support/LLVMCompat.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

#include MEMPROF_PASS_PLUGIN_HEADER

using namespace llvm;

namespace mprof::pass {
namespace {

cl::opt<bool> PrintHints("mprof-print-hints",
                         cl::desc("Print the hint of each call"));

struct MProfPrepare : PassInfoMixin<MProfPrepare> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    prepareModule(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct MProfInstrument : PassInfoMixin<MProfInstrument> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    instrumentModule(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct MProfHintPrinter : PassInfoMixin<MProfHintPrinter> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    printHints(M, errs());
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

bool addPassByName(StringRef Name, ModulePassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "mprof-prepare")
    Passes.addPass(MProfPrepare());
  else if (Name == "mprof")
    Passes.addPass(MProfInstrument());
  else if (Name == "print<mprof-hints>")
    Passes.addPass(MProfHintPrinter());
  else
    return false;
  return true;
}

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(addPassByName);
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, auto...) {
        Passes.addPass(MProfPrepare());
        if (PrintHints)
          Passes.addPass(MProfHintPrinter());
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto...) {
        Passes.addPass(MProfInstrument());
      });
}

} // namespace
} // namespace mprof::pass

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MemProf", MEMPROF_VERSION,
          mprof::pass::registerPasses};
}
