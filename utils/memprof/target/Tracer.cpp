//===- Tracer.cpp - Holds all threads of a process still ------------------===//
//
// Stops are polled for and never waited for. A wait would race with the
// caller's own, could take the process's exit status, and has no time limit.
//
//===----------------------------------------------------------------------===//

#include "target/Tracer.h"

#include "process/ProcessTable.h"
#include "target/Refusal.h"
#include "target/Registers.h"
#include "target/Transfers.h"
#include "target/Waits.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>
#include <map>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

namespace mprof {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds TimeToStop = 3s;

bool isInKernelSleep(uint32_t Thread) {
  return statusOf(Thread, "State").starts_with('D');
}

/// The threads that the calling thread traces.
class Seizure {
public:
  explicit Seizure(uint32_t Pid) : Pid(Pid) {}
  Seizure(const Seizure &) = delete;
  Seizure &operator=(const Seizure &) = delete;
  ~Seizure();

  std::vector<StoppedThread> stopAll();

private:
  using Clock = std::chrono::steady_clock;
  enum class State : uint8_t { Running, Stopped, Ended };

  State advance(uint32_t Id);
  State seize(uint32_t Id);
  bool takeStop(uint32_t Id);
  void release(uint32_t Id, Clock::time_point Deadline);
  StoppedThread readThread(uint32_t Id) const;
  [[noreturn]] void giveUpOn(uint32_t Id) const;

