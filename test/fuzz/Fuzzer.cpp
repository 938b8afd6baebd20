//===- Fuzzer.cpp - Feeds any bytes to the tool ---------------------------===//
//
// An input is tried as a profile, and what can be read goes through the
// reports, the exports and the writer. Any other is tried as a name and as a
// suppression file.
//
//===----------------------------------------------------------------------===//

#include "analysis/Advice.h"
#include "analysis/Comparison.h"
#include "analysis/Suppressions.h"
#include "commands/Commands.h"
#include "file/Reader.h"
#include "file/Writer.h"
#include "holdings/Branches.h"
#include "holdings/LeakCoverage.h"
#include "holdings/Leaks.h"
#include "holdings/TypeCosts.h"
#include "holdings/Waste.h"
#include "model/Demangler.h"
#include "model/Merger.h"
#include "text/Failure.h"
#include "text/Names.h"

#include "llvm/Support/raw_ostream.h"

using namespace mprof;

namespace {

void require(bool Holds) {
  if (!Holds)
    std::abort();
}

void tryCommands(const Profile &P) {
  llvm::raw_null_ostream Out;
  ReportOptions Options;
  Options.Layouts = true;
  printReport(P, Options, Out, -1);
  ReportOptions OfMappings;
  OfMappings.Select.Allocator = format::MappingsName;
  printReport(P, OfMappings, Out, -1);
  Options.By = {Dimension::Size, Dimension::Label};
  printReport(P, Options, Out, -1);
  for (const ExportFormat &Format : exportFormats())
    for (const size_t Id : {size_t{HeapAllocator}, P.Allocators.size() - 1})
      Format.Write(P, {.Allocator = static_cast<AllocatorId>(Id)}, Out);

  const Selection All(P, Options.Select);
  findSavings(All);
  require(compare(All, All, Metric::Bytes).Stacks.empty());
}

void tryScans(const Profile &P) {
  const SelectionOptions Options;
  const Selection All(P, Options);
  const HoldingSelection Chosen(All);
  findLeakCoverage(Chosen);
  findLeaks(Chosen, {{"a"}});
  cutTree(OwnerTree(Chosen), TopOwner, {});
  findTypeCosts(Chosen);
  adviseOnCapacity(Chosen);
  adviseOnPinning(Chosen);
}

void tryMerging(const Profile &P) {
  Merger Sum;
  Sum.add(P);
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  writeProfile(Sum.finish(), Out);
  const Profile Again = parseProfile(Bytes);
  require(Again.totals().Allocated.Calls <= P.totals().Allocated.Calls);
}

void tryText(std::string_view Text) {
  constexpr size_t Width = 20;
  const std::string Name = shortFunctionName(Demangler().demangle(Text));
  require(displayWidth(elide(printable(Name), Width)) <= Width);
  for (const Suppression &Rule : parseSuppressions(Text, "input"))
    Rule.matches(Name);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const std::string_view Bytes(reinterpret_cast<const char *>(Data), Size);
  try {
    if (!Bytes.starts_with(format::Magic[0])) {
      tryText(Bytes);
      return 0;
    }
    const Profile P = parseProfile(Bytes);
    tryCommands(P);
    tryMerging(P);
    tryScans(P);
  } catch (const Failure &Problem) {
    require(std::string_view(Problem.what()).find('\n') == std::string::npos);
  }
  return 0;
}
