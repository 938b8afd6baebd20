//===- Gate.cpp - What a limit cannot be judged on ------------------------===//

#include "commands/Gate.h"

#include "analysis/Selection.h"
#include "export/Notes.h"
#include "text/Failure.h"

#include "llvm/ADT/StringExtras.h"

namespace mprof {

void requireRecording(const Profile &P, const std::string &Prefix) {
  const bool SawNothing = P.Run.Blind || P.wasOff();
  if (!SawNothing && !P.Run.Incomplete)
    return;
  std::string Problem = Prefix + "cannot judge a limit, because " +
                        (SawNothing ? "" : "some of ") +
                        "the program's allocations were not recorded";
  if (!P.Warnings.empty())
    Problem += ": " + llvm::join(P.Warnings, "; ");
  throw Failure(Problem);
}

void requireAllocator(std::initializer_list<const Profile *> Profiles,
                      const std::string &Glob) {
  for (const Profile *P : Profiles)
    if (!findAllocators(*P, Glob).empty())
      return;
  throw Failure("cannot judge a limit, because no arena matches '" + Glob +
                "'");
}

void refuseLowPeak(const std::string &Prefix) {
  throw Failure(Prefix + "cannot judge a limit on the peak, because " +
                NoOwnPeak + "; record the program again");
}

} // namespace mprof
