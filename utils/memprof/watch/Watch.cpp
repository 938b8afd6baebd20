//===- Watch.cpp - Follows processes as they come and go ------------------===//

#include "watch/Watch.h"

#include "file/Glob.h"
#include "file/Reader.h"
#include "text/Failure.h"
#include "text/Units.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <filesystem>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

/// How many ended processes are remembered beyond those whose files remain.
constexpr size_t MaxForgotten = 1 << 16;

/// Each member takes a descriptor.
void allowManyFiles() {
  rlimit Limit = {};
  if (getrlimit(RLIMIT_NOFILE, &Limit) != 0)
    return;
  Limit.rlim_cur = Limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &Limit);
}

/// Why the file is no profile. Empty if a starting process may yet make it one.
std::string whyUnreadable(const std::string &Path) {
  try {
    InputFile File(Path);
    if (char First = 0; File.read(&First, 1) == 1 && First != 0)
      readHeader(File);
    return {};
  } catch (const Failure &Problem) {
    return access(Path.c_str(), F_OK) == 0 ? Problem.what() : "";
  }
}

/// The runtime dates a profile a moment after it writes the header.
bool isStarting(const format::Header &Header) {
  return Header.StartUnixMicros == 0 && !isCopy(Header) &&
         !(Header.Flags & (format::Finished | format::Blind));
}

/// `process 12` or `process 12 and 3 more`.
std::string namePids(const std::vector<uint32_t> &Pids) {
  return "process " + std::to_string(Pids.front()) +
         (Pids.size() > 1 ? " and " + formatCount(Pids.size() - 1) + " more"
                          : "");
}

/// Drops the processes of `Tree` that are gone, and adds their descendants.
void regrow(std::map<uint32_t, uint64_t> &Tree) {
  std::multimap<uint32_t, ProcessEntry> Children;
  std::vector<ProcessEntry> Pending;
  for (const ProcessEntry &Process : listProcesses()) {
    Children.emplace(Process.Parent, Process);
    if (const auto Known = Tree.find(Process.Pid);
        Known != Tree.end() && Known->second == Process.StartTicks)
      Pending.push_back(Process);
  }
  Tree.clear();
  while (!Pending.empty()) {
    const ProcessEntry Next = Pending.back();
    Pending.pop_back();
    if (Next.Pid == static_cast<uint32_t>(getpid()) ||
        !Tree.emplace(Next.Pid, Next.StartTicks).second)
      continue;
    for (auto [At, End] = Children.equal_range(Next.Pid); At != End; ++At)
      Pending.push_back(At->second);
  }
}

} // namespace

Profile Watched::read() const {
  Profile P = readProfile(*File);
  if (P.Run.key() != key())
    throw Failure(File->path(), "it was overwritten");
  return P;
}

std::optional<uint64_t> Watched::residentBytes() const {
  return Pid == 0 ? std::nullopt : residentBytesOf(Pid);
}

std::optional<uint32_t> pidNamedBy(const std::string &Target) {
  uint32_t Pid = 0;
  if (access(Target.c_str(), F_OK) == 0 ||
      llvm::StringRef(Target).getAsInteger(10, Pid))
    return std::nullopt;
  return Pid;
}

struct Watch::Look {
  Ending OnEnd;
  Writers Seen = {};
  std::set<ProcessKey> Stills = {};
  std::map<std::string, Stamp> Settled = {};
  /// The folders' files that no process writes, and that are not settled yet.
  std::map<std::string, Stamp> Unwritten = {};
};

Watch::Watch(const std::vector<std::string> &Targets, bool KeepsStills)
    : KeepsStills(KeepsStills) {
  allowManyFiles();
  for (const std::string &Target : Targets) {
    const std::optional<uint32_t> Pid = pidNamedBy(Target);
    if (std::error_code Unknown; std::filesystem::is_directory(Target, Unknown))
      Folders.push_back(Target);
    else if (!Pid)
      Files.push_back(Target);
    else if (const auto Process = findProcess(*Pid))
      Roots[*Pid] = {{*Pid, Process->StartTicks}};
    else
      throw Failure(Target, "no such file or process");
  }
}

void Watch::end(const Watched &Gone, Look &Now) {
  // A child that never allocated has nothing to count, and may try again.
  if (!(Gone.Header.Flags & format::Unused) && Ended.insert(Gone.key()).second)
    Now.OnEnd(Gone);
}

bool Watch::isFollowed(const Watched &Found) const {
  const auto Known = Members.find(Found.key());
  return Known != Members.end() && Known->second.IsRunning;
}

bool Watch::admit(Watched Found, bool IsNamed, Look &Now) {
  const ProcessKey Key = Found.key();
  const auto Known = Members.find(Key);
  if (isStarting(Found.Header) || isFollowed(Found))
    return true;
  if (Ended.contains(Key))
    return false;
  if (isCopy(Found.Header) && !IsNamed)
    return false;

  if (const auto Writer = Now.Seen.writerOf(Found, Found.Pid)) {
    Found.Pid = *Writer;
    Found.IsRunning = true;
  } else if (KeepsStills && IsNamed &&
             (isCopy(Found.Header) || IsFirstLook || Known != Members.end())) {
    if (!Now.Stills.insert(Key).second &&
        Known->second.File->path() != Found.File->path())
      Warnings.push_back("left out " + Known->second.File->path() + ": " +
                         Found.File->path() + " is of the same process");
  } else {
    if (Known == Members.end())
      end(Found, Now);
    return (Found.Header.Flags & format::Unused) != 0;
  }
  Members.insert_or_assign(Key, std::move(Found));
  return true;
}

