//===- ScannedChild.h - A process for a test to stop ------------*- C++ -*-===//

#ifndef MEMPROF_TEST_UNIT_SCANNEDCHILD_H
#define MEMPROF_TEST_UNIT_SCANNEDCHILD_H

#include "process/ProcessTable.h"
#include "target/Ranges.h"
#include "text/Failure.h"

#include <csignal>
#include <functional>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace mprof::test {

/// Runs a function in a forked child, and exits with its result.
class ScannedChild {
public:
  explicit ScannedChild(const std::function<int(ScannedChild &)> &Body) {
    if (pipe(Up) != 0 || pipe(Down) != 0 || (Pid = fork()) < 0)
      std::abort();
    if (Pid != 0) {
      close(Up[1]);
      return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // For Yama, as some tests stop it from a sibling.
    prctl(PR_SET_PTRACER, getppid());
    _exit(Body(*this));
  }
  ScannedChild(const ScannedChild &) = delete;
  ScannedChild &operator=(const ScannedChild &) = delete;
  ~ScannedChild() {
    if (Pid != 0) {
      kill(Pid, SIGKILL);
      wait();
    }
    for (const int End : {Up[0], Down[0], Down[1]})
      close(End);
  }

  /// These two are for either side.
  bool tell() const { return write(Pid == 0 ? Up[1] : Down[1], "", 1) == 1; }
  bool hear() const {
    char Byte = 0;
    return read(Pid == 0 ? Down[0] : Up[0], &Byte, 1) == 1;
  }

  /// Its status, as waitpid gives it.
  int wait() {
    int Status = -1;
    waitpid(std::exchange(Pid, 0), &Status, 0);
    return Status;
  }
  int finish() { return tell() ? wait() : -1; }

  pid_t Pid = 0;

private:
  int Up[2], Down[2];
};

inline int idleChild(ScannedChild &Parent) {
  return !(Parent.tell() && Parent.hear());
}

inline bool eventually(const std::function<bool()> &Holds) {
  for (int Try = 0; Try < 30'000; ++Try) {
    if (Holds())
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

/// Waits until each thread's state starts with that letter.
inline bool allThreadsBecome(uint32_t Pid, char State) {
  return eventually([=] {
    return std::ranges::all_of(listThreads(Pid), [=](uint32_t Id) {
      return statusOf(Id, "State").starts_with(State);
    });
  });
}

/// The message of the Failure that it throws, or nothing.
inline std::string failureOf(const std::function<void()> &Act) {
  try {
    Act();
  } catch (const Failure &Problem) {
    return Problem.what();
  }
  return "";
}

inline std::optional<uint64_t> wordIn(const MemoryImage &Image, uint64_t At) {
  const auto Around = overlapping(Image.Pieces, {At, At + 8});
  if (Around.empty())
    return std::nullopt;
  return *reinterpret_cast<const uint64_t *>(Around[0].Bytes +
                                             (At - Around[0].Start));
}

} // namespace mprof::test

#define EXPECT_CONTAINS(Text, Part)                                            \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, Part, Text)

#endif // MEMPROF_TEST_UNIT_SCANNEDCHILD_H
