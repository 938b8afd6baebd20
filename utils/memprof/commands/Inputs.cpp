//===- Inputs.cpp - The profiles that a command is given ------------------===//

#include "commands/Inputs.h"

#include "file/Glob.h"
#include "file/Reader.h"
#include "model/Merger.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "text/Progress.h"
#include "text/Units.h"

#include "llvm/Support/FileSystem.h"

#include <algorithm>
#include <set>

namespace mprof {
namespace {

bool holdsCopy(const std::string &Path) {
  const std::optional<format::Header> Header = peekHeader(Path);
  return Header && isCopy(*Header);
}

/// Whether it is of a forked child that never allocated.
bool isUnused(const std::string &Path) {
  const std::optional<format::Header> Header = peekHeader(Path);
  return Header && (Header->Flags & format::Unused);
}

/// Whether it is a pipe, a device, a socket or a folder. Opening some of these
/// waits for ever.
bool isSpecial(const std::string &Path) {
  return llvm::sys::fs::exists(Path) && !llvm::sys::fs::is_regular_file(Path);
}

void noteSkipped(const std::vector<std::string> &Files, const char *Reason) {
  if (Files.empty())
    return;
  printNote("note: skipped " + Files.front() +
            (Files.size() > 1
                 ? " and " + formatCount(Files.size() - 1) + " more"
                 : "") +
            ", since " + Reason);
}

std::vector<std::string> listFolder(const std::string &Folder) {
  std::vector<std::string> Own, Copies, Special;
  for (std::string &File : expandGlob(escapeGlob(Folder) + "/*")) {
    if (!File.ends_with(".mprof") && !peekHeader(File))
      continue;
    if (isSpecial(File))
      Special.push_back(std::move(File));
    else if (!isUnused(File))
      (holdsCopy(File) ? Copies : Own).push_back(std::move(File));
  }
  noteSkipped(Special, "only regular files are read from a folder");
  if (Own.empty() && Copies.empty())
    throw Failure(Folder, "a folder with no profile in it");
  if (Own.empty())
    return Copies;
  noteSkipped(Copies,
              "a merged profile or a snapshot would count blocks twice");
  return Own;
}

} // namespace

std::vector<std::string> listProfiles(const std::vector<std::string> &Paths) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    if (!llvm::sys::fs::is_directory(Path)) {
      Files.push_back(Path);
      continue;
    }
    for (std::string &File : listFolder(Path))
      Files.push_back(std::move(File));
  }
  return Files;
}

Profile loadProfiles(const std::vector<std::string> &Paths,
                     bool KeepsProcesses) {
  const std::vector<std::string> Files = listProfiles(Paths);
  Progress Meter;
  const auto Read = [&](size_t At) {
    return readProfile(Files[At], [&](uint64_t Done, uint64_t Total) {
      if (Meter.isDue())
        Meter.show("reading profile " + formatCount(At + 1) + " of " +
                   formatCount(Files.size()) + ", " + formatShare(Done, Total));
    });
  };
  if (Files.size() == 1)
    return Read(0);

  Merger Sum(KeepsProcesses);
  std::set<ProcessKey> Processes;
  for (size_t At = 0; At < Files.size(); ++At) {
    Profile P = Read(At);
    const RunInfo &Run = P.Run;
    if (!Run.Merged && !Processes.insert(Run.key()).second)
      P.Warnings.push_back("process " + std::to_string(Run.Pid) +
                           " is in more than one file, and counts each time");
    Sum.add(P);
  }
  return Sum.finish();
}

Moment loadMoment(const std::string &Target, Watch &Seen, bool KeepsProcesses) {
  const std::vector<Watched> Before = membersOf(Seen);
  std::vector<Watched> Ending;
  Seen.update([&](const Watched &Gone) {
    // These have set their last flag, but have not left yet.
    if (Before.empty() && Seen.followsPids())
      Ending.push_back(Gone);
  });
  for (const std::vector<Watched> &Members : {membersOf(Seen), Before, Ending})
    if (!Members.empty())
      return readMoment(Members, Seen.warnings(), KeepsProcesses);
  if (Seen.followsPids())
    throw Failure("process " + Target, "it is writing no profile");

  std::vector<std::string> Files = listProfiles({Target});
  // A starting process may have yet to give its file a header.
  const auto HasHeader = [](const auto &F) {
    return peekHeader(F).has_value();
  };
  if (std::ranges::any_of(Files, HasHeader))
    std::erase_if(Files, std::not_fn(HasHeader));
  Moment Last = {loadProfiles(Files, KeepsProcesses)};
  Last.ResidentBytes.resize(Files.size());
  if (!Last.Sum.Run.Snapshot && Target != "-")
    printNote("note: no process writes " + Target +
              ", so these are the last figures of all that did");
  for (const std::string &Warning : Seen.warnings())
    Last.Sum.Warnings.push_back(Warning);
  return Last;
}

Moment takeSnapshot(const std::string &Target) {
  Watch Seen({Target});
  Moment Now = loadMoment(Target, Seen, /*KeepsProcesses=*/false);
  RunInfo &Run = Now.Sum.Run;
  Run.Snapshot = true;
  // A tree goes by its oldest process, so that `diff` knows it again.
  if (!Seen.members().empty()) {
    const ProcessKey Oldest = Seen.members().begin()->first;
    Run.Pid = Oldest.Pid;
    Run.RunId = Oldest.RunId;
  }
  return Now;
}

} // namespace mprof
