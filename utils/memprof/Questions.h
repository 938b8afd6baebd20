//===- Questions.h - The commands that ask about a profile ------*- C++ -*-===//
//
// Each declares a command and its options.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_QUESTIONS_H
#define MEMPROF_TOOL_QUESTIONS_H

#include "ArgumentParser.h"
#include "commands/Commands.h"

namespace mprof {

void addReport(ArgumentParser &Parser, Paths &Files, ReportOptions &O);
void addOwners(ArgumentParser &Parser, Paths &Files, Query &O);
void addLeaks(ArgumentParser &Parser, Paths &Files, LeaksOptions &O);
void addRss(ArgumentParser &Parser, Paths &Files, Query &O);
void addAdvise(ArgumentParser &Parser, Paths &Files, Query &O);
void addDiff(ArgumentParser &Parser, DiffOptions &O);
void addCheck(ArgumentParser &Parser, Paths &Files, CheckOptions &O);

} // namespace mprof

#endif // MEMPROF_TOOL_QUESTIONS_H
