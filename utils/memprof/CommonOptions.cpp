//===- CommonOptions.cpp - The options that commands share ----------------===//

#include "CommonOptions.h"

namespace mprof {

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
           "Frames of a stack (default: 8), or levels; 0 for all");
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

void addReportOptions(Command &C, ReportOptions &O) {
  std::vector Keys(DimensionNames.begin(), DimensionNames.end());
  Keys.emplace_back("member");
  C.choice({"-b,--by", "KEY", "What to group by (default: an overview)"}, Keys,
           [&O](size_t At) {
             if (At < DimensionNames.size())
               O.By.push_back(static_cast<Dimension>(At));
             else
               O.ByMember = true;
           });
  addMetric(C, "-s,--sort", O.Order, Metric::Lifetime,
            "What to rank by (default: peak)");
  C.flag("--layout", O.Layouts, "Show each listed type's fields and padding");
  addQuery(C, O);
}

} // namespace mprof
