//===- Main.cpp - The command line of `memprof` ---------------------------===//

#include "CommonOptions.h"
#include "Questions.h"
#include "html/Page.h"
#include "text/Note.h"

#include "memprof/options.h"

#include "llvm/Config/llvm-config.h"

using namespace mprof;

namespace {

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
      "  memprof run --scan peak --scan exit -- ./app\n"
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
  C.flag("--owners", O.UsesOwners,
         "A scan's paths in place of stacks (pprof, folded)");
  addScanName(C, O.Scan);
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
      "success, 1 on a leak or over a limit, and 2 on bad usage or a bad "
      "file.");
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
