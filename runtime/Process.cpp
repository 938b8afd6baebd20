//===- Process.cpp - Start-up, fork and exit ------------------------------===//

#include "Process.h"

#include "Clock.h"
#include "Contexts.h"
#include "Lock.h"
#include "NextAllocator.h"
#include "Peak.h"
#include "ProcessInfo.h"
#include "Run.h"
#include "Sampler.h"
#include "Scopes.h"
#include "Stats.h"
#include "Timeline.h"
#include "TypedReport.h"
#include "Visibility.h"
#include "Warnings.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

namespace mprof::rt {

/// With no `Library`, unlike `atexit`, so that no destructor runs it early.
[[gnu::visibility("default")]] int
atExit(void (*Handler)(void *), void *Argument,
       void *Library) __asm__("__cxa_atexit");

namespace {

enum Phase : uint32_t { NotStarted, Counting, Failed };

/// What a forked child must find zeroed.
struct Uninherited {
  uint32_t State; ///< A Phase.
  Lock Runtime;
  pid_t Pid;
};

/// With more, a pass over all threads at each one's start would add up.
constexpr uint32_t MaxThreadsFlushedAtStart = 256;

Uninherited *Self;
bool Booted;
Options Given;
pthread_key_t ThreadExitKey;
bool HasThreadExitKey;

/// What a forked child does not do again. There is one thread.
void boot() {
  Booted = true;
  findNextAllocator();
  noteStderr();
  Self = static_cast<Uninherited *>(mapUninheritedPages(sizeof(Uninherited)));
  if (!Self) {
    warnOfNoMemory();
    stopSampling();
    return;
  }
  RuntimeLock::moveTo(Self->Runtime);
  Given = readOptions();
  joinRun(Given);
}

bool startCounting() {
  forgetThreadStates();
  forgetBuckets();
  forgetOtherThreadsScopes();
  resetPeak();
  resetTimeline();
  const bool IsFirstProcess = profileGeneration() == 0;
  if (!startContexts() || !Blocks.start(Next.IsGlibc) || !openProfile()) {
    warnOfNoMemory();
    stopSampling();
    return false;
  }
  if (IsFirstProcess)
    chooseRate(Given.SampleBytes);
  format::Header &Header = profileHeader();
  Header.Flags = Next.IsGlibc ? uint32_t{format::GlibcHeap} : 0;
  if (isSamplingStopped())
    Header.Flags |= format::Blind;
  Header.SampleBytes = chosenRate();
  Header.Command = publish(commandLine());
  Header.StartUnixMicros = restartClock();
  return true;
}

void flushAtThreadExit(void *) {
  if (Local.State->Id)
    flushLiveBytes(*Local.State);
}

void afterForkInChild() {
  // Old kernels and emulators ignore MADV_WIPEONFORK.
  if (Self->State != NotStarted)
    wipeUninheritedPages();
  // The first allocation then starts the child, sampled or not.
  Local.SampleBytes = UnknownRate;
}

/// A handler that calls `exit` may have interrupted the allocator.
bool mayBeInSignalHandler() {
  sigset_t Blocked;
  sigemptyset(&Blocked);
  pthread_sigmask(SIG_BLOCK, nullptr, &Blocked);
  return !sigisemptyset(&Blocked);
}

void finish(void *) {
  if (!Self || Self->State != Counting || Self->Pid != getpid())
    return;
  const bool InterruptsRuntime = isBusy();
  const BusyScope Running;
  format::Header &Header = profileHeader();
  Header.LatestMicros = nowMicros();
  Header.System = systemStats(!mayBeInSignalHandler());
  Header.Flags |= format::Finished;
  if (InterruptsRuntime)
    return;
  if (Given.Report)
    writeTypedReportTo(Given.Report);
  const RuntimeLock Locked;
  trimProfile();
  if (profilePath() && isatty(STDERR_FILENO))
    say("wrote ", profilePath());
}

/// Does what could deadlock or recurse inside `malloc`.
[[gnu::constructor(101)]] void construct() {
  const BusyScope Running;
  if (!startProcess())
    return;
  if (!checkVisibility())
    return giveUpRecording();
  shareRun();
  pthread_atfork(nullptr, nullptr, afterForkInChild);
  HasThreadExitKey = pthread_key_create(&ThreadExitKey, flushAtThreadExit) == 0;
}

/// A handler that is registered now runs after every library's destructors.
[[gnu::destructor(101)]] void destruct() {
  const bool IsDeferred = [] {
    const BusyScope Running;
    // A runtime that sees nothing may be part of a library that is unloading.
    return !isSamplingStopped() && atExit(finish, nullptr, nullptr) == 0;
  }();
  if (!IsDeferred)
    finish(nullptr);
}

} // namespace

bool startProcess() {
  if (!Booted)
    boot();
  if (!Self)
    return false;
  if (loadAcquire(Self->State) == NotStarted) {
    const RuntimeLock Locked;
    if (Self->State == NotStarted) {
      Self->Pid = getpid();
      storeRelease(Self->State, startCounting() ? Counting : Failed);
    }
  }
  return Self->State == Counting;
}

void giveUpRecording() {
  const bool HasProfile = startProcess();
  const RuntimeLock Locked;
  stopSampling();
  if (HasProfile)
    profileHeader().Flags |= format::Blind;
}

ThreadState *startThread() {
  if (!startProcess())
    return nullptr;
  ThreadState *T = attachThread();
  if (!T) {
    warnOfNoMemory();
    return nullptr;
  }
  reseedThread();
  // So that the peak stays exact when threads take turns.
  if (T->Id <= MaxThreadsFlushedAtStart)
    flushAllLiveBytes();
  if (HasThreadExitKey)
    pthread_setspecific(ThreadExitKey, T);
  return T;
}

} // namespace mprof::rt
