//===- options.inc - The runtime's options ----------------------*- C++ -*-===//
//
// MPROF_OPTION(Kind, Member, Variable, Default, Help)
//
// An entry gives the runtime's `Options` a member and reads it, and gives the
// tool the name and a line of `memprof run --help`. The kinds are in
// runtime/system/Options.h. The default is spelt as a user would, and is empty
// if there is none. A test asks for each entry in docs/limits.md and memprof.1.
//
//===----------------------------------------------------------------------===//

MPROF_OPTION(TextOption, Output, "MEMPROF_OUTPUT", "memprof.%e.%p.mprof",
             "The profile's path")
MPROF_OPTION(RateOption, SampleBytes, "MEMPROF_SAMPLE", "1",
             "Mean bytes between samples; 1 records all, 0 nothing")
MPROF_OPTION(TextOption, Report, "MEMPROF_REPORT", "",
             "stderr or a path, for the typed report at exit")
MPROF_OPTION(TextOption, Run, "MEMPROF_RUN", "",
             "Set by MemProf, to tie a run's processes together")
MPROF_OPTION(TextOption, Scan, "MEMPROF_SCAN", "",
             "Set by run, for its processes to ask for scans")

#undef MPROF_OPTION
