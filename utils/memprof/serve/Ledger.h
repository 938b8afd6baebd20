//===- Ledger.h - Sums that outlive their processes -------------*- C++ -*-===//
//
// A sum grows by as much as a process's figure has passed its own earlier mark.
// So it stays when the process ends, and when a figure dips: an estimate may,
// and so may what is read from a damaged file.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SERVE_LEDGER_H
#define MEMPROF_TOOL_SERVE_LEDGER_H

#include "model/ProfileBuilder.h"
#include "watch/Watch.h"

#include "llvm/ADT/DenseMap.h"

namespace mprof {

struct Tally {
  uint64_t Calls = 0, Bytes = 0;

  Tally &operator+=(const Tally &Other) {
    Calls = saturatingAdd(Calls, Other.Calls);
    Bytes = saturatingAdd(Bytes, Other.Bytes);
    return *this;
  }
  /// `Part` is at most this.
  Tally operator-(const Tally &Part) const {
    return {Calls - Part.Calls, Bytes - Part.Bytes};
  }
};

/// The blocks of one stack, type, set of labels and allocator.
struct Account {
  StackId Stack = EmptyStack;
  TypeId Type = UnknownType;
  LabelSetId Labels = 0;
  AllocatorId Allocator = HeapAllocator;
  Tally Allocated = {}; ///< By all processes so far. It never falls.
  Tally Live = {};      ///< In those that run.
};

class Ledger {
public:
  /// Throws a Failure for a target that is not there.
  explicit Ledger(const std::vector<std::string> &Targets);

  /// Finds new processes, and closes the books of those that have ended.
  void follow();
  /// The same, and then reads the others.
  void read();

  const Watch &watch() const { return Seen; }
  /// The tables that accounts refer to. It has no records.
  const Profile &names() const { return Names.profile(); }
  /// An account keeps its place, and new ones come last.
  const std::vector<Account> &accounts() const { return Accounts; }
  /// The program's own, by name. They never fall.
  const std::map<std::string, uint64_t> &counters() const { return Counters; }
  /// What the figures lack, as of the latest reading.
  std::vector<std::string> warnings() const;
  bool isEstimated() const { return IsEstimated; }

private:
  /// The most that each of one process's figures has been.
  struct Marks {
    llvm::DenseMap<uint32_t, Tally> Accounts;
    std::map<std::string, uint64_t> Counters;
    bool AreOfCopy = false; ///< They outlast its file, which may come back.
  };

  void enter(const Watched &Member, bool HasEnded);
  void warn(std::string_view Text, bool Lasts);

  Watch Seen;
  ProfileBuilder Names;
  std::vector<Account> Accounts;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint32_t> AccountIds;
  std::map<std::string, uint64_t> Counters;
  std::map<ProcessKey, Marks> Processes;
  std::set<std::string> Warnings, LastingWarnings;
  bool IsEstimated = false;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_LEDGER_H
