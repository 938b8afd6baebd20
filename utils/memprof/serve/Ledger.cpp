//===- Ledger.cpp - Sums that outlive their processes ---------------------===//

#include "serve/Ledger.h"

#include "file/Reader.h"
#include "model/Translation.h"
#include "text/Failure.h"

namespace mprof {
namespace {

constexpr size_t MaxWarningsKept = 20, MaxWarningWidth = 1024;

void raiseMark(uint64_t &Mark, uint64_t Figure, uint64_t &Sum) {
  if (Figure <= Mark)
    return;
  Sum = saturatingAdd(Sum, Figure - Mark);
  Mark = Figure;
}

} // namespace

Ledger::Ledger(const std::vector<std::string> &Targets)
    : Seen(Targets, /*KeepsStills=*/true) {}

void Ledger::warn(std::string_view Text, bool Lasts) {
  if (auto &Into = Lasts ? LastingWarnings : Warnings;
      Into.size() < MaxWarningsKept)
    Into.insert(elide(printable(Text), MaxWarningWidth));
}

void Ledger::enter(const Watched &Member, bool HasEnded) {
  if (Member.Header.Flags & format::Unused)
    return;
  Profile P;
  try {
    P = Member.read();
  } catch (const Failure &Problem) {
    return warn(std::string("left out ") + Problem.what(), HasEnded);
  }
  for (const std::string &Warning : P.Warnings)
    warn(Warning, HasEnded);
  IsEstimated |= P.isEstimated();
  if (RunInfo &Run = Names.run(); Run.Command.empty() || !HasEnded) {
    Run.SampleBytes = P.Run.SampleBytes;
    Run.Command = P.Run.Command;
  }

  const Translation Translate(P, Names);
  llvm::DenseMap<uint32_t, Tally> Now(P.Records.size());
  for (const Record &R : P.Records) {
    const RecordKey Key = Translate(R);
    const auto [Id, IsNew] =
        AccountIds.try_emplace({uint64_t{Key.Stack} << 32 | Key.Type,
                                uint64_t{Key.Labels} << 32 | Key.Allocator},
                               Accounts.size());
    if (IsNew)
      Accounts.push_back({Key.Stack, Key.Type, Key.Labels, Key.Allocator});
    const Counts &C = R.Figures;
    Now[Id->second] += {C.Allocated.Calls, C.Allocated.Bytes};
    if (!HasEnded)
      Accounts[Id->second].Live += {C.live().Calls, C.live().Bytes};
  }

  Marks &Own = Processes[Member.key()];
  Own.AreOfCopy = isCopy(Member.Header);
  for (const auto &[Id, Figures] : Now) {
    Tally &Mark = Own.Accounts[Id], &Sum = Accounts[Id].Allocated;
    raiseMark(Mark.Calls, Figures.Calls, Sum.Calls);
    raiseMark(Mark.Bytes, Figures.Bytes, Sum.Bytes);
  }
  for (const Counter &C : P.Counters) {
    const std::string Name(C.Name);
    raiseMark(Own.Counters[Name], C.Count, Counters[Name]);
  }
}

void Ledger::follow() {
  Seen.update([this](const Watched &Gone) {
    enter(Gone, /*HasEnded=*/true);
    Processes.erase(Gone.key());
  });
  // A member whose file was overwritten leaves without an end.
  std::erase_if(Processes, [this](const auto &Entry) {
    return !Entry.second.AreOfCopy && !Seen.members().contains(Entry.first);
  });
}

void Ledger::read() {
  follow();
  Warnings.clear();
  for (Account &A : Accounts)
    A.Live = {};
  for (const auto &[Key, Member] : Seen.members())
    enter(Member, /*HasEnded=*/false);
  for (const std::string &Warning : Seen.warnings())
    warn(Warning, /*Lasts=*/false);
}

std::vector<std::string> Ledger::warnings() const {
  std::set<std::string> All = Warnings;
  All.insert(LastingWarnings.begin(), LastingWarnings.end());
  return {All.begin(), All.end()};
}

} // namespace mprof
