//===- Run.cpp - Runs a program and reports on it -------------------------===//

#include "commands/Commands.h"
#include "commands/Inputs.h"
#include "file/Glob.h"
#include "file/Output.h"
#include "file/Reader.h"
#include "moments/RunScans.h"
#include "process/Child.h"
#include "process/RunVariable.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "text/Units.h"
#include "watch/Writers.h"

#include "memprof/options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>
#include <unistd.h>

namespace mprof {
namespace {

constexpr const char *RuntimeName = "libmemprof_rt.so";

void prependToList(const char *Variable, std::string Value) {
  if (const char *Rest = std::getenv(Variable); Rest && *Rest)
    Value.append(":").append(Rest);
  setenv(Variable, Value.c_str(), /*overwrite=*/1);
}

void preloadRuntime() {
  namespace path = llvm::sys::path;
  const std::string Self = llvm::sys::fs::getMainExecutable("memprof", nullptr);
  const std::string Folder =
      (path::parent_path(path::parent_path(Self)) + "/lib").str();
  const std::string Library = Folder + '/' + RuntimeName;
  if (access(Library.c_str(), R_OK) != 0)
    throw Failure("cannot preload " + Library, errno);
  if (Folder.find_first_of(":;") != std::string::npos)
    throw Failure("cannot preload " + Library,
                  "the loader splits paths at ':' and ';'; pass --no-preload");

  // The loader splits LD_PRELOAD at spaces too, but not its search path.
  const bool HasSpace = Folder.find(' ') != std::string::npos;
  if (HasSpace)
    prependToList("LD_LIBRARY_PATH", Folder);
  prependToList("LD_PRELOAD", HasSpace ? RuntimeName : Library);
}

/// A glob for all the paths that the runtime may make of `Pattern`.
std::string globFor(llvm::StringRef Pattern) {
  std::string Glob;
  while (!Pattern.empty()) {
    if (Pattern.consume_front("%p") || Pattern.consume_front("%e")) {
      Glob += '*';
      continue;
    }
    Glob += escapeGlob(Pattern.take_front());
    Pattern = Pattern.drop_front(Pattern.starts_with("%%") ? 2 : 1);
  }
  return Glob + '*';
}

/// The first process's profile, unless its pid is a part of that.
std::optional<std::string> knownPath(llvm::StringRef Pattern,
                                     llvm::StringRef Program) {
  std::string Path;
  while (!Pattern.empty()) {
    if (Pattern.starts_with("%p"))
      return std::nullopt;
    if (Pattern.consume_front("%e")) {
      Path += llvm::sys::path::filename(Program);
      continue;
    }
    Path += Pattern.front();
    Pattern = Pattern.drop_front(Pattern.starts_with("%%") ? 2 : 1);
  }
  return Path;
}

void refuseReportOnProfile(const RunOptions &Options,
                           const std::string &Pattern) {
  if (Options.ReportPath.empty())
    return;
  refuseToReplaceProfile(Options.ReportPath);
  if (const auto Future = knownPath(Pattern, Options.Command.front());
      Future && wouldReplace(Options.ReportPath, *Future))
    throw Failure(Options.ReportPath,
                  "the report would replace the profile that this run writes");
}

struct FoundProfile {
  std::string Path;
  format::Header Header;
};
using FoundProfiles = std::vector<FoundProfile>;

/// Oldest first. Other runs may be writing to the same folder.
FoundProfiles findRecent(const std::string &Pattern, uint64_t Since) {
  FoundProfiles Recent;
  for (std::string &Path : expandGlob(globFor(Pattern)))
    if (const std::optional<format::Header> Header = peekHeader(Path);
        Header && Header->StartUnixMicros >= Since && !isCopy(*Header))
      Recent.push_back({std::move(Path), *Header});
  std::ranges::stable_sort(Recent, {}, [](const FoundProfile &File) {
    return File.Header.StartUnixMicros;
  });
  return Recent;
}

bool isRebuilt(const FoundProfile &File) {
  return hasRebuiltFrame(readProfile(File.Path));
}

/// The profiles of the run whose first process is `Pid`.
FoundProfiles chooseRun(FoundProfiles Files, uint64_t RunId, uint32_t Pid) {
  // A program behind `env -i` has lost the id but kept the pid. Another
  // container may have that pid too, so it is a last resort.
  std::set<uint64_t> Runs = {RunId};
  for (const FoundProfile &File : Files)
    if (File.Header.Pid == Pid)
      Runs.insert(File.Header.RunId);
  if (Runs.size() > 1 &&
      std::ranges::any_of(Files, [&](const FoundProfile &File) {
        return File.Header.RunId == RunId && isRebuilt(File);
      }))
    Runs = {RunId};
  std::erase_if(Files, [&](const FoundProfile &File) {
    return !Runs.contains(File.Header.RunId);
  });
  return Files;
}

/// A child that was killed before it allocated could not remove its own file.
void dropUnused(FoundProfiles &Files) {
  std::erase_if(Files, [](const FoundProfile &File) {
    if (!(File.Header.Flags & format::Unused))
      return false;
    // It is read again once the writer is known to be gone.
    if (!isBeingWritten(File.Path))
      if (const auto Last = peekHeader(File.Path);
          Last && Last->Flags & format::Unused)
        unlink(File.Path.c_str());
    return true;
  });
}

/// Drops the shells and tools around the program, unless that is all there is.
/// Returns those, whose files may stay.
FoundProfiles keepRebuilt(FoundProfiles &Files,
                          std::optional<uint64_t> RunToTidy) {
  if (Files.size() < 2)
    return {};
  const auto Others = std::ranges::stable_partition(Files, isRebuilt);
  if (Others.empty() || Others.size() == Files.size())
    return {};
  printNote("left out " + formatCount(Others.size(), "profile") +
            " of programs that were not rebuilt");
  for (const FoundProfile &File : Others)
    if (File.Header.RunId == RunToTidy && !isBeingWritten(File.Path))
      unlink(File.Path.c_str());
  FoundProfiles Dropped(Others.begin(), Others.end());
  Files.erase(Others.begin(), Others.end());
  return Dropped;
}

std::string folderFor(const std::string &Pattern) {
  std::error_code Unknown;
  return std::filesystem::absolute(Pattern, Unknown)
      .lexically_normal()
      .parent_path();
}

/// Whether a process of the run goes on, as a daemon does.
bool isAnyHeld(const FoundProfiles &Files) {
  Writers Seen;
  return std::ranges::any_of(Files, [&](const FoundProfile &File) {
    const std::optional<OpenProfile> Open = openProfile(File.Path);
    return Open && Seen.isHeld(*Open);
  });
}

void report(const FoundProfiles &Found, const RunOptions &Options) {
  Paths Files;
  for (const FoundProfile &File : Found)
    Files.push_back(File.Path);
  const Profile P = loadProfiles(Files, Options.isByProcess());
  const bool IsTaken = wouldReplaceProfile(Options.ReportPath);
  if (IsTaken)
    printNote(Options.ReportPath +
              " has become a profile, so the report goes to standard error");
  if (Options.ReportPath.empty() || IsTaken) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    printReport(P, Options, Out, STDERR_FILENO, Files);
    llvm::errs() << '\n' << Text << '\n';
  } else {
    writeOutput(Options.ReportPath, [&](llvm::raw_ostream &Out) {
      printReport(P, Options, Out,
                  Options.ReportPath == "-" ? STDOUT_FILENO : -1, Files);
    });
  }
  if (!hasRebuiltFrame(P) && P.Run.SampleBytes == 1)
    printNote("no rebuilt code allocated; for types and stacks, build with "
              "memprof-cc or memprof-c++");
  constexpr size_t MaxNamed = 3;
  const size_t Named = std::min(Files.size(), MaxNamed);
  printNote((Files.size() == 1 ? "profile: " : "profiles: ") +
            llvm::join(Files.begin(), Files.begin() + Named, " ") +
            (Files.size() > Named
                 ? " and " + formatCount(Files.size() - Named) + " more"
                 : ""));
}

} // namespace

