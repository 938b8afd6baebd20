//===- Progress.h - One line that shows that work goes on -------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TEXT_PROGRESS_H
#define MEMPROF_TOOL_TEXT_PROGRESS_H

#include <chrono>
#include <string>

namespace mprof {

/// Appears on standard error if that is a terminal and the work takes a while.
/// The line is wiped at the end. Only the main thread shows one.
class Progress {
public:
  Progress();
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  /// Whether `show` should be called now.
  bool isDue() const { return IsVisible && Clock::now() >= Next; }
  void show(const std::string &Text);

private:
  using Clock = std::chrono::steady_clock;

  bool IsVisible, WasShown = false;
  Clock::time_point Next;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_PROGRESS_H
