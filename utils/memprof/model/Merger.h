//===- Merger.h - Sums profiles ---------------------------------*- C++ -*-===//
//
// Processes peak at different times, so the sum's peak is the sum of theirs:
// the most that they could have held together. It has no timeline. Scans stay
// apart, each with its process.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_MODEL_MERGER_H
#define MEMPROF_TOOL_MODEL_MERGER_H

#include "model/ProfileBuilder.h"

namespace mprof {

class Merger {
public:
  /// Keeping them apart takes a record for each process that shares a key.
  explicit Merger(bool KeepsProcesses = false)
      : KeepsProcesses(KeepsProcesses) {}

  void add(const Profile &P);
  Profile finish();

private:
  void addRun(const RunInfo &Next);

  const bool KeepsProcesses;
  std::vector<RunInfo> Processes;
  ProfileBuilder Sum;
  std::vector<ScannedProcess> UnscannedTools;
  std::vector<std::string> Commands;
};

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_MERGER_H