  uint32_t Pid;
  std::map<uint32_t, WaitRestarter> Seized;
  std::map<uint32_t, unsigned> Refusals;
};

// While the main thread is traced, signals that the process ignores are sent
// all the same, and may wake another. So it is seized last, and freed first.
Seizure::~Seizure() {
  const Clock::time_point Deadline = Clock::now() + 1s;
  if (Seized.contains(Pid))
    release(Pid, Deadline);
  for (const auto &[Id, Restarter] : Seized)
    if (Id != Pid)
      release(Id, Deadline);
}

/// After a failure, it may be on its way from an interrupted wait to its stop.
void Seizure::release(uint32_t Id, Clock::time_point Deadline) {
  while (!takeStop(Id)) {
    if (hasEnded(Id) || isInKernelSleep(Id) || Clock::now() > Deadline)
      return;
    std::this_thread::sleep_for(100us);
  }
  ptrace(PTRACE_DETACH, Id, nullptr, nullptr);
}

/// Whether the thread has stopped for good.
bool Seizure::takeStop(uint32_t Id) {
  siginfo_t Why = {};
  if (ptrace(PTRACE_GETSIGINFO, Id, nullptr, &Why) != 0)
    return false;
  const WaitRestarter &Wait = Seized.try_emplace(Id, Id).first->second;
  const bool IsSignal = Why.si_code >> 8 != PTRACE_EVENT_STOP;
  // A wait that job control has interrupted would have failed without us.
  if (IsSignal ? Why.si_signo != SIGSTOP : Why.si_signo == SIGTRAP)
    Wait.restart();
  if (!IsSignal)
    return true;
  // A signal that is held back could be lost with the tool. The thread takes it
  // now, and stops before the handler's first instruction.
  ptrace(PTRACE_INTERRUPT, Id, nullptr, nullptr);
  ptrace(PTRACE_CONT, Id, nullptr, long{Why.si_signo});
  return false;
}

Seizure::State Seizure::seize(uint32_t Id) {
  if (ptrace(PTRACE_SEIZE, Id, nullptr, nullptr) == 0) {
    Refusals.erase(Id);
    Seized.insert_or_assign(Id, WaitRestarter(Id));
    ptrace(PTRACE_INTERRUPT, Id, nullptr, nullptr);
    takeStop(Id);
    return State::Running;
  }
  const int Errno = errno;
  if (hasEnded(Id))
    return State::Ended;
  // An exec may just have moved another thread to this id.
  if (++Refusals[Id] < 3)
    return State::Running;
  throw Refusal(Pid, Id, Errno);
}

/// Asks the kernel each time, since an exec gives a thread another's id.
Seizure::State Seizure::advance(uint32_t Id) {
  if (takeStop(Id))
    return State::Stopped;
  if (ptrace(PTRACE_INTERRUPT, Id, nullptr, nullptr) != 0)
    return seize(Id);
  return hasEnded(Id) ? State::Ended : State::Running;
}

StoppedThread Seizure::readThread(uint32_t Id) const {
  StoppedThread Thread;
  Thread.Id = Id;
  for (const uint32_t Type : registerSetsOf(ThisProcessor)) {
    alignas(16) char Bytes[16 << 10];
    iovec Set = {Bytes, sizeof Bytes};
    if (ptrace(PTRACE_GETREGSET, Id, long{Type}, &Set) == 0) {
      if (!addRegisterSet(Thread, ThisProcessor, Type, {Bytes, Set.iov_len}))
        throw Failure(nameProcess(Pid), "it is no 64-bit program");
    } else if (errno == ESRCH) {
      throw Failure(nameProcess(Pid), "it has ended");
    }
  }
  return Thread;
}

void Seizure::giveUpOn(uint32_t Id) const {
  throw Failure("cannot stop " + nameProcess(Pid),
                "thread " + std::to_string(Id) + " did not stop within " +
                    std::to_string(TimeToStop.count()) + " s" +
                    (isInKernelSleep(Id)
                         ? ", as it sleeps in the kernel: in vfork, on a "
                           "disk or a server, or frozen"
                         : "") +
                    "; try again later");
}

std::vector<StoppedThread> Seizure::stopAll() {
  // Many busy threads take long, so the time runs from the last one that
  // stopped.
  Clock::time_point Start = Clock::now();
  size_t MostStopped = 0;
  // Stopped threads start no others, so it is done once a list that was made
  // after all had stopped is complete and has nothing new.
  for (std::vector<uint32_t> Settled;;) {
    const std::vector<uint32_t> Ids = listThreads(Pid);
    std::vector<uint32_t> Stopped;
    uint32_t Running = 0;
    for (const uint32_t Id : llvm::reverse(Ids)) {
      const State Now = advance(Id);
      if (Now == State::Stopped)
        Stopped.push_back(Id);
      else if (Now == State::Running)
        Running = Id;
    }
    if (Ids.empty() ||
        (Running == 0 && Ids == Settled &&
         statusOf(Pid, "Threads") == std::to_string(Ids.size()))) {
      if (Stopped.empty())
        throw Failure(nameProcess(Pid), "it has ended");
      std::vector<StoppedThread> Threads;
      for (const uint32_t Id : llvm::reverse(Stopped))
        Threads.push_back(readThread(Id));
      return Threads;
    }
    Settled = Running == 0 ? Ids : std::vector<uint32_t>();
    if (Stopped.size() > MostStopped) {
      MostStopped = Stopped.size();
      Start = Clock::now();
    }
    const auto Waited = Clock::now() - Start;
    if (Waited > TimeToStop && (Running != 0 || Waited > 2 * TimeToStop))
      giveUpOn(Running != 0 ? Running : Pid);
    if (Running != 0)
      std::this_thread::sleep_for(Waited / 8);
  }
}

/// An exec waits until the threads that it killed are reaped, and PTRACE_SEIZE
/// waits for the exec. So this is for another thread than the tracer.
void reapEndedThreads(uint32_t Pid) {
  for (const uint32_t Id : listThreads(Pid))
    if (Id != Pid && hasEnded(Id))
      waitpid(static_cast<pid_t>(Id), nullptr, WNOHANG | __WALL);
}

/// Keeps Ctrl-C from coming between a thread's stop and its wait's restart.
class SignalsHeldBack {
public:
  SignalsHeldBack() {
    sigset_t All;
    sigfillset(&All);
    pthread_sigmask(SIG_BLOCK, &All, &Before);
  }
  SignalsHeldBack(const SignalsHeldBack &) = delete;
  SignalsHeldBack &operator=(const SignalsHeldBack &) = delete;
  ~SignalsHeldBack() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

} // namespace

void Tracer::hold(uint32_t Pid, std::promise<void> Stopped) {
  Seizure Held(Pid);
  try {
    Threads = Held.stopAll();
    for (const StoppedThread &Thread : Threads)
      if (hasCutTransfer(Thread.Id))
        InTransfers.push_back(Thread.Id);
  } catch (...) {
    return Stopped.set_exception(std::current_exception());
  }
  std::future<uint64_t> Found = TransferCode.get_future();
  const std::future<void> Released = Release.get_future();
  Stopped.set_value();
  if (const uint64_t Code = Found.get())
    for (const uint32_t Id : InTransfers)
      finishCutTransfer(Id, Code);
  Released.wait();
}

Tracer::Tracer(uint32_t Pid) {
  const SignalsHeldBack Quiet;
  std::promise<void> Stopped;
  std::future<void> Result = Stopped.get_future();
  try {
    Holder = std::jthread(&Tracer::hold, this, Pid, std::move(Stopped));
  } catch (const std::system_error &Error) {
    throw Failure("cannot start a thread to stop " + nameProcess(Pid),
                  Error.code().value());
  }
  while (Result.wait_for(100ms) != std::future_status::ready)
    reapEndedThreads(Pid);
  Result.get();
}

Tracer::~Tracer() {
  if (!HasTransferCode)
    TransferCode.set_value(0);
  Release.set_value();
}

void Tracer::finishCutTransfers(const std::function<uint64_t()> &FindCode) {
  TransferCode.set_value(InTransfers.empty() ? 0 : FindCode());
  HasTransferCode = true;
}

} // namespace mprof
