//===- HoldingSelection.cpp - The holdings that a question is about -------===//

#include "holdings/HoldingSelection.h"

#include "model/Scans.h"
#include "text/Failure.h"
#include "text/Text.h"
#include "text/Units.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace mprof {
namespace {

/// `'a', 'b' and 'c'`. A program may name each of thousands of scans.
std::string quoteScanNames(const std::vector<std::string> &Names) {
  constexpr size_t MaxListed = 8;
  const size_t Listed = std::min(Names.size(), MaxListed);
  std::string Text;
  for (size_t At = 0; At < Listed; ++At)
    Text.append(At == 0                  ? "'"
                : At + 1 == Names.size() ? " and '"
                                         : ", '")
        .append(Names[At])
        .append("'");
  if (Listed < Names.size())
    Text += " and " + formatCount(Names.size() - Listed) + " more";
  return Text;
}

template <class Range> std::vector<std::string> distinctNames(Range &&Scans) {
  llvm::SetVector<llvm::StringRef> Names;
  for (const Scan &Each : Scans)
    Names.insert(Each.Name);
  return {Names.begin(), Names.end()};
}

const Scan *latestOf(std::span<const Scan> Own, std::string_view Name) {
  for (const Scan &Each : llvm::reverse(Own))
    if (Name.empty() || Each.Name == Name)
      return &Each;
  return nullptr;
}

std::vector<const Scan *> requireScans(const Selection &S,
                                       const std::string &Name) {
  const Profile &P = S.profile();
  if (!S.isOfHeap())
    throw Failure("--allocator", "a scan covers only the heap, where an "
                                 "arena's or a pool's chunks count as blocks");
  if (P.Scans.empty())
    throw Failure("the profile has no scan; `memprof run -- PROGRAM` makes one "
                  "at exit (or with --scan peak), and `memprof scan PID -o "
                  "OUT` one of a running process");
  std::vector<const Scan *> Found = findScans(P, Name);
  if (Found.empty())
    throw Failure("the profile has no scan named '" + Name + "', only " +
                  quoteScanNames(scanNamesOf(P)));
  return Found;
}

} // namespace

HeldAmount &HeldAmount::operator+=(const HeldAmount &Other) {
  Amount::operator+=(Other);
  UnusedBytes = saturatingAdd(UnusedBytes, Other.UnusedBytes);
  PinnedBytes = saturatingAdd(PinnedBytes, Other.PinnedBytes);
  SharedBytes = saturatingAdd(SharedBytes, Other.SharedBytes);
  return *this;
}

HeldAmount &HeldAmount::operator+=(const Holding &H) {
  return *this += HeldAmount{amountIn(H), H.UnusedBytes, H.PinnedBytes,
                             H.IsShared ? H.Bytes : 0};
}

std::span<const std::string> blockWarningsOf(const Scan &S) {
  const std::span All(S.Warnings);
  return wasMade(S) || All.empty() ? All : All.first(1);
}

std::string nameProcesses(std::span<const ScannedProcess> All) {
  const ScannedProcess &First = All.front();
  return (First.Pid == 0 ? "a merged profile"
                         : "process " + std::to_string(First.Pid)) +
         " (" + elide(printable(First.Command), 40) + ')' +
         (All.size() > 1 ? " and " + formatCount(All.size() - 1) + " more"
                         : "");
}

std::vector<const Scan *> findScans(const Profile &P, std::string_view Name) {
  std::vector<const Scan *> Found;
  for (const ScannedProcess &Process : processesOf(P))
    if (const Scan *Latest = latestOf(scansOf(P, Process), Name))
      Found.push_back(Latest);
  return Found;
}

std::string scanFor(const Profile &P, Metric M) {
  const bool UsesPeak = M != Metric::Live && !findScans(P, PeakScan).empty();
  return std::string(UsesPeak ? PeakScan : "");
}

std::vector<Record> recordsOf(const std::vector<const Scan *> &Scans) {
  std::vector<Record> Records;
  for (const Scan *In : Scans)
    for (const Holding &H : In->Holdings)
      Records.push_back(recordOf(H));
  return Records;
}

std::vector<std::string> scanNamesOf(const Profile &P) {
  return distinctNames(P.Scans);
}

