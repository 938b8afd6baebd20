//===- Analyst.h - Scans captures while the program runs on -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_MOMENTS_ANALYST_H
#define MEMPROF_TOOL_MOMENTS_ANALYST_H

#include "capture/Capture.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace mprof {

/// Roughly what it takes of our memory.
uint64_t bytesHeldBy(const Capture &Taken);

/// A profile with nothing but a scan that has no verdict, and says why.
Profile failedScan(const ProcessKey &Of, std::string Name, uint64_t Micros,
                   std::string_view Reason);

class Analyst {
public:
  /// Gets a profile with one scan, on the analyst's thread.
  using Receiver = std::function<void(Profile)>;

  /// Starts a thread, which calls `Wake` after each scan.
  explicit Analyst(std::function<void()> Wake);
  Analyst(const Analyst &) = delete;
  Analyst &operator=(const Analyst &) = delete;
  /// Finishes the scans first, and shows how that goes.
  ~Analyst();

  /// Scans are made in this order.
  void add(Capture Taken, std::string Name, Receiver Receive);

  /// Whether so much is left to do that no more should be captured for now.
  bool isBehind();

private:
  struct Job {
    Capture Taken;
    std::string Name;
    Receiver Receive;
  };

  void work(const std::function<void()> &Wake);

  std::mutex Guard;
  std::condition_variable Changed;
  std::deque<Job> Jobs;
  uint64_t UnfinishedBytes = 0, UnfinishedCount = 0;
  bool IsClosing = false;
  std::thread Worker;
};

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_ANALYST_H
