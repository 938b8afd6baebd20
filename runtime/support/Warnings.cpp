//===- Warnings.cpp - Saying what went wrong ------------------------------===//

#include "support/Warnings.h"

#include "support/Files.h"
#include "support/Lock.h"
#include "support/SystemCall.h"
#include "support/ThreadLocal.h"

#include "memprof/profile_format.h"

#include <string.h>
#include <unistd.h>

namespace mprof::rt {
namespace {

FileIdentity Stderr;

/// A forked child starts with these too: it lacks what its parent lacks.
char Lines[sizeof format::Header::Warnings];
size_t Length;
bool LacksBlocks;

/// A program's misuse of the API must leave room for the serious warnings.
constexpr size_t MaxQuietBytes = sizeof Lines * 2 / 3;

format::Header *Profile;
pid_t ProfileOwner;

/// Names and paths come from outside, and must not break the line.
void appendPrintable(Text &Out, std::string_view Line) {
  for (const char &C : Line)
    Out << (static_cast<unsigned char>(C) < ' ' ? "?"
                                                : std::string_view(&C, 1));
  Out << "\n";
}

void copyToProfile() {
  if (!Profile || !isProcess(ProfileOwner))
    return;
  memcpy(Profile->Warnings, Lines, Length);
  if (LacksBlocks)
    setBits(Profile->Flags, format::Incomplete);
}

} // namespace

void noteStderr() { Stderr = identityOf(STDERR_FILENO); }

bool hasOriginalStderr() {
  return Stderr != FileIdentity() && identityOf(STDERR_FILENO) == Stderr;
}

void keepWarningsIn(format::Header *Header) {
  Profile = Header;
  ProfileOwner = processId();
  copyToProfile();
}

void printLine(std::string_view Line) {
  if (!hasOriginalStderr())
    return;
  char Buffer[1040];
  Text Out(Buffer);
  appendPrintable(Out << "memprof: ", Line);
  writeAll(STDERR_FILENO, Buffer, Out.view().size());
}

void addWarning(std::string_view Line, Severity Level) {
  const bool Print = Level != Severity::Quiet;
  const BusyScope Running;
  const RuntimeLock Locked;
  if (!Print && Length + Line.size() > MaxQuietBytes)
    return;
  Text Added(Lines + Length, sizeof Lines - Length);
  appendPrintable(Added, Line);
  const bool IsNew = !Added.overflowed() &&
                     !memmem(Lines, Length, Lines + Length, Line.size() + 1);
  if (IsNew)
    Length += Added.wholeLength();
  Lines[Length] = 0;
  const bool IsFirstLoss = Level == Severity::Loss && !LacksBlocks;
  LacksBlocks |= IsFirstLoss;
  if (IsNew || IsFirstLoss)
    copyToProfile();
  if (IsNew && Print)
    printLine(Line);
}

void warnOfNoMemory() {
  warnOfLoss("the profiler ran out of memory, so the profile lacks some blocks "
             "or frames; ",
             isConfined() ? "let the program's seccomp filter allow mmap, "
                          : "",
             "raise the limit (ulimit -v) or set MEMPROF_SAMPLE");
}

} // namespace mprof::rt
