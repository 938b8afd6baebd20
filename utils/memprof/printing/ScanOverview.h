//===- ScanOverview.h - What a report says of the scans ---------*- C++ -*-===//

#ifndef MEMPROF_TOOL_PRINTING_SCANOVERVIEW_H
#define MEMPROF_TOOL_PRINTING_SCANOVERVIEW_H

#include "printing/PrintOwners.h"

namespace mprof {

class ScanOverview {
public:
  /// With `RanksMembers` or a scan's name in the options, there must be a scan.
  /// Otherwise members are listed where they explain much of the heap.
  /// `Files` are named in the commands that it suggests.
  ScanOverview(const Selection &S, const DisplayOptions &Display,
               bool RanksMembers, Metric Order,
               std::span<const std::string> Files);

  void printCaveats(Terminal &Term) const;
  /// One line of the summary, if there is a scan.
  void printLost(Terminal &Term) const;
  void printMembers(Terminal &Term, const Printer &Print) const;
  void writeLost(JsonWriter &Json) const;
  void writeMembers(JsonWriter &Json) const;

private:
  std::string describeLost() const;
  std::string commandFor(const char *Name, const HoldingSelection &Of) const;

  const Selection &S;
  const DisplayOptions &Display;
  const bool RanksMembers;
  std::span<const std::string> Files;
  std::optional<HoldingSelection> ForLost, ForMembers;
  std::vector<Branch> Members;
};

} // namespace mprof

#endif // MEMPROF_TOOL_PRINTING_SCANOVERVIEW_H
