//===- Scans.cpp - When the process asks for a scan -----------------------===//

#include "recorder/Scans.h"

#include "counting/Peak.h"
#include "counting/Threads.h"
#include "recorder/Process.h"
#include "support/Signals.h"
#include "support/SystemCall.h"
#include "support/Text.h"
#include "system/ScanDesk.h"

#include <algorithm>

namespace mprof::rt {
namespace {

using desk::Moment;

constexpr int64_t NoMark = INT64_MAX;

/// A process may be killed before it frees anything, so a heap that only grows
/// is scanned too: at this size, and then each time that it has doubled.
constexpr int64_t FirstGrowthMark = 1 << 20;

/// The live bytes at which the next scan of each kind is due.
struct {
  int64_t Size, PeakAtFree, PeakInGrowth;
} Marks;

int64_t peakMarkFor(Moment At) {
  return loadRelaxed(At == Moment::Peak ? Marks.PeakAtFree
                                        : Marks.PeakInGrowth);
}

int64_t sizeAfter(int64_t Bytes) {
  if (const desk::Desk *Desk = openDesk())
    for (const uint64_t Size : Desk->Sizes)
      if (static_cast<int64_t>(Size) > Bytes)
        return static_cast<int64_t>(Size);
  return NoMark;
}

void raiseMark(int64_t &Mark, int64_t To) {
  for (int64_t Seen = loadRelaxed(Mark);
       Seen < To && !compareAndSwap(Mark, Seen, To);) {
  }
}

bool hasRecordedRebuiltCode() {
  const uint64_t Used = loadAcquire(profileHeader().UsedBytes);
  for (uint64_t At = sizeof(format::Header); At < Used;) {
    const auto &Head = *reinterpret_cast<format::Record *>(profileAt(At));
    if (Head.Bytes == 0 ||
        (Head.Kind == format::Kind::Location &&
         reinterpret_cast<const format::Location &>(Head).File))
      return true;
    At += Head.Bytes;
  }
  return false;
}

bool mayAsk() {
  return openDesk() && !isBusy() && hasOwnProfile() && profilePath();
}

int ask(desk::Request &Asked) {
  const format::Header &Header = profileHeader();
  Asked.IsRebuilt = hasRecordedRebuiltCode();
  Asked.Pid = Header.Pid;
  Asked.PidNamespace = Header.PidNamespace;
  Asked.StartUnixMicros = Header.StartUnixMicros;
  Asked.ThreadPointer = reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
  return waitForScan(Asked);
}

void ask(Moment At, const desk::DeadStack &Dead, int64_t Live = 0,
         int64_t Size = 0) {
  desk::Request Asked = {};
  Asked.At = At;
  Asked.Dead = Dead;
  Asked.SizeBytes = Size;
  Asked.LiveBytes = Live;
  ask(Asked);
}

/// A mark rises only after its scan, so that other threads wait for that too
/// before they free. They may allocate meanwhile, and pass the next one.
void scanPastMarks(const desk::DeadStack &Dead, Moment At) {
  while (loadRelaxed(HasScanMarks) && mayAsk()) {
    const int64_t Size = loadRelaxed(Marks.Size), Peak = peakMarkFor(At);
    const auto Live = static_cast<int64_t>(HeapLevel.read().LiveBytes);
    if (Live >= Size) {
      ask(Moment::Size, Dead, Live, Size);
      raiseMark(Marks.Size, sizeAfter(Size));
      HeapLevel.flushPromptlyAt(loadRelaxed(Marks.Size));
      if (Local.State && Local.State->Id)
        HeapLevel.flush(Local.State->InHeap);
    } else if (Live >= Peak) {
      ask(At, Dead, Live);
      raiseMark(Marks.PeakInGrowth, 2 * Live);
      // A block that was just made has yet to be filled and given an owner.
      if (At == Moment::Peak)
        raiseMark(Marks.PeakAtFree, Live + Live / 10 + 1);
    } else {
      return;
    }
  }
}

[[gnu::noinline]] void scanIfPastMarks(const LiveFrames &Live, Moment At) {
  if (!hasStarted())
    return;
  if (HeapLevel.roughLiveBytes(Local.State ? &Local.State->InHeap : nullptr) <
      std::min(loadRelaxed(Marks.Size), peakMarkFor(At)))
    return;
  scanPastMarks(Live.dead(), At);
  if (!openDesk() || !profilePath())
    storeRelaxed(HasScanMarks, false);
}

} // namespace

void startScanMarks() {
  const desk::Desk *Desk = openDesk();
  const bool WantsPeak = Desk && Desk->WantsPeak;
  Marks = {sizeAfter(0), WantsPeak ? 1 : NoMark,
           WantsPeak ? FirstGrowthMark : NoMark};
  HeapLevel.flushPromptlyAt(Marks.Size);
  storeRelaxed(HasScanMarks, WantsPeak || Marks.Size != NoMark);
}

const void *checkScanMarks(const void *Block, Moment At) {
  const void *const volatile Kept = Block;
  const LiveFrames Live;
  scanIfPastMarks(Live, At);
  return Kept;
}

void scanBeforeExec(const LiveFrames &Live) {
  scanPastMarks(Live.dead(), Moment::Peak);
}

void scanAtEnd(const LiveFrames &Live, const void *ExitHandler) {
  if (!mayAsk())
    return;
  const desk::DeadStack Dead =
      ExitHandler ? Live.deadInExit(ExitHandler) : Live.dead();
  const SignalsHeld Quiet(SignalsThatMayJump);
  scanPastMarks(Dead, Moment::Peak);
  if (const desk::Desk *Desk = openDesk(); Desk && Desk->WantsExit)
    ask(Moment::Exit, Dead);
  // Unscanned, the process would have been gone before they came.
  Quiet.dropPending(SignalsThatMayJump);
}

int scanNow(const char *Name, const LiveFrames &Live) {
  desk::Request Asked = {};
  if (!Name || !*Name)
    return EINVAL;
  if ((Text(Asked.Name) << Name).overflowed())
    return ENAMETOOLONG;
  if (isBusy())
    return EBUSY;
  if (const BusyScope Running; !startProcess())
    return ENOMEM;
  if (!mayAsk())
    return ENOTCONN;
  Asked.At = Moment::Call;
  Asked.Dead = Live.dead();
  return ask(Asked);
}

} // namespace mprof::rt
