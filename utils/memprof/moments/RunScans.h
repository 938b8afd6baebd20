//===- RunScans.h - The scans of one `memprof run` --------------*- C++ -*-===//
//
//   request ─▶ capture ─▶ the process goes on ─▶ analysis ─▶ its profile
//   Clerk      LiveCapture                       Analyst     Filing, at the end
//
// A capture near the peak waits, since a later one is likely to replace it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_MOMENTS_RUNSCANS_H
#define MEMPROF_TOOL_MOMENTS_RUNSCANS_H

#include "model/ProfileBuilder.h"
#include "moments/Analyst.h"
#include "moments/Clerk.h"
#include "process/Child.h"

#include "memprof/profile_format.h"

#include <set>

namespace mprof {

/// Only the thread that waits for the program uses it.
class RunScans {
public:
  /// Sets MEMPROF_SCAN.
  RunScans(ScanPlan Plan, uint64_t RunId);

  /// Serves a request, if there is one. Call it with SIGCHLD blocked, and again
  /// when that comes.
  void serve();
  /// Takes no more requests, and finishes the scans.
  void close();

  /// Adds its process's scans to a profile, and accounts for those that are
  /// missing, or a note says why not. `First` is how the run's first process
  /// ended.
  void addTo(const std::string &Path, const ChildOutcome &First);
  /// Of scans that are in no profile, once all have been added.
  void noteLeftovers() const;
  /// Whether the process of that profile called `memprof_scan`.
  bool hasCalled(const format::Header &Of) const;

private:
  struct Process {
    bool hasScans() const { return Peak || !Scans.profile().Scans.empty(); }

    uint32_t Id = 0;           ///< As we know it.
    bool NeedsProfile = false; ///< It was rebuilt, and its file is yet unseen.
    bool WasPassedOver = false, WasAdmitted = false, HasCalled = false;
    std::set<uint64_t> SizesPassed;
    /// The heap's live bytes in the last capture for the peak, and its moment.
    uint64_t PeakBytes = 0;
    desk::Moment PeakMoment = desk::Moment::Growth;

    // Guarded by `Results`.
    ProfileBuilder Scans;
    std::optional<Profile> Peak;
  };

  struct HeldPeak {
    Process *Of;
    Capture Taken;
  };

  void startThreads();
  void answer(const ScanRequest &Request);
  bool admit(const ScanRequest &Request, Process &Asker);
  std::optional<std::string> nameOfNew(const ScanRequest &Request,
                                       Process &Asker);
  void holdPeak(Process &Of, Capture Taken);
  void analyseOldestPeak();
  void keep(Process &Of, const Profile &Scanned);
  std::string whyMissing(const Process &Of, const RunInfo &Run,
                         const ChildOutcome &First) const;
  void addScans(const std::string &Path, const ChildOutcome &First);

  const ScanPlan Plan;
  const uint64_t RunId;
  std::string WhyNoDesk;
  bool HasRebuiltProcess = false;
  uint64_t PlainProcesses = 0, PlainBytes = 0;
  std::set<uint64_t> SizesPassed;
  std::mutex Results;
  std::map<ProcessKey, Process> Processes;
  std::deque<HeldPeak> HeldPeaks; ///< Oldest first.
  std::optional<Analyst> Analysis;
  std::optional<Clerk> Desk;
};

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_RUNSCANS_H
