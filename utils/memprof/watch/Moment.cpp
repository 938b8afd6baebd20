//===- Moment.cpp - What some processes hold right now --------------------===//

#include "watch/Moment.h"

#include "model/Merger.h"
#include "text/Failure.h"

namespace mprof {

Moment readMoment(const std::vector<Watched> &Members,
                  std::vector<std::string> Warnings, bool KeepsProcesses) {
  Moment Now;
  Merger Sum(KeepsProcesses);
  for (const Watched &Member : Members) {
    try {
      if (Members.size() == 1)
        Now.Sum = Member.read();
      else
        Sum.add(Member.read());
      Now.ResidentBytes.push_back(Member.residentBytes());
    } catch (const Failure &Problem) {
      if (Now.ResidentBytes.empty() && &Member == &Members.back())
        throw;
      Warnings.push_back(std::string("left out ") + Problem.what());
    }
  }
  if (Members.size() > 1)
    Now.Sum = Sum.finish();
  for (std::string &Warning : Warnings)
    Now.Sum.Warnings.push_back(std::move(Warning));
  return Now;
}

std::vector<Watched> membersOf(const Watch &W) {
  std::vector<Watched> Members;
  for (const auto &[Key, Member] : W.members())
    Members.push_back(Member);
  return Members;
}

std::optional<uint64_t>
sumIfKnown(const std::vector<std::optional<uint64_t>> &Figures) {
  std::optional<uint64_t> Sum;
  for (const std::optional<uint64_t> &Figure : Figures) {
    if (!Figure)
      return std::nullopt;
    Sum = Sum.value_or(0) + *Figure;
  }
  return Sum;
}

} // namespace mprof
