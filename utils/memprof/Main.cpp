//===- Main.cpp - The command line of `memprof` ---------------------------===//

#include "ArgumentParser.h"
#include "commands/Commands.h"
#include "html/Page.h"
#include "text/Note.h"
#include "text/Units.h"

#include "memprof/options.h"

#include "llvm/Config/llvm-config.h"

using namespace mprof;

namespace {

template <class Number>
void addSize(Command &C, const char *Names, Number &Into, const char *Help) {
  C.number({Names, "SIZE", Help}, Into, parseBytes,
           "a size such as 4096 or 64M");
}

template <class Number>
void addCount(Command &C, const char *Names, Number &Into, const char *Help) {
  C.number({Names, "N", Help}, Into, parseCount, "a whole number");
}

/// `Last` is the last of the metrics that make sense here.
template <class Chosen>
void addMetric(Command &C, const char *Names, Chosen &Into, Metric Last,
               const char *Help) {
  std::vector<std::string_view> Choices;
  for (const MetricInfo &Info : Metrics)
    if (Info.Metric <= Last)
      Choices.push_back(Info.Name);
  C.choice({Names, "METRIC", Help}, Choices,
           [&Into](size_t At) { Into = Metrics[At].Metric; });
}

void addFiles(Command &C, Paths &Into) {
  C.positional("FILE", Into,
               "Profiles, or folders of them; several are merged");
}

void addQuery(Command &C, Query &Q) {
  SelectionOptions &Select = Q.Select;
  C.group("Which blocks");
  C.list({"-t,--type", "GLOB", "Only those of such a type"}, Select.Types);
  C.list({"-f,--function", "GLOB",
          "Only those with such a function in their stack"},
         Select.Functions);
  C.list({"--label", "KEY=GLOB", "Only those with such a label"},
         Select.Labels);
  C.text({"--allocator", "NAME",
          "An arena's, a pool's or mmap's, in place of the heap's"},
         Select.Allocator);
  C.flag("--group-nodes", Select.GroupNodes,
         "Count a container's node as the type that it holds");

  DisplayOptions &Display = Q.Display;
  C.group("Output");
  addCount(C, "-n,--top", Display.Top, "Rows in each list; 0 for all");
  addCount(C, "--depth", Display.Depth,
           "Frames in each stack; 0 for all (default: 8)");
  C.flag("--all-frames", Select.AllFrames,
         "Show every frame, those of libraries too");
  C.list({"--fold", "GLOB", "Fold such functions or files away too"},
         Select.Folds);
  C.flag("--full-names", Display.FullNames,
         "Canonical types, parameters and whole paths");
  addCount(C, "--width", Display.Width, "Columns to fit; 0 for no limit");
  C.choice({"--color", "WHEN", "When to use colour (default: auto)"},
           {"auto", "always", "never"}, [&Display](size_t At) {
             Display.Colour = At == 0 ? std::nullopt : std::optional(At == 1);
           });
  C.flag("--json", Display.Json, "Print JSON");
}

void addScanName(Command &C, std::string &Into) {
  C.text({"--scan", "NAME", "Which scan (default: each process's latest)"},
         Into);
}

void addSuppressions(Command &C, Paths &Into) {
  C.list(
      {"--suppressions", "FILE", "Leaks to excuse, in LeakSanitizer's format"},
      Into);
}

void addReportOptions(Command &C, ReportOptions &O) {
  C.choice({"-b,--by", "KEY", "What to group by (default: an overview)"},
           {DimensionNames.begin(), DimensionNames.end()},
           [&O](size_t At) { O.By.push_back(static_cast<Dimension>(At)); });
  addMetric(C, "-s,--sort", O.Order, Metric::Lifetime,
            "What to rank by (default: peak)");
  C.flag("--layout", O.Layouts, "Show each listed type's fields and padding");
  addQuery(C, O);
}

std::string describeVariables() {
  constexpr size_t HelpColumn = 26;
  std::string Text = "Environment:";
  for (const option::Option &O : option::All) {
    std::string Name = std::string("  ") + O.Variable + ' ';
    Name.resize(std::max(Name.size(), HelpColumn), ' ');
    Text += '\n' + Name + O.Help;
    if (*O.Default)
      Text +=
          '\n' + std::string(HelpColumn, ' ') + "(default: " + O.Default + ')';
  }
  return Text;
}

void addRun(ArgumentParser &Parser, RunOptions &O) {
  Command C = Parser.add(
      "run", "Run a program, then report on it and its children",
      "  memprof run -- ./app input.txt\n"
      "  memprof run --sample 512k --sort live -- python3 uses_extension.py",
      [&O] { return runProgram(O); }, &O.Command);
  C.text({"-o,--output", "PATH",
          "The profile; %p is the pid, %e the program's name"},
         O.Output);
  C.text(
      {"--report", "PATH", "Where the report goes (default: standard error)"},
      O.ReportPath);
  addSize(C, "--sample", O.SampleBytes,
          "Mean bytes between samples (default: 1, exact)");
  C.list({"--scan", "WHEN", "exit (default), peak, past a SIZE, or none"},
         O.Scans);
  C.flag("--no-preload", O.NoPreload, "Do not preload the runtime");
  C.flag("--wait", O.Waits, "Wait for what it leaves running, as a daemon");
  C.addToFooter(describeVariables());
  addReportOptions(C, O);
}

void addReport(ArgumentParser &Parser, Paths &Files, ReportOptions &O) {
  Command C = Parser.add(
      "report", "Show what owns the peak, what leaked or what churns",
      "  memprof report app.mprof\n"
      "  memprof report app.mprof --sort live --by stack\n"
      "  memprof report app.mprof --type 'geo::*' --sort calls",
      [&] { return runReport(Files, O); });
  addFiles(C, Files);
  addScanName(C, O.Select.Scan);
  addReportOptions(C, O);
}

void addOwners(ArgumentParser &Parser, Paths &Files, Query &O) {
  Command C = Parser.add("owners", "Show which variables and members hold it",
                         "  memprof owners app.mprof\n"
                         "  memprof owners app.mprof --scan peak --type Edge",
                         [&] { return runOwners(Files, O); });
  addFiles(C, Files);
  addScanName(C, O.Select.Scan);
  addQuery(C, O);
}

void addLeaks(ArgumentParser &Parser, Paths &Files, LeaksOptions &O) {
  Command C = Parser.add("leaks", "List lost blocks, and exit with 1 if any",
                         "  memprof leaks app.mprof\n"
                         "  memprof leaks app.mprof --suppressions lsan.supp",
                         [&] { return runLeaks(Files, O); });
  addFiles(C, Files);
  addScanName(C, O.Select.Scan);
  addSuppressions(C, O.Suppressions);
  addQuery(C, O);
}

void addRss(ArgumentParser &Parser, Paths &Files, Query &O) {
  Command C = Parser.add("rss", "Account for the resident set, part by part",
                         "  memprof scan $(pidof server) -o now.mprof\n"
                         "  memprof rss now.mprof",
                         [&] { return runRss(Files, O); });
  addFiles(C, Files);
  addScanName(C, O.Select.Scan);
  addQuery(C, O);
}

void addScan(ArgumentParser &Parser, ScanOptions &O) {
  Command C = Parser.add("scan", "Scan a running process or a core file",
                         "  memprof scan $(pidof server) -o now.mprof\n"
                         "  memprof scan core.4242 -o crash.mprof",
                         [&O] { return runScan(O); });
  C.positional("TARGET", O.Target, "A pid, or a core file");
  C.text({"-o,--output", "OUT", "A snapshot with the scan",
          /*IsRequired=*/true},
         O.Output);
  C.text({"--profile", "FILE", "The process's profile, if it has moved"},
         O.ProfilePath);
}

constexpr char TargetHelp[] =
    "A profile, a folder of them, or a pid with its descendants";

void addSnapshot(ArgumentParser &Parser, std::string &Target,
                 ConvertOptions &O) {
  Command C =
      Parser.add("snapshot", "Copy a running process's profile as of now",
                 "  memprof snapshot $(cat server.pid) -o monday.mprof\n"
                 "  memprof diff monday.mprof tuesday.mprof",
                 [&] { return runSnapshot(Target, O); });
  C.positional("TARGET", Target, TargetHelp);
  C.text({"-o,--output", "OUT", "The copy", /*IsRequired=*/true}, O.Output);
}

void addServe(ArgumentParser &Parser, ServeOptions &O) {
  Command C =
      Parser.add("serve", "Answer Prometheus, pprof and browsers over HTTP",
                 "  memprof serve /run/memprof\n"
                 "  go tool pprof http://127.0.0.1:6060/debug/pprof/heap",
                 [&O] { return runServe(O); });
  C.positional("TARGET", O.Targets, TargetHelp);
  C.text(
      {"--listen", "HOST:PORT", "No authentication (default: 127.0.0.1:6060)"},
      O.Address);
  C.text({"--allocator", "NAME",
          "An arena's, a pool's or mmap's, in place of the heap's"},
         O.Allocator);
  addCount(C, "-n,--top", O.Rows, "Types in /metrics; 0 for all (default: 50)");
}

void addTop(ArgumentParser &Parser, TopOptions &O) {
  Command C =
      Parser.add("top", "Watch running processes' live bytes by type",
                 "  memprof top $(pidof server)\n"
                 "  memprof top server.mprof --interval 10 --count 6 --json",
                 [&O] { return runTop(O); });
  C.positional("TARGET", O.Target, TargetHelp);
  C.choice({"-b,--by", "KEY", "What to group by (default: type)"},
           {"type", "process"}, [&O](size_t At) { O.ByProcess = At == 1; });
  C.number({"-i,--interval", "SECONDS", "Time between readings (default: 1)"},
           O.IntervalSeconds, parseSeconds, "a time such as 2, 0.5s or 100ms");
  addCount(C, "-c,--count", O.Count,
           "Stop after N readings (default: when it ends)");
  addQuery(C, O);
}

void addAdvise(ArgumentParser &Parser, Paths &Files, Query &O) {
  Command C =
      Parser.add("advise", "List fixes, by the bytes or calls that they save",
                 "  memprof advise app.mprof\n"
                 "  memprof advise app.mprof --function 'parse*' --top 20",
                 [&] { return runAdvise(Files, O); });
  addFiles(C, Files);
  addScanName(C, O.Select.Scan);
  addQuery(C, O);
}

void addDiff(ArgumentParser &Parser, DiffOptions &O) {
  Command C = Parser.add(
      "diff", "Compare two profiles by type and by stack",
      "  memprof diff old.mprof new.mprof\n"
      "  memprof diff old.mprof new.mprof --metric calls --max-growth 5%",
      [&O] { return runDiff(O); });
  C.positional("OLD", O.Old, "The profile from before, or a folder of them");
  C.positional("NEW", O.New, "The one from after");
  addMetric(C, "-m,--metric", O.Metric, Metric::Temporaries,
            "What to compare (default: peak; live for one process)");
  C.text({"--max-growth", "LIMIT",
          "Exit with 1 if the total grew by more: 5% or 1M"},
         O.MaxGrowth);
  addQuery(C, O);
}

void addCheck(ArgumentParser &Parser, Paths &Files, CheckOptions &O) {
  Command C = Parser.add(
      "check", "Exit with 1 if a profile is over a budget",
      "  memprof check app.mprof --max-peak 64M\n"
      "  memprof check app.mprof --max-lost 0 --suppressions lsan.supp\n"
      "  memprof check app.mprof --type 'ast::*' --per-type --max-calls 10k",
      [&] { return runCheck(Files, O); });
  addFiles(C, Files);
  addSize(C, "--max-peak", O.MaxPeak,
          "Limit on the bytes held at their allocator's peak");
  addSize(C, "--max-live", O.MaxLive, "Limit on live bytes");
  addSize(C, "--max-lost", O.MaxLost, "Limit on lost bytes; 0 finds leaks");
  addSize(C, "--max-bytes", O.MaxBytes, "Limit on the bytes ever allocated");
  addCount(C, "--max-calls", O.MaxCalls, "Limit on the blocks ever allocated");
  C.flag("--per-type", O.PerType, "Hold each type to the limits on its own");
  addSuppressions(C, O.Suppressions);
  addScanName(C, O.Select.Scan);
  C.flag("--count-pools", O.CountPools,
         "Count what the standard libraries keep as live");
  addQuery(C, O);
}

void addMerge(ArgumentParser &Parser, ConvertOptions &O) {
  Command C =
      Parser.add("merge", "Sum the profiles of many processes into one",
                 "  memprof merge memprof.worker.*.mprof -o workers.mprof",
                 [&O] { return runMerge(O); });
  addFiles(C, O.Files);
  C.text({"-o,--output", "OUT", "The merged profile", /*IsRequired=*/true},
         O.Output);
}

void addExport(ArgumentParser &Parser, ConvertOptions &O) {
  Command C =
      Parser.add("export", "Write a profile in another tool's format",
                 "  memprof export --format json app.mprof | jq .totals\n"
                 "  memprof export --format pprof app.mprof -o app.pb.gz",
                 [&O] { return runExport(*O.Format, O); });
  addFiles(C, O.Files);
  std::vector<std::string_view> Names;
  std::string Help;
  for (const ExportFormat &F : exportFormats()) {
    Names.push_back(F.Name);
    Help.append(Help.empty() ? "" : "\n")
        .append(F.Name)
        .append(": ")
        .append(F.Description);
  }
  C.choice({"--format", "FORMAT", Help, /*IsRequired=*/true}, Names,
           [&O](size_t At) { O.Format = &exportFormats()[At]; });
  C.text({"-o,--output", "OUT", "Where to write (default: standard output)"},
         O.Output);
  addMetric(C, "-m,--metric", O.Metric, Metric::Temporaries,
            "The figure in folded stacks (default: peak)");
  C.text({"--allocator", "NAME",
          "An arena, a pool or mmap, not the heap (not json, typed)"},
         O.AllocatorName);
}

void addHtml(ArgumentParser &Parser, ConvertOptions &O) {
  static constexpr ExportFormat Page = {"html", "", exportHtml};
  Command C = Parser.add("html", "Write one offline page to explore",
                         "  memprof html app.mprof -o app.html",
                         [&O] { return runExport(Page, O); });
  addFiles(C, O.Files);
  C.text({"-o,--output", "OUT", "Where to write; - is standard output",
          /*IsRequired=*/true},
         O.Output);
}

int run(Words Arguments) {
  Paths Files;
  RunOptions Run;
  ReportOptions Report;
  TopOptions Top;
  Query Question;
  LeaksOptions Leaks;
  ScanOptions Scan;
  DiffOptions Diff;
  CheckOptions Check;
  ConvertOptions Convert;
  std::string Target;
  ServeOptions Serve;
  Serve.Arguments = Arguments;

  ArgumentParser Parser(
      "MemProf says which types own a program's heap, and which code made "
      "them.",
      "memprof " MEMPROF_VERSION " (LLVM " LLVM_VERSION_STRING ")",
      "Example:\n"
      "  memprof-c++ -O2 app.cpp -o app\n"
      "  memprof run -- ./app\n\n"
      "`memprof COMMAND --help` gives a command's options. The exit status is "
      "0 on\n"
      "success, 1 when a limit is exceeded, and 2 on bad usage or a bad file.");
  addRun(Parser, Run);
  addReport(Parser, Files, Report);
  addOwners(Parser, Files, Question);
  addLeaks(Parser, Files, Leaks);
  addRss(Parser, Files, Question);
  addTop(Parser, Top);
  addSnapshot(Parser, Target, Convert);
  addScan(Parser, Scan);
  addServe(Parser, Serve);
  addAdvise(Parser, Files, Question);
  addDiff(Parser, Diff);
  addCheck(Parser, Files, Check);
  addMerge(Parser, Convert);
  addExport(Parser, Convert);
  addHtml(Parser, Convert);
  return Parser.run(std::move(Arguments));
}

} // namespace

int main(int Count, char **Arguments) {
  try {
    return run({Arguments + 1, Arguments + Count});
  } catch (const Failure &Problem) {
    printNote(Problem.what());
  } catch (const std::bad_alloc &) {
    printNote("out of memory");
  }
  return BadInput;
}
