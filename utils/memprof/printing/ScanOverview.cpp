//===- ScanOverview.cpp - What a report says of the scans -----------------===//

#include "printing/ScanOverview.h"

#include "holdings/Members.h"
#include "text/Units.h"

#include "llvm/ADT/StringExtras.h"

namespace mprof {
namespace {

std::string quoteForShell(std::string_view Word) {
  if (llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || llvm::StringRef("+,-./:=@_").contains(C);
      }))
    return std::string(Word);
  return '\'' + llvm::join(llvm::split(Word, '\''), "'\\''") + '\'';
}

/// A library's buffers, or the crumbs that are left at exit, explain nothing.
bool explainsMuch(const OwnerTree &Members, uint64_t OfBytes) {
  uint64_t Named = 0;
  for (const OwnerId Id : Members.top().Children)
    if (isNamedStep(Members[Id].Step))
      Named = saturatingAdd(Named, Members[Id].Total.Bytes);
  return Named > OfBytes / 10;
}

} // namespace

ScanOverview::ScanOverview(const Selection &S, const DisplayOptions &Display,
                           bool RanksMembers, Metric Order,
                           std::span<const std::string> Files)
    : S(S), Display(Display), RanksMembers(RanksMembers), Files(Files) {
  const Profile &P = S.profile();
  const bool IsAsked = RanksMembers || !S.options().Scan.empty();
  if (!IsAsked && (P.Scans.empty() || !S.isOfHeap()))
    return;
  ForLost.emplace(S);
  ForMembers.emplace(S, IsAsked ? S.options().Scan : scanFor(P, Order));
  if (RanksMembers)
    ForMembers->requireMade();

  const OwnerTree All = sumByMember(*ForMembers);
  const Metric Whole = Order == Metric::Live ? Order : Metric::Peak;
  if (IsAsked ? ForMembers->wasMade()
              : explainsMuch(All, valueOf(S.total(), Whole)))
    Members = cutTree(All, TopOwner,
                      {RanksMembers ? Display.rows() : Display.stacks()});
  else
    ForMembers.reset();
}

void ScanOverview::printCaveats(Terminal &Term) const {
  if (RanksMembers)
    return printScanCaveats(Term, *ForMembers);
  if (!ForLost)
    return;
  const std::vector<std::string> OfLost = ForLost->warnings();
  // Otherwise the line on lost blocks has them.
  if (ForLost->hasVerdict() || ForLost->lost().Calls != 0)
    printScanWarnings(Term, *ForLost);
  if (ForMembers)
    for (const std::string &Warning : ForMembers->warnings())
      if (!llvm::is_contained(OfLost, Warning))
        Term.paragraph("warning: ", Warning, Style::Bad);
}

std::string ScanOverview::commandFor(const char *Name,
                                     const HoldingSelection &Of) const {
  constexpr size_t MaxNamed = 3;
  std::string Command = std::string("memprof ") + Name;
  if (Files.empty() || Files.size() > MaxNamed)
    Command += " FILE...";
  else
    for (const std::string &File : Files)
      Command += ' ' + quoteForShell(File);
  if (Of.scans() != findScans(S.profile(), {}))
    Command += " --scan " + quoteForShell(Of.scans().front()->Name);
  return Command;
}

std::string ScanOverview::describeLost() const {
  const HeldAmount &Lost = ForLost->lost();
  const bool IsAtExit = llvm::all_of(ForLost->scans(), [](const Scan *Each) {
    return Each->Name == ExitScan;
  });
  const std::string When = IsAtExit ? "" : " in " + ForLost->title();
  // A scan that failed has not counted what is live.
  if (Lost.Calls != 0 && !ForLost->hasVerdict())
    return "at least " + formatBlocks(Lost) + When;
  if (Lost.Calls != 0)
    return formatBlocks(Lost) + ", " +
           formatShare(Lost.Bytes, ForLost->total().Bytes) +
           " of what is live" + When;
  if (!ForLost->hasVerdict())
    return "no verdict: " + llvm::join(ForLost->warnings(), "; ");
  return ForLost->total().Calls == 0 || ForLost->describeUnscanned()
             ? "none" + When
             : "none: all that is live" + When + " is reachable";
}

void ScanOverview::printLost(Terminal &Term) const {
  if (!ForLost)
    return;
  constexpr std::string_view Lead = "Lost       ";
  const std::optional<std::string> Gap = ForLost->describeUnscanned();
  Term.paragraph(Lead, describeLost() + (Gap ? "; " + *Gap : ""), Style::Bold,
                 ForLost->lost().Calls != 0 ? Style::Bad : Style::Plain);
  if (ForLost->lost().Calls != 0)
    Term.paragraph(std::string(Lead.size(), ' '),
                   "see `" + commandFor("leaks", *ForLost) + '`');
}

void ScanOverview::printMembers(Terminal &Term, const Printer &Print) const {
  if (!ForMembers)
    return;
  Term.heading("Members, by bytes held in " + ForMembers->title());
  printBranches(Term, Print, Display,
                {Members, "MEMBER", ForMembers->total().Bytes});
  if (!RanksMembers)
    Term.paragraph("  ",
                   "For the tree: `" + commandFor("owners", *ForMembers) + '`',
                   Style::Plain, Style::Dim);
}

void ScanOverview::writeLost(JsonWriter &Json) const {
  if (ForLost)
    writeChosenScans(Json, "scan", *ForLost);
  else
    Json.null("scan");
}

void ScanOverview::writeMembers(JsonWriter &Json) const {
  if (!ForMembers)
    return;
  writeChosenScans(Json, "members_scan", *ForMembers);
  mprof::writeMembers(Json, S.profile(), Members);
}

} // namespace mprof
