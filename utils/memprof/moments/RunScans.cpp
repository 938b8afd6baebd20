//===- RunScans.cpp - The scans of one `memprof run` ----------------------===//

#include "moments/RunScans.h"

#include "file/Reader.h"
#include "model/Scans.h"
#include "model/Translation.h"
#include "moments/Filing.h"
#include "moments/LiveCapture.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "text/Units.h"

#include "memprof/options.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <ranges>
#include <sys/prctl.h>
#include <unistd.h>

namespace mprof {
namespace {

/// Processes that were not rebuilt are mostly the shells and tools around the
/// program. Beside the first process, a few are scanned in case they are all.
constexpr uint64_t MaxPlainProcesses = 16, MaxPlainBytes = 64 << 20;

/// Beside the newest, this much may wait to be replaced by a higher peak.
constexpr uint64_t MaxHeldBytes = 128 << 20;
constexpr size_t MaxHeldPeaks = 32;

/// Whether Yama lets us trace only our descendants, which an orphan would cease
/// to be.
bool tracesOnlyDescendants() {
  int Scope = 0;
  std::ifstream("/proc/sys/kernel/yama/ptrace_scope") >> Scope;
  return Scope == 1;
}

/// A thread that has no other way to end the main thread's sleep.
std::function<void()> wakerOfThisThread() {
  return [Sleeper = pthread_self()] { pthread_kill(Sleeper, SIGCHLD); };
}

bool isOfPeak(const desk::Request &Request) {
  return Request.At == desk::Moment::Peak || Request.At == desk::Moment::Growth;
}

ProcessKey keyOf(const format::Header &Header) {
  return {Header.StartUnixMicros, Header.RunId, Header.Pid};
}

} // namespace

RunScans::RunScans(ScanPlan Given, uint64_t RunId)
    : Plan(std::move(Given)), RunId(RunId) {
  try {
    setenv(option::Scan.Variable, Desk.emplace(Plan, RunId).address().c_str(),
           /*overwrite=*/1);
  } catch (const Failure &Problem) {
    WhyNoDesk = Problem.what();
    return;
  }
  if (tracesOnlyDescendants())
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/// Only now: they must not be there at the fork, and must hold signals back.
void RunScans::startThreads() {
  try {
    Analysis.emplace(wakerOfThisThread());
    Desk->listen(wakerOfThisThread());
  } catch (const std::system_error &Error) {
    WhyNoDesk =
        Failure("memprof cannot start a thread", Error.code().value()).what();
    Desk.reset();
  }
}

void RunScans::serve() {
  if (Desk && !Analysis)
    startThreads();
  // One at a time, so that signals are passed on in between.
  if (Desk && !Analysis->isBehind() &&
      Desk->serveNext([&](const ScanRequest &R) { answer(R); }))
    raise(SIGCHLD);
}

void RunScans::close() {
  Desk.reset();
  while (!HeldPeaks.empty())
    analyseOldestPeak();
  Analysis.reset();
}

bool RunScans::admit(const ScanRequest &Request, Process &Asker) {
  HasRebuiltProcess |= Request.IsRebuilt != 0;
  if (Request.IsRebuilt || Request.At == desk::Moment::Call)
    return true;
  if (!HasRebuiltProcess && !Asker.WasAdmitted) {
    const std::optional<ProcessEntry> Entry = findProcess(Request.Process);
    Asker.WasAdmitted =
        (Entry && static_cast<pid_t>(Entry->Parent) == getpid()) ||
        (PlainProcesses++ < MaxPlainProcesses && PlainBytes < MaxPlainBytes);
  }
  const bool IsAdmitted = Asker.WasAdmitted && !HasRebuiltProcess;
  Asker.WasPassedOver |= !IsAdmitted;
  return IsAdmitted;
}

/// None if another of its threads has asked for this scan already.
std::optional<std::string> RunScans::nameOfNew(const ScanRequest &Request,
                                               Process &Asker) {
  if (isOfPeak(Request)) {
    // With the runtime's tenth, this keeps a scan above 90% of the peak.
    const uint64_t Known = Asker.PeakBytes + Asker.PeakBytes / 200;
    if (Request.LiveBytes <= Known && (Request.At == desk::Moment::Growth ||
                                       Asker.PeakMoment == desk::Moment::Peak))
      return std::nullopt;
    return PeakScanName;
  }
  if (Request.At != desk::Moment::Size)
    return Request.At == desk::Moment::Exit ? ExitScanName : Request.Name;
  const auto Size = Plan.Sizes.find(Request.SizeBytes);
  if (Size == Plan.Sizes.end() || !Asker.SizesPassed.insert(Size->first).second)
    return std::nullopt;
  SizesPassed.insert(Size->first);
  return Size->second;
}

void RunScans::answer(const ScanRequest &Request) {
  const ProcessKey Key = {Request.StartUnixMicros, RunId, Request.Pid};
  Process &Asker = Processes[Key];
  Asker.Id = Request.Process;
  Asker.HasCalled |= Request.At == desk::Moment::Call;
  Asker.NeedsProfile = Request.IsRebuilt != 0;
  const std::optional<std::string> Name = nameOfNew(Request, Asker);
  if (!Name || !admit(Request, Asker))
    return;
  // Two copies of a large heap might not fit.
  const bool LostLastPeak =
      isOfPeak(Request) && std::erase_if(HeldPeaks, [&](const HeldPeak &Held) {
                             return Held.Of == &Asker &&
                                    bytesHeldBy(Held.Taken) > MaxHeldBytes;
                           }) != 0;

  std::string Reason;
  try {
    Capture Taken = captureAsker(Request);
    if (!Request.IsRebuilt)
      PlainBytes += bytesHeldBy(Taken);
    if (isOfPeak(Request)) {
      Asker.PeakMoment = Request.At;
      Asker.PeakBytes = Taken.Snapshot.totals().live().Bytes;
      holdPeak(Asker, std::move(Taken));
    } else {
      Analysis->add(std::move(Taken), *Name,
                    [this, &Asker](const Profile &P) { keep(Asker, P); });
    }
    return;
  } catch (const std::bad_alloc &) {
    Reason = "memprof ran out of memory for a copy of the heap; give it more";
  } catch (const std::exception &Problem) {
    Reason = Problem.what();
  }
  Request.Answer(EIO);
  Profile Failed =
      failedScan(Key, *Name, unixMicros() - Key.StartUnixMicros, Reason);
  if (!isOfPeak(Request)) {
    keep(Asker, Failed);
  } else if (Asker.PeakBytes == 0 || LostLastPeak) {
    const std::scoped_lock Lock(Results);
    Asker.Peak = std::move(Failed);
    Asker.PeakBytes = 0;
  }
}

void RunScans::holdPeak(Process &Of, Capture Taken) {
  std::erase_if(HeldPeaks,
                [&](const HeldPeak &Held) { return Held.Of == &Of; });
  uint64_t Bytes = 0;
  for (const HeldPeak &Held : HeldPeaks)
    Bytes += bytesHeldBy(Held.Taken);
  while (Bytes > MaxHeldBytes || HeldPeaks.size() >= MaxHeldPeaks) {
    Bytes -= bytesHeldBy(HeldPeaks.front().Taken);
    analyseOldestPeak();
  }
  HeldPeaks.push_back({&Of, std::move(Taken)});
}

void RunScans::analyseOldestPeak() {
  HeldPeak &Oldest = HeldPeaks.front();
  Analysis->add(std::move(Oldest.Taken), PeakScanName,
                [this, Of = Oldest.Of](Profile P) {
                  const std::scoped_lock Lock(Results);
                  Of->Peak = std::move(P);
                });
  HeldPeaks.pop_front();
}

void RunScans::keep(Process &Of, const Profile &Scanned) {
  const std::scoped_lock Lock(Results);
  const Translation Translate(Scanned, Of.Scans);
  for (const Scan &S : Scanned.Scans)
    Of.Scans.addScan(Translate(S));
}

/// Empty where no scan at exit is to be expected.
std::string RunScans::whyMissing(const Process &Of, const RunInfo &Run,
                                 const ChildOutcome &First) const {
  if (!WhyNoDesk.empty())
    return WhyNoDesk;
  if (Of.WasPassedOver)
    return "only the first few processes that were not rebuilt are scanned; "
           "build it with memprof-cc or memprof-c++, or run it by itself";
  if (First.Signal != 0 && static_cast<int>(Run.Pid) == First.Pid)
    return "the process was killed by signal " + std::to_string(First.Signal) +
           "; let it exit, or use --scan peak, --scan SIZE or `memprof scan`";
  if (!Run.Finished)
    return "";
  return "the process did not reach `memprof run`; keep MEMPROF_SCAN in its "
         "environment, start `memprof run` inside what changes the user or the "
         "container, or pass --wait if it outlives the program";
}

void RunScans::addScans(const std::string &Path, const ChildOutcome &First) {
  std::optional<OpenProfile> Own = openProfile(Path);
  if (!Own)
    return;
  const ProcessKey Key = keyOf(Own->Header);
  Process &Of = Processes[Key];
  Of.NeedsProfile = false;
  if (!Of.hasScans() && !Plan.AtExit && !Plan.AtPeak)
    return;
  const bool GoesOn = isStillWritten(*Own, Of.Id);
  const Profile Recorded = readProfile(*Own->File);

  if (Of.Peak) {
    const uint64_t Highest = Recorded.totals().AtPeak.Bytes;
    if (Of.PeakBytes != 0 && Of.PeakBytes < Highest - Highest / 10)
      Of.Peak->Scans.back().Warnings.push_back(
          "this is the heap at " + formatBytes(Of.PeakBytes) +
          ", but its peak was " + formatBytes(Highest) + "; pass --scan " +
          std::to_string(Highest - Highest / 20) + " to come closer");
    keep(Of, *Of.Peak);
  }
  const auto Expect = [&](const char *Name) {
    if (GoesOn ||
        std::ranges::count(Of.Scans.profile().Scans, Name, &Scan::Name) != 0)
      return;
    if (const std::string Reason = whyMissing(Of, Recorded.Run, First);
        !Reason.empty())
      keep(Of, failedScan(Key, Name, Recorded.Run.DurationMicros, Reason));
  };
  if (Plan.AtPeak && !Recorded.Records.empty())
    Expect(PeakScanName);
  if (Plan.AtExit)
    Expect(ExitScanName);

  Profile Scanned = Of.Scans.finish();
  Processes.erase(Key);
  if (Scanned.Scans.empty())
    return;
  std::ranges::stable_sort(Scanned.Scans, {}, &Scan::Micros);
  if (GoesOn)
    printNote("process " + std::to_string(Key.Pid) +
              " still runs, so its scans are in " +
              writeBeside(*Own, withScans(Recorded, Scanned)));
  else
    replaceProfile(*Own, withScans(Recorded, Scanned));
}

void RunScans::addTo(const std::string &Path, const ChildOutcome &First) {
  try {
    addScans(Path, First);
  } catch (const Failure &Problem) {
    printNote(Problem.what());
  }
}

bool RunScans::hasCalled(const format::Header &Of) const {
  const auto Found = Processes.find(keyOf(Of));
  return Found != Processes.end() && Found->second.HasCalled;
}

void RunScans::noteLeftovers() const {
  if (const auto Count = std::ranges::count_if(
          Processes | std::views::values,
          [](const Process &Of) { return Of.NeedsProfile && Of.hasScans(); }))
    printNote("dropped the scans in " + formatCount(Count, "profile") +
              " that the run moved or removed; pass -o with a path that the "
              "program leaves alone");
  for (const auto &[Bytes, Name] : Plan.Sizes)
    if (!SizesPassed.contains(Bytes))
      printNote("there is no scan at " + Name + ": " +
                (WhyNoDesk.empty() ? "no process said that its heap passed that"
                                   : WhyNoDesk));
}

} // namespace mprof
