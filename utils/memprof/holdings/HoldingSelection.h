//===- HoldingSelection.h - The holdings that a question is about -*- C++ -*-=//

#ifndef MEMPROF_TOOL_HOLDINGS_HOLDINGSELECTION_H
#define MEMPROF_TOOL_HOLDINGS_HOLDINGSELECTION_H

#include "analysis/Selection.h"
#include "model/Metric.h"

namespace mprof {

/// The scans that `memprof run` names.
inline constexpr std::string_view ExitScan = "exit", PeakScan = "peak";

/// The sum of some holdings.
struct HeldAmount : Amount {
  uint64_t UnusedBytes = 0, PinnedBytes = 0;
  uint64_t SharedBytes = 0; ///< Another holder ranked as high.

  HeldAmount &operator+=(const HeldAmount &Other);
  HeldAmount &operator+=(const Holding &H);
};

/// For what a Selection tells of a record: its type, its stack and its site.
inline RecordKey keyOf(const Holding &H) { return {H.Stack, H.Type, H.Labels}; }

inline Amount amountIn(const Holding &H) {
  return {H.Calls, H.Objects, H.Bytes};
}

/// Its blocks, as live ones.
inline Record recordOf(const Holding &H) {
  Record Live = {keyOf(H), {}};
  Live.Figures.Allocated = amountIn(H);
  return Live;
}

/// A holding, and the scan that has its place.
struct Held {
  const Scan *In = nullptr;
  const Holding *What = nullptr;

  const Holding *operator->() const { return What; }
  const Holding &operator*() const { return *What; }
};

/// Whether it could place blocks. If not, its first warning says why.
inline bool wasMade(const Scan &S) {
  return S.HasVerdict || !S.Holdings.empty();
}

/// Those that bear on its blocks: only the cause, if it was not made.
std::span<const std::string> blockWarningsOf(const Scan &S);

/// `process 12 (./worker) and 3 more`.
std::string nameProcesses(std::span<const ScannedProcess> All);

/// Each process's latest scan of that name, or of any if `Name` is empty. Two
/// scans of one process see the same blocks, so only these may be summed.
std::vector<const Scan *> findScans(const Profile &P, std::string_view Name);

/// The name of the scan to show beside that metric: the peak's if there is one,
/// but for live bytes. Empty for the latest.
std::string scanFor(const Profile &P, Metric M);

std::vector<Record> recordsOf(const std::vector<const Scan *> &Scans);

/// Each once, oldest first.
std::vector<std::string> scanNamesOf(const Profile &P);

/// The scans that a selection's options name, and their holdings that pass its
/// filters.
class HoldingSelection {
public:
  /// Throws a Failure if there is no such scan, or `S` is not of the heap.
  explicit HoldingSelection(const Selection &S)
      : HoldingSelection(S, S.options().Scan) {}
  /// With another name than the one in the options.
  HoldingSelection(const Selection &S, std::string Name);

  const Selection &selection() const { return S; }
  const Profile &profile() const { return S.profile(); }

  /// At least one, and one for each process at most.
  const std::vector<const Scan *> &scans() const { return Scans; }
  /// Null if the process has none of them.
  const Scan *scanOf(const ScannedProcess &Process) const;
  const std::vector<Held> &holdings() const { return Holdings; }
  bool includes(const Holding &H) const { return S.includes(keyOf(H)); }

  const HeldAmount &total() const { return Total; }
  /// Of `total`, what is lost, directly or not.
  const HeldAmount &lost() const { return Lost; }
  /// All that the scans found, whatever the filters.
  const HeldAmount &whole() const { return Whole; }

  /// Whether each of the scans has one.
  bool hasVerdict() const;
  /// Whether any of them could be made. If none could, the warnings say why.
  bool wasMade() const;
  /// Throws a Failure with that cause.
  void requireMade() const;

  /// `scan 'exit'`, or `scans 'exit' of 3 processes`.
  std::string title() const;
  /// The scans' own, each once, with the pids if only some have it.
  std::vector<std::string> warnings(bool OfAccountToo = false) const;
  /// Most programs have freed what matters by the time that they exit. None if
  /// the scans found half of the peak, or the user has chosen or can choose.
  std::optional<std::string> describeMissedPeak() const;
  /// None if each process of the profile has such a scan.
  std::optional<std::string> describeUnscanned() const;
  /// That there are other scans, and that some processes lack this one.
  std::vector<std::string> notes() const;

private:
  const Selection &S;
  std::string Named;
  std::vector<const Scan *> Scans;
  std::vector<Held> Holdings;
  HeldAmount Total, Lost, Whole;
};

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_HOLDINGSELECTION_H