bool Watch::lookAtFile(const std::string &Path, bool IsNamed, Look &Now) {
  if (const auto Found = openProfile(Path))
    return admit({*Found}, IsNamed, Now);
  if (std::error_code Unknown; (IsNamed || Path.ends_with(".mprof")) &&
                               std::filesystem::is_regular_file(Path, Unknown))
    if (const std::string Why = whyUnreadable(Path); !Why.empty())
      Warnings.push_back("left out " + Why);
  return true;
}

void Watch::lookAtFolder(const std::string &Folder, Look &Now) {
  if (access(Folder.c_str(), R_OK | X_OK) != 0)
    Warnings.emplace_back(Failure("left out " + Folder, errno).what());
  for (std::string &Path : expandGlob(escapeGlob(Folder) + "/*")) {
    struct stat Status = {};
    if (stat(Path.c_str(), &Status) != 0)
      continue;
    const Stamp Is = {Status.st_ino, static_cast<uint64_t>(Status.st_size),
                      static_cast<uint64_t>(Status.st_ctim.tv_sec),
                      static_cast<uint64_t>(Status.st_ctim.tv_nsec)};
    const auto Was = Settled.find(Path);
    if (Was != Settled.end() && Was->second == Is)
      Now.Settled.emplace(std::move(Path), Is);
    else if (const auto Found = openProfile(Path);
             Found && (isFollowed({*Found}) || Now.Seen.writerOf(*Found)))
      admit({*Found}, /*IsNamed=*/false, Now);
    else
      Now.Unwritten.emplace(std::move(Path), Is);
  }
}

void Watch::lookAtTree(uint32_t Root, std::map<uint32_t, uint64_t> &Tree,
                       Look &Now) {
  regrow(Tree);
  std::set<uint32_t> Writing;
  for (const auto &[Key, Member] : Members)
    Writing.insert(Member.Pid);
  std::vector<uint32_t> Forbidden, Without;
  bool HasProfile = false;
  for (const auto &[Pid, Start] : Tree) {
    if (Writing.contains(Pid)) {
      HasProfile = true;
    } else if (const auto Found = Now.Seen.profileOf(Pid)) {
      HasProfile = true;
      admit({*Found, Pid}, /*IsNamed=*/false, Now);
    } else if (const AddressSpace::State Is = Now.Seen.spaceOf(Pid).Is;
               Is != AddressSpace::Gone) {
      (Is == AddressSpace::Forbidden ? Forbidden : Without).push_back(Pid);
    }
  }
  HasLiveTree |= HasProfile || !Forbidden.empty() || !Without.empty();
  const std::string NoAccess =
      "permission denied; run as its user, or name its profiles' folder";
  if (IsFirstLook && !HasProfile)
    throw Forbidden.empty()
        ? Failure("process " + std::to_string(Root), "it is writing no profile")
        : Failure(namePids(Forbidden), NoAccess);
  if (!Forbidden.empty())
    Warnings.push_back("left out " + namePids(Forbidden) + ": " + NoAccess);
  if (!Without.empty())
    Warnings.push_back("left out " + namePids(Without) +
                       ": no profile that can be read");
}

bool Watch::goesOn(const ProcessKey &Key, Watched &Member, Look &Now) {
  try {
    const format::Header Header = readHeader(*Member.File);
    // The file now holds another process's profile.
    if (ProcessKey{Header.StartUnixMicros, Header.RunId, Header.Pid} != Key)
      return false;
    Member.Header = Header;
  } catch (const Failure &) {
    // Whoever reads it is told.
    Member.Header.Flags &= ~format::Unused;
  }
  const auto Writer = Now.Seen.writerOf(Member, Member.Pid);
  Member.Pid = Writer.value_or(0);
  Member.IsRunning = Writer.has_value();
  if (!Writer)
    end(Member, Now);
  return Member.IsRunning;
}

void Watch::update(Ending OnEnd) {
  Look Now = {OnEnd};
  Warnings.clear();
  HasLiveTree = false;
  for (auto At = Members.begin(); At != Members.end();)
    At = !At->second.IsRunning || goesOn(At->first, At->second, Now)
             ? std::next(At)
             : Members.erase(At);

  for (auto &[Root, Tree] : Roots)
    lookAtTree(Root, Tree, Now);
  for (const std::string &Folder : Folders)
    lookAtFolder(Folder, Now);
  for (const std::string &File : Files)
    lookAtFile(File, /*IsNamed=*/true, Now);
  // These come last, or one that `cp` made would pass for its process's end.
  for (const auto &[Path, Is] : Now.Unwritten)
    if (!lookAtFile(Path, /*IsNamed=*/false, Now))
      Now.Settled.emplace(Path, Is);

  std::erase_if(Members, [&](const auto &Entry) {
    if (Entry.second.IsRunning || Now.Stills.contains(Entry.first))
      return false;
    // A copy may be taken again, so its process has not ended.
    if (!isCopy(Entry.second.Header))
      end(Entry.second, Now);
    return true;
  });
  // The oldest process of a run has no parent among the members.
  std::set<uint64_t> Runs;
  for (const auto &[Key, Member] : Members)
    if (Member.IsRunning && Runs.insert(Key.RunId).second &&
        Member.Header.Flags & format::Forked)
      Warnings.push_back("process " + std::to_string(Key.Pid) +
                         " was forked, and the blocks that it inherited are in "
                         "its parent's profile");

  Settled = std::move(Now.Settled);
  while (Ended.size() > Settled.size() + MaxForgotten)
    Ended.erase(Ended.begin());
  IsFirstLook = false;
}

} // namespace mprof
