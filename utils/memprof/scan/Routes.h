//===- Routes.h - The members on the way to a pointer -----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_ROUTES_H
#define MEMPROF_TOOL_SCAN_ROUTES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

#include <string_view>
#include <vector>

namespace mprof {

/// The steps from the start of a block or variable to one of its pointers, such
/// as `Entry::value`, `Buffer::bytes`.
using RouteId = uint32_t;
inline constexpr RouteId NoSteps = 0;

/// Gives equal routes one id.
class Routes {
public:
  RouteId extend(RouteId Outer, std::string_view Step) {
    if (Step.empty())
      return Outer;
    const std::string_view Kept = Steps.insert(Step).first->getKey();
    const auto [Found, IsNew] =
        Ids.try_emplace({Outer, Kept.data()}, Entries.size());
    if (IsNew)
      Entries.push_back({Outer, Kept});
    return Found->second;
  }

  /// Outermost first.
  std::vector<std::string_view> stepsOf(RouteId Route) const {
    std::vector<std::string_view> Result;
    for (; Route != NoSteps; Route = Entries[Route].Outer)
      Result.insert(Result.begin(), Entries[Route].Step);
    return Result;
  }

  bool endsWith(RouteId Route, RouteId Last) const {
    for (; Last != NoSteps; Last = Entries[Last].Outer) {
      if (Entries[Route].Step != Entries[Last].Step)
        return false;
      Route = Entries[Route].Outer;
    }
    return true;
  }

private:
  struct Entry {
    RouteId Outer = NoSteps;
    std::string_view Step;
  };

  llvm::StringSet<> Steps;
  llvm::DenseMap<std::pair<RouteId, const char *>, RouteId> Ids;
  std::vector<Entry> Entries = {Entry{}};
};

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_ROUTES_H
