//===- LiveCapture.cpp - Captures a process that runs or waits ------------===//

#include "moments/LiveCapture.h"

#include "capture/RuntimeView.h"
#include "target/LiveTarget.h"
#include "text/Failure.h"

#include <algorithm>

namespace mprof {
namespace {

/// More than the runtime's frames, and a red zone, ever take.
constexpr uint64_t MaxWaitingBytes = 16 << 10;

uint64_t findTransferCode(const Target &In) {
  return findRuntime(In).Anchor.AfterTransfer;
}

void cutFromStacks(std::vector<RootRange> &Roots, AddressRange Dead) {
  std::vector<RootRange> Left;
  for (const RootRange &Root : Roots) {
    if (Root.Kind != RootKind::Stack || Dead.Start >= Dead.End ||
        Dead.End <= Root.Start || Dead.Start >= Root.End) {
      Left.push_back(Root);
      continue;
    }
    if (Root.Start < Dead.Start)
      Left.emplace_back(Root).End = Dead.Start;
    if (Dead.End < Root.End)
      Left.emplace_back(Root).Start = Dead.End;
  }
  Roots = std::move(Left);
}

void forgetDeadWords(Capture &From, const StoppedThread &Asker,
                     const desk::DeadStack &Dead) {
  constexpr uint64_t RedZoneBytes = 128;
  for (const desk::Addresses &Range : Dead.Ranges)
    cutFromStacks(
        From.Roots,
        {std::max(Range.Start, Asker.StackPointer - RedZoneBytes), Range.End});
  // Those that are the program's are saved in the live frames.
  for (const uint64_t Word : Asker.Registers)
    if (const auto Found = std::ranges::find(From.Registers, Word);
        Found != From.Registers.end())
      From.Registers.erase(Found);
}

} // namespace

Capture captureRunning(uint32_t Pid, const std::string &ProfilePath) {
  return captureProcess(stopProcess(Pid, {findTransferCode}), ProfilePath);
}

Capture captureAsker(const ScanRequest &Request) {
  const auto EndWait = [&] {
    Request.Answer(std::uncaught_exceptions() != 0 ? EIO : 0);
  };
  std::unique_ptr<Target> Stopped = stopProcess(
      Request.Process, {findTransferCode, EndWait, Request.ThreadPointer});
  const std::vector<StoppedThread> &Threads = Stopped->threads();
  const auto Found = std::ranges::find_if(Threads, [&](const StoppedThread &T) {
    return Request.Dead.Ranges[0].End - T.StackPointer < MaxWaitingBytes &&
           (T.ThreadPointer == 0 || T.ThreadPointer == Request.ThreadPointer);
  });
  std::optional<StoppedThread> Asker;
  if (Found != Threads.end())
    Asker = *Found;
  else if (Stopped->Doubts.empty())
    throw Failure("its threads' registers are not the program's, as under "
                  "valgrind or qemu; run it without the emulator");

  Capture Taken = captureProcess(std::move(Stopped));
  if (Taken.Snapshot.Run.StartUnixMicros != Request.StartUnixMicros)
    throw Failure("it has a second MemProf runtime, beside the static one that "
                  "it is linked with; pass --no-preload");
  if (Asker)
    forgetDeadWords(Taken, *Asker, Request.Dead);
  return Taken;
}

} // namespace mprof
