//===- PrintOwners.h - Branches of owners as a tree or JSON -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_PRINTING_PRINTOWNERS_H
#define MEMPROF_TOOL_PRINTING_PRINTOWNERS_H

#include "holdings/Branches.h"
#include "printing/Printer.h"

namespace mprof {

struct BranchTable {
  std::vector<Branch> Branches;
  const char *Subject = "OWNER";
  uint64_t WholeBytes = 0; ///< Shares are of this.
  uint64_t Objects = 0; ///< If there are any, a column has the bytes of each.
};

/// A variable's or a member's name.
std::string stepName(std::string_view Step, const DisplayOptions &Options);

void printBranches(Terminal &Term, const Printer &Print,
                   const DisplayOptions &Options, const BranchTable &Shown);
void printScanWarnings(Terminal &Term, const HoldingSelection &Chosen,
                       const std::string &Prefix = {});
/// Those, and then the notes on the choice of scans.
void printScanCaveats(Terminal &Term, const HoldingSelection &Chosen,
                      bool OfAccountToo = false);

/// `calls`, `bytes`, `unused_bytes` and `shared_bytes`.
void writeHeldAmount(JsonWriter &Json, const HeldAmount &Sum);
/// An object that says which scans they are, and what they found in all.
void writeChosenScans(JsonWriter &Json, std::string_view Key,
                      const HoldingSelection &Chosen);
/// A list with each one's `path`. A sum of the rest has its parent's.
void writeBranches(JsonWriter &Json, std::string_view Key, const Profile &P,
                   const std::vector<Branch> &Branches);
/// The same for branches of one step, which is their `member`.
void writeMembers(JsonWriter &Json, const Profile &P,
                  const std::vector<Branch> &Members);

} // namespace mprof

#endif // MEMPROF_TOOL_PRINTING_PRINTOWNERS_H
