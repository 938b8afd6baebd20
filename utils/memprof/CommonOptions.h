//===- CommonOptions.h - The options that commands share --------*- C++ -*-===//

#ifndef MEMPROF_TOOL_COMMONOPTIONS_H
#define MEMPROF_TOOL_COMMONOPTIONS_H

#include "ArgumentParser.h"
#include "commands/Commands.h"
#include "text/Units.h"

namespace mprof {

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

void addFiles(Command &C, Paths &Into);
void addScanName(Command &C, std::string &Into);
/// Those that choose blocks, and those that shape the output.
void addQuery(Command &C, Query &Q);
void addReportOptions(Command &C, ReportOptions &O);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMONOPTIONS_H
