//===- Run.cpp - Runs a program and reports on it -------------------------===//

#include "commands/Child.h"
#include "commands/Commands.h"
#include "commands/Inputs.h"
#include "file/Glob.h"
#include "file/Output.h"
#include "file/Reader.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "text/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <set>
#include <unistd.h>

namespace mprof {
namespace {

constexpr const char *RuntimeName = "libmemprof_rt.so";
constexpr const char *OutputVariable = "MEMPROF_OUTPUT";
constexpr const char *DefaultOutput = "memprof.%e.%p.mprof";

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

uint64_t unixMicros() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch())
      .count();
}

/// The profiles of the process `Pid` and its descendants, oldest first. Other
/// runs may be writing to the same folder.
Paths findProfiles(const std::string &Pattern, uint32_t Pid, uint64_t Since) {
  std::vector<std::pair<format::Header, std::string>> Recent;
  std::set<uint64_t> Runs;
  for (std::string &Path : expandGlob(globFor(Pattern))) {
    const std::optional<format::Header> Header = peekHeader(Path);
    if (!Header || Header->StartUnixMicros < Since ||
        (Header->Flags & (format::Snapshot | format::Merged)))
      continue;
    if (Header->Pid == Pid)
      Runs.insert(Header->RunId);
    Recent.emplace_back(*Header, std::move(Path));
  }
  std::ranges::stable_sort(
      Recent, {}, [](const auto &File) { return File.first.StartUnixMicros; });

  // A first process that is not profiled leaves its children unrelated.
  Paths Found;
  for (auto &[Header, Path] : Recent)
    if (Runs.empty() || Runs.contains(Header.RunId))
      Found.push_back(std::move(Path));
  return Found;
}

/// Drops the shells and tools around the program, unless that is all there is.
void keepRebuilt(Paths &Files, bool RemovesOthers) {
  if (Files.size() < 2)
    return;
  const auto Others =
      std::ranges::stable_partition(Files, [](const std::string &Path) {
        return readProfile(Path).Stacks.size() > 1;
      });
  if (Others.empty() || Others.size() == Files.size())
    return;
  printNote("left out " + formatCount(Others.size(), "profile") +
            " of programs that were not rebuilt");
  if (RemovesOthers)
    for (const std::string &Path : Others)
      unlink(Path.c_str());
  Files.erase(Others.begin(), Others.end());
}

void report(const Paths &Files, const RunOptions &Options) {
  const Profile P = loadProfiles(Files);
  if (Options.ReportPath.empty()) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    printReport(P, Options, Out, STDERR_FILENO);
    llvm::errs() << '\n' << Text << '\n';
  } else {
    writeOutput(Options.ReportPath, [&](llvm::raw_ostream &Out) {
      printReport(P, Options, Out,
                  Options.ReportPath == "-" ? STDOUT_FILENO : -1);
    });
  }
  if (P.Stacks.size() == 1 && P.Run.SampleBytes == 1)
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
  std::string Pattern = Options.Output;
  if (const char *Inherited = std::getenv(OutputVariable);
      Pattern.empty() && Inherited)
    Pattern = Inherited;
  const bool UserChosePath = !Pattern.empty();
  if (!UserChosePath)
    Pattern = DefaultOutput;
  setenv(OutputVariable, Pattern.c_str(), /*overwrite=*/1);
  // This is a run of its own, even inside a program that is being profiled.
  unsetenv("MEMPROF_RUN");
  if (Options.SampleBytes)
    setenv("MEMPROF_SAMPLE", std::to_string(*Options.SampleBytes).c_str(), 1);
  if (!Options.NoPreload)
    preloadRuntime();

  const uint64_t Start = unixMicros();
  const ChildOutcome Child = runChild(Options.Command);
  const std::string &Program = Options.Command.front();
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
    Paths Files = findProfiles(Pattern, Child.Pid, Start);
    if (Files.empty())
      throw Failure(Program, "it wrote no profile to " + Pattern);
    keepRebuilt(Files, /*RemovesOthers=*/!UserChosePath);
    report(Files, Options);
  } catch (const Failure &Problem) {
    printNote(Problem.what());
  }
  // A shell stops its script only if the child died of the interrupt itself.
  if (Child.Signal == SIGINT)
    std::raise(SIGINT);
  return Child.Status;
}

} // namespace mprof
