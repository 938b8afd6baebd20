//===- Commands.h - The commands and their options --------------*- C++ -*-===//
//
// Each returns the tool's exit status, or throws a Failure.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_COMMANDS_COMMANDS_H
#define MEMPROF_TOOL_COMMANDS_COMMANDS_H

#include "analysis/Ranking.h"
#include "export/Formats.h"
#include "text/Terminal.h"

#include <algorithm>

namespace mprof {

enum ExitStatus : uint8_t { Success = 0, LimitExceeded = 1, BadInput = 2 };

using Paths = std::vector<std::string>;

/// How an answer is shown.
struct DisplayOptions : TerminalOptions {
  bool Json = false;
  bool FullNames = false;
  std::optional<size_t> Top;   ///< Rows in a list. Zero: all.
  std::optional<size_t> Depth; ///< Frames in a stack. Zero: all.

  size_t rows() const { return Top.value_or(10); }
  size_t stacks() const { return Top.value_or(5); }
};

/// What the commands that ask about blocks have in common.
struct Query {
  SelectionOptions Select;
  DisplayOptions Display;
};

struct ReportOptions : Query {
  std::vector<Dimension> By; ///< None: an overview.
  Metric Order = Metric::Peak;
  bool Layouts = false;

  bool isByProcess() const {
    return std::ranges::count(By, Dimension::Process) != 0;
  }
};
int runReport(const Paths &Files, const ReportOptions &Options);
void printReport(const Profile &P, const ReportOptions &Options,
                 llvm::raw_ostream &Out, int Descriptor);

struct DiffOptions : Query {
  std::string Old, New;
  /// None: live bytes for two moments of one process, or else the peak.
  std::optional<mprof::Metric> Metric;
  std::optional<std::string> MaxGrowth; ///< A percentage or an amount.
};
int runDiff(const DiffOptions &Options);

struct CheckOptions : Query {
  std::optional<uint64_t> MaxPeak, MaxLive, MaxBytes, MaxCalls;
  bool PerType = false;
  bool CountPools = false;
  Paths Suppressions;
};
int runCheck(const Paths &Files, const CheckOptions &Options);

int runAdvise(const Paths &Files, const Query &Options);

struct TopOptions : Query {
  std::string Target; ///< A profile, or the id of a process.
  bool ByProcess = false;
  double IntervalSeconds = 1;
  size_t Count = 0; ///< Zero: until the process ends.
};
int runTop(const TopOptions &Options);

struct RunOptions : ReportOptions {
  std::vector<std::string> Command;
  std::string Output, ReportPath;
  std::optional<uint64_t> SampleBytes;
  bool NoPreload = false;
  bool Waits = false; ///< For descendants that outlive the program.
};
int runProgram(const RunOptions &Options);

/// For the commands that turn profiles into another file.
struct ConvertOptions : ExportOptions {
  Paths Files;
  std::string Output = "-";
  const ExportFormat *Format = nullptr;
  std::string AllocatorName = "heap";
};
int runExport(const ExportFormat &Format, const ConvertOptions &Options);
int runMerge(const ConvertOptions &Options);
int runSnapshot(const std::string &Target, const ConvertOptions &Options);

struct ServeOptions {
  Paths Targets;
  std::string Address = "127.0.0.1:6060";
  std::string Allocator = "heap";
  size_t Rows = 50;
  std::vector<std::string> Arguments; ///< The whole command line.
};
/// In serve/ for `memprof-serve`, and in ServeElsewhere.cpp for `memprof`.
int runServe(const ServeOptions &Options);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_COMMANDS_H
