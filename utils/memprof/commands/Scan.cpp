//===- Scan.cpp - Scans a running process or a core file ------------------===//

#include "commands/Commands.h"
#include "file/Output.h"
#include "moments/LiveCapture.h"
#include "printing/Printer.h"
#include "scan/Scanner.h"
#include "target/CoreTarget.h"
#include "target/Refusal.h"
#include "text/Note.h"
#include "text/Units.h"
#include "watch/ProfileOutput.h"
#include "watch/Watch.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>

namespace mprof {
namespace {

Capture captureLive(uint32_t Pid, const ScanOptions &Options) {
  requireProcess(Pid);
  // No need to stop it, if it has no profile mapped.
  if (const AddressSpace Space = addressSpaceOf(Pid);
      Space.Is == AddressSpace::Seen && Space.Files.empty())
    throw Failure(nameProcess(Pid),
                  "it writes no profile; build it with memprof-cc or "
                  "memprof-c++, or start it with `memprof run`");
  // Job control would hold the process for as long as it holds the tool.
  std::signal(SIGTSTP, SIG_IGN);
  std::signal(SIGTTOU, SIG_IGN);
  Capture Taken = captureRunning(Pid, Options.ProfilePath);
  std::signal(SIGTSTP, SIG_DFL);
  return Taken;
}

std::unique_ptr<Target> openNamedCore(const std::string &Path) {
  try {
    return openCore(Path);
  } catch (const Failure &Problem) {
    if (uint32_t Pid = 0; llvm::to_integer(Path, Pid, 10) && findProcess(Pid))
      throw Failure(std::string(Problem.what()) + "; for " + nameProcess(Pid) +
                    ", run this in another folder");
    throw;
  }
}

Capture captureCore(const ScanOptions &Options) {
  if (wouldReplace(Options.Output, Options.Target))
    throw Failure(Options.Output, "the output would replace the core file");
  std::unique_ptr<Target> Core = openNamedCore(Options.Target);
  const std::string Flaws = llvm::join(Core->Doubts, "; ");
  try {
    return captureProcess(std::move(Core), Options.ProfilePath);
  } catch (const Failure &) {
    // What the core lacks is the likelier cause.
    if (!Flaws.empty())
      throw Failure(Options.Target, Flaws);
    throw;
  }
}

std::string summarizeScan(const Profile &P, const std::string &Path) {
  const Scan &Made = P.Scans.back();
  uint64_t LostBytes = 0;
  for (const Holding &Held : Made.Holdings)
    LostBytes += Held.State == Reach::Reachable ? 0 : Held.Bytes;
  std::string Text =
      "wrote " + Path + ": " + formatBlocks(P.totals().live()) + " live, ";
  if (!Made.HasVerdict)
    Text += "no verdict on leaks";
  else
    Text += (LostBytes == 0 ? "none" : formatBytes(LostBytes)) + " lost";
  return Text + "; see `memprof " + (LostBytes == 0 ? "owners " : "leaks ") +
         (Path == "-" ? "FILE" : Path) + '`';
}

} // namespace

int runScan(const ScanOptions &Options) {
  checkProfileOutput(Options.Output);
  const std::optional<uint32_t> Pid = pidNamedBy(Options.Target);
  const Profile P = Pid ? scanCapture(captureLive(*Pid, Options), "live")
                        : scanCapture(captureCore(Options), "core");
  writePrivateProfile(P, Options.Output);
  printNote(summarizeScan(P, Options.Output));
  for (const std::string &Warning : P.Scans.back().Warnings)
    printNote("warning: " + Warning);
  return Success;
}

} // namespace mprof
