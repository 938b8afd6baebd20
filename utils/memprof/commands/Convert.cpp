//===- Convert.cpp - Turns profiles into another file ---------------------===//

#include "commands/Inputs.h"
#include "commands/Printer.h"
#include "file/Writer.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "text/Units.h"

#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace mprof {
namespace {

void refuseTerminal(const ConvertOptions &Options) {
  if (Options.Output == "-" && isatty(STDOUT_FILENO))
    throw Failure("the output is binary; name a file for it with -o");
}

AllocatorId findAllocator(const Profile &P, const std::string &Name) {
  std::string Known;
  for (AllocatorId Id = 0; Id < P.Allocators.size(); ++Id) {
    if (P.Allocators[Id].Name == Name)
      return Id;
    Known.append(Id == 0 ? "" : ", ").append(P.Allocators[Id].Name);
  }
  throw Failure("--allocator",
                "the profile has no '" + Name + "', only " + Known);
}

void noteCaveats(const Profile &P) {
  for (const Caveat &C : caveatsOf(P))
    printNote((C.IsWarning ? "warning: " : "note: ") + C.Text);
}

} // namespace

int runExport(const ExportFormat &Format, const ConvertOptions &Options) {
  if (Format.IsBinary)
    refuseTerminal(Options);
  for (const std::string &File : Options.Files)
    if (llvm::sys::fs::equivalent(File, Options.Output))
      throw Failure(File, "the output would replace the profile");

  const Profile P = loadProfiles(Options.Files);
  ExportOptions Chosen = Options;
  Chosen.Allocator = findAllocator(P, Options.AllocatorName);
  writeOutput(Options.Output,
              [&](llvm::raw_ostream &Out) { Format.Write(P, Chosen, Out); });
  // JSON has these in fields of its own.
  if (Format.Write != exportJson)
    noteCaveats(P);
  return Success;
}

int runMerge(const ConvertOptions &Options) {
  refuseTerminal(Options);
  const Profile P = loadProfiles(Options.Files);
  writeOutput(Options.Output,
              [&](llvm::raw_ostream &Out) { writeProfile(P, Out); });
  const Counts Heap = P.totals();
  printNote("wrote " + Options.Output + ": " +
            formatBlocks(Heap.Allocated, "call") + ", peak " +
            formatBytes(Heap.AtPeak.Bytes));
  noteCaveats(P);
  return Success;
}

} // namespace mprof
