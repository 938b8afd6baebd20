//===- Scans.cpp - The scans of a profile ---------------------------------===//

#include "model/Scans.h"

#include "model/Translation.h"

#include <algorithm>

namespace mprof {
namespace {

/// `Copy` is empty, so all ids stay as they are.
void copyProfile(const Profile &P, ProfileBuilder &Copy) {
  Copy.run() = P.Run;
  for (const std::string &Warning : P.Warnings)
    Copy.addWarning(Warning);
  for (const Counter &C : P.Counters)
    Copy.addCounter(C.Name, C.Count);

  const Translation Translate(P, Copy);
  for (AllocatorId Id = 0; Id < P.Allocators.size(); ++Id) {
    Copy.allocator(Id).PeakMicros = P.Allocators[Id].PeakMicros;
    Copy.allocator(Id).Timeline = P.Allocators[Id].Timeline;
  }
  Copy.reserveRecords(P.Records.size());
  for (const Record &R : P.Records)
    Copy.addRecord(Translate(R), P.samplesOf(R));
  for (const Scan &S : P.Scans)
    Copy.addScan(Translate(S));
}

} // namespace

std::string_view reachName(Reach State) {
  constexpr std::string_view Names[] = {"reachable", "lost", "indirect"};
  return Names[static_cast<size_t>(State)];
}

std::vector<std::string_view> stepsTo(const Scan &S, PlaceId Id) {
  std::vector<std::string_view> Steps;
  for (; Id != NoPlace; Id = S.Places[Id].Parent)
    if (!S.Places[Id].Step.empty())
      Steps.push_back(S.Places[Id].Step);
  std::ranges::reverse(Steps);
  return Steps;
}

std::vector<ScannedProcess> processesOf(const Profile &P) {
  if (!P.ScannedProcesses.empty())
    return P.ScannedProcesses;
  return {{P.Run.Command, P.Run.Pid, P.Run.Finished, 0, P.Scans.size()}};
}

Profile withScans(const Profile &Own, const Profile &Scanned) {
  ProfileBuilder Both;
  copyProfile(Own, Both);
  const Translation Translate(Scanned, Both);
  for (const Scan &S : Scanned.Scans)
    Both.addScan(Translate(S));

  Profile P = Both.finish();
  // The kernel's own record of the most lags behind the pages that it counts.
  for (const Scan &S : Scanned.Scans)
    if (uint64_t &Most = P.Run.System.MaxRss; S.Memory && Most != 0)
      Most = std::max(Most, S.Memory->Rss);
  // A rival may have cancelled a layout since the scan.
  for (TypeId Id = 0; Id < Own.Types.size(); ++Id)
    if (Own.Types[Id].Fields.empty())
      P.Types[Id].Fields.clear();
  return P;
}

} // namespace mprof