int runProgram(const RunOptions &Options) {
  ScanPlan Plan = planScans(Options.Scans);
  std::string Pattern = Options.Output;
  if (const char *Inherited = std::getenv(option::Output.Variable);
      Pattern.empty() && Inherited)
    Pattern = Inherited;
  const bool UserChosePath = !Pattern.empty();
  if (!UserChosePath)
    Pattern = option::Output.Default;
  refuseReportOnProfile(Options, Pattern);
  setenv(option::Output.Variable, Pattern.c_str(), /*overwrite=*/1);
  if (Options.SampleBytes)
    setenv(option::SampleBytes.Variable,
           std::to_string(*Options.SampleBytes).c_str(), 1);
  if (!Options.NoPreload)
    preloadRuntime();

  const uint64_t Start = unixMicros();
  // This is a run of its own, even inside a program that is being profiled.
  const uint64_t RunId = makeRunId();
  const std::string &Program = Options.Command.front();
  const std::string LeftRunning =
      Program + " left processes running, whose profiles go to " +
      folderFor(Pattern);
  RunScans Scans(std::move(Plan), RunId);
  ChildHooks Hooks;
  Hooks.Prepare = [&] { startRun(RunId, Pattern); };
  Hooks.BeforeSleep = [&] { Scans.serve(); };
  if (Options.Waits)
    Hooks.OnOrphans = [&] { printNote(LeftRunning + "; waiting for them"); };
  const ChildOutcome Child = runChild(Options.Command, Hooks);
  Scans.close();
  if (Child.StartError != 0) {
    printNote("cannot run " + Program + ": " + std::strerror(Child.StartError));
    return Child.Status;
  }
  if (Child.Signal != 0)
    printNote(Program + " was killed by signal " +
              std::to_string(Child.Signal) + " (" + strsignal(Child.Signal) +
              ')');

  // From here on, the program's status matters more than our own trouble.
  try {
    const auto Find = [&] {
      return chooseRun(findRecent(Pattern, Start), RunId, Child.Pid);
    };
    // A new child holds its parent's profile until it has one of its own.
    const bool WasHeld = isAnyHeld(Find());
    FoundProfiles Files = Find();
    const bool GoesOn = WasHeld || isAnyHeld(Files);
    dropUnused(Files);
    const FoundProfiles Dropped =
        keepRebuilt(Files, UserChosePath ? std::nullopt : std::optional(RunId));
    for (const FoundProfile &File : Files)
      Scans.addTo(File.Path, Child);
    // What a shell or a tool loses must not count among the program's leaks.
    for (const FoundProfile &File : Dropped)
      if (Scans.hasCalled(File.Header))
        Scans.addTo(File.Path, Child);
    Scans.noteLeftovers();
    if (Files.empty())
      throw Failure(Program, "it wrote no profile to " + Pattern);
    report(Files, Options);
    if (GoesOn)
      printNote(LeftRunning +
                "; watch that with `memprof top`, or pass --wait");
  } catch (const Failure &Problem) {
    printNote(Problem.what());
  }
  // A shell stops its script only if the child died of the interrupt itself.
  if (Child.Signal == SIGINT)
    std::raise(SIGINT);
  return Child.Status;
}

} // namespace mprof