HoldingSelection::HoldingSelection(const Selection &S, std::string Name)
    : S(S), Named(std::move(Name)), Scans(requireScans(S, Named)) {
  for (const Scan *In : Scans)
    for (const Holding &H : In->Holdings) {
      Whole += H;
      if (!includes(H))
        continue;
      Holdings.push_back({In, &H});
      Total += H;
      if (H.State != Reach::Reachable)
        Lost += H;
    }
}

const Scan *HoldingSelection::scanOf(const ScannedProcess &Process) const {
  return latestOf(scansOf(profile(), Process), Named);
}

bool HoldingSelection::hasVerdict() const {
  return std::ranges::all_of(Scans, &Scan::HasVerdict);
}

bool HoldingSelection::wasMade() const {
  return std::ranges::any_of(
      Scans, [](const Scan *Each) { return mprof::wasMade(*Each); });
}

void HoldingSelection::requireMade() const {
  if (wasMade())
    return;
  std::vector<std::string> Reasons = warnings();
  if (const std::vector<std::string> Others = distinctNames(
          llvm::make_filter_range(profile().Scans, mprof::wasMade));
      !Others.empty())
    Reasons.push_back("--scan can choose " + quoteScanNames(Others));
  throw Failure(title() + " found no blocks", llvm::join(Reasons, "; "));
}

std::string HoldingSelection::title() const {
  const std::string Names =
      quoteScanNames(distinctNames(llvm::make_pointee_range(Scans)));
  if (Scans.size() == 1)
    return "scan " + Names;
  return "scans " + Names + " of " + formatCount(Scans.size()) + " processes";
}

std::vector<std::string> HoldingSelection::warnings(bool OfAccountToo) const {
  llvm::MapVector<llvm::StringRef, std::vector<uint32_t>> Pids;
  for (const Scan *Each : Scans)
    for (const std::string &Warning :
         OfAccountToo ? Each->Warnings : blockWarningsOf(*Each))
      Pids[Warning].push_back(Each->Pid);
  std::vector<std::string> All;
  for (const auto &[Warning, Of] : Pids) {
    std::string Who;
    if (Of.size() < Scans.size())
      Who = "process " + std::to_string(Of.front()) +
            (Of.size() > 1 ? " and " + formatCount(Of.size() - 1) + " more: "
                           : ": ");
    All.push_back(Who + Warning.str());
  }
  return All;
}

std::optional<std::string> HoldingSelection::describeMissedPeak() const {
  const Profile &P = profile();
  const uint64_t Peak = P.totals().AtPeak.Bytes;
  if (Whole.Bytes >= Peak / 2 || !P.Run.Finished || !S.options().Scan.empty() ||
      !findScans(P, PeakScan).empty())
    return std::nullopt;
  return "the heap peaked at " + formatBytes(Peak) + ", and " + title() +
         " found " + formatBytes(Whole.Bytes) +
         "; to scan near the peak, use `memprof run --scan peak`";
}

std::optional<std::string> HoldingSelection::describeUnscanned() const {
  const size_t Processes = processesOf(profile()).size();
  if (Processes == Scans.size())
    return std::nullopt;
  return "only " + formatCount(Scans.size()) + " of " + formatCount(Processes) +
         " processes made a scan" +
         (Named.empty() ? "" : " named '" + Named + "'");
}

std::vector<std::string> HoldingSelection::notes() const {
  const Profile &P = profile();
  std::vector<std::string> Notes;
  if (const std::optional<std::string> Gap = describeUnscanned())
    Notes.push_back(*Gap);

  const std::vector<std::string> Shown =
      distinctNames(llvm::make_pointee_range(Scans));
  if (Shown.size() == 1)
    if (const size_t Count = std::ranges::count(P.Scans, Shown[0], &Scan::Name);
        Count > findScans(P, Shown[0]).size())
      Notes.push_back(formatCount(Count) + " scans are named '" + Shown[0] +
                      "', and only a process's latest counts");

  std::vector<std::string> Others = scanNamesOf(P);
  if (Named.empty() && Others.size() > 1) {
    if (Shown.size() == 1)
      std::erase(Others, Shown[0]);
    Notes.push_back(
        std::string(Scans.size() == 1 ? "this is the"
                                      : "these are each process's") +
        " latest scan; --scan chooses " + (Others.size() == 1 ? "" : "among ") +
        quoteScanNames(Others));
  }
  return Notes;
}

} // namespace mprof
