//===- Process.cpp - Starting a process, a forked child and a thread ------===//

#include "recorder/Process.h"

#include "counting/Peak.h"
#include "counting/Sampler.h"
#include "counting/Timeline.h"
#include "recorder/Scopes.h"
#include "stack/Contexts.h"
#include "support/Lock.h"
#include "support/Warnings.h"
#include "system/Clock.h"
#include "system/NextAllocator.h"
#include "system/ProcessInfo.h"
#include "system/Run.h"

#include <pthread.h>
#include <unistd.h>

namespace mprof::rt {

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

[[gnu::used]] const char *const KeepsLifetime = &LifetimeAnchor;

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

void followForksAndThreads() {
  pthread_atfork(nullptr, nullptr, afterForkInChild);
  HasThreadExitKey = pthread_key_create(&ThreadExitKey, flushAtThreadExit) == 0;
}

bool hasOwnProfile() {
  return Self && Self->State == Counting && Self->Pid == getpid();
}

const Options &givenOptions() { return Given; }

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
