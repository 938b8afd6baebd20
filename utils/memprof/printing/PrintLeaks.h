//===- PrintLeaks.h - Leaks as text or JSON ---------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_PRINTING_PRINTLEAKS_H
#define MEMPROF_TOOL_PRINTING_PRINTLEAKS_H

#include "holdings/LeakCoverage.h"
#include "holdings/Leaks.h"
#include "printing/Printer.h"

namespace mprof {

/// The scans' warnings, then the gaps and the notes.
void printLeakCaveats(Terminal &Term, const HoldingSelection &Chosen,
                      const LeakCoverage &Coverage);
/// The cycles, then each leak with its stack.
void printLeaks(Terminal &Term, Printer &Print, const DisplayOptions &Options,
                const Leaks &Found);
/// What each rule excused, if any did.
void printExcusedLeaks(Terminal &Term, const Leaks &Found,
                       const std::vector<Suppression> &Rules);

/// `PREFIX_calls` and `PREFIX_bytes`.
void writeBlocks(JsonWriter &Json, const std::string &Prefix, const Amount &A);
/// `lost_*` and `indirect_*`.
void writeLost(JsonWriter &Json, const Amount &Direct, const Amount &Indirect);
/// `cycles` and `leaks`.
void writeLeaks(JsonWriter &Json, const Selection &S,
                const DisplayOptions &Options, const Leaks &Found);

} // namespace mprof

#endif // MEMPROF_TOOL_PRINTING_PRINTLEAKS_H
