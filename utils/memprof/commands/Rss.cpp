//===- Rss.cpp - What the resident set is made of -------------------------===//

#include "commands/Commands.h"
#include "commands/Inputs.h"
#include "export/JsonParts.h"
#include "holdings/Waste.h"
#include "printing/PrintOwners.h"
#include "text/Failure.h"
#include "text/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace mprof {
namespace {

MemoryAccount requireAccount(const HoldingSelection &Chosen) {
  if (const std::optional<MemoryAccount> Sum = sumAccounts(Chosen))
    return *Sum;
  Chosen.requireMade();
  throw Failure(Chosen.title() + " has no account of the resident set",
                "a core does not say which pages were resident; scan the "
                "running process with `memprof scan PID -o OUT`");
}

HeldAmount sumOfWasters(std::span<const Waster> All) {
  HeldAmount Sum;
  for (const Waster &Each : All)
    Sum += Each.Sum;
  return Sum;
}

class RssReport {
public:
  RssReport(const Profile &P, const Query &Options)
      : P(P), Options(Options), S(P, Options.Select), Chosen(S),
        Account(requireAccount(Chosen)), Types(findPinningTypes(Chosen)),
        Stacks(findPinningStacks(Chosen)) {
    noteMisses(S);
  }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printScannedRun();
    printScanCaveats(Term, Chosen, /*OfAccountToo=*/true);
    for (const std::string &Note : notes())
      Term.paragraph("note: ", Note, Style::Bold);
    printParts(Term);
    Term.blankLine();
    printCures(Term);
    const bool IsAsked = Options.Display.Top || Options.Select.filters();
    if (Types.empty() ||
        (!IsAsked && Account[MemoryPart::Pinned] < Account.Rss / 100))
      return;
    printTypes(Term, Print);
    printStacks(Term, Print);
  }

  void write(JsonWriter &Json) const {
    writeRun(Json, S);
    writeChosenScans(Json, "scan", Chosen);
    writeTexts(Json, "notes", notes());
    writeMemory(Json, Account);
    if (knowsPart(Chosen, MemoryPart::Free))
      Json.number("trim_bytes", Account[MemoryPart::Free]);
    else
      Json.null("trim_bytes");
    writeTexts(Json, "trim_calls", findTrimCalls(P));
    Json.array("types", [&] {
      for (const Waster &W : firstOf(Types, Options.Display.rows()))
        Json.element([&] { writePinner(Json, W); });
    });
    Json.array("stacks", [&] {
      for (const Waster &W : firstOf(Stacks, Options.Display.stacks()))
        Json.element([&] {
          writePinner(Json, W);
          Json.text("member", W.Member);
          writeStack(Json, P, framesOf(S.stacks().Nodes, S.stackOf(W.Largest)));
        });
    });
  }

private:
  std::vector<std::string> notes() const {
    std::vector<std::string> Notes;
    const size_t Count = llvm::count_if(
        Chosen.scans(), [](const Scan *Each) { return Each->Memory; });
    if (Count < Chosen.scans().size())
      Notes.push_back("only " + formatCount(Count) + " of " +
                      formatCount(Chosen.scans().size()) +
                      " scans have an account of the resident set");
    if (Count > 1)
      Notes.emplace_back("a page that processes share counts once for each");
    if (P.Run.Finished && Account.Rss < P.Run.System.MaxRss / 2 &&
        findScans(P, PeakScan).empty())
      Notes.push_back("the resident set reached " +
                      formatBytes(P.Run.System.MaxRss) +
                      "; to see it near then, use `memprof run --scan peak`");
    return Notes;
  }

  void printParts(Terminal &Term) const {
    const uint64_t Live = Account[MemoryPart::Live];
    const size_t Largest =
        std::max_element(Account.Parts.begin() + 1, Account.Parts.end()) -
        Account.Parts.begin();
    Term.heading("Resident in " + Chosen.title() + ": " +
                 formatBytes(Account.Rss) + ", of which " + formatBytes(Live) +
                 " is live and " + formatBytes(Account.Parts[Largest]) + " " +
                 std::string(MemoryPartNames[Largest]));
    Table T = {{{"RESIDENT"},
                {"SHARE"},
                {"PART", Column::Name, Style::Name},
                {"", Column::Name}}};
    for (size_t At = 0; At < Account.Parts.size(); ++At) {
      const uint64_t Bytes = Account.Parts[At];
      Row &Added = T.Rows.emplace_back(
          Row{{formatBytes(Bytes), formatShare(Bytes, Account.Rss),
               std::string(MemoryPartNames[At]),
               std::string(MemoryPartMeanings[At])}});
      if (!knowsPart(Chosen, static_cast<MemoryPart>(At)))
        Added.Cells[0] = Added.Cells[1] = "?";
      if (At == Largest || Bytes == 0)
        Added.Look = Bytes == 0 ? Style::Dim : Style::Bold;
    }
    Term.table(std::move(T));
  }

  bool isMuch(uint64_t Bytes) const { return Bytes > Account.Rss / 4; }

  void printCures(Terminal &Term) const {
    const auto Say = [&](const std::string &Text) { Term.paragraph("", Text); };
    if (knowsPart(Chosen, MemoryPart::Free))
      Say(describeTrim());
    if (isMuch(Account[MemoryPart::Pinned]))
      Say("No trim returns the pinned pages: the live blocks on them must be "
          "freed, or be allocated apart from short-lived ones.");
    if (isMuch(Account[MemoryPart::Mapped]))
      Say("`memprof report --allocator mmap` shows what made the mappings.");
    if (isMuch(Account[MemoryPart::Live]))
      Say("`memprof owners` shows who holds the live blocks.");
    const uint64_t Held = Chosen.whole().Bytes;
    if (const uint64_t Absent =
            Held - std::min(Held, Account[MemoryPart::Live]);
        isMuch(Absent))
      Say("Another " + formatBytes(Absent) +
          " of live blocks is not resident: untouched, or swapped out.");
  }

  std::string describeTrim() const {
    if (Account[MemoryPart::Free] == 0)
      return "A trim would return nothing.";
    const std::vector<std::string_view> Calls = findTrimCalls(P);
    return "A trim would return up to " +
           formatBytes(Account[MemoryPart::Free]) +
           (Calls.empty() ? "" : ": call " + llvm::join(Calls, " and ")) + '.';
  }

  std::string shareOfPinned(const HeldAmount &Sum) const {
    return formatShare(Sum.PinnedBytes, Chosen.whole().PinnedBytes);
  }

  void printTypes(Terminal &Term, const Printer &Print) const {
    Term.heading("Types, by the free space that they pin");
    Table T = {{{"PINNED", Column::Figure, Style::Bold},
                {"SHARE", Column::Optional},
                {"LIVE", Column::Optional},
                {"BLOCKS", Column::Optional},
                {"TYPE", Column::Name, Style::Name}}};
    const auto Add = [&](const HeldAmount &Sum, std::string Name) {
      T.Rows.push_back(
          {{formatBytes(Sum.PinnedBytes), shareOfPinned(Sum),
            formatBytes(Sum.Bytes), formatCount(Sum.Calls), std::move(Name)}});
    };
    const auto Shown = firstOf(Types, Options.Display.rows());
    for (const Waster &W : Shown)
      Add(W.Sum, Print.typeName(S.typeOf(W.Largest)));
    if (const auto Rest = std::span(Types).subspan(Shown.size());
        !Rest.empty()) {
      Add(sumOfWasters(Rest), "... " + formatCount(Rest.size(), "more type"));
      T.Rows.back().Look = Style::Dim;
    }
    Term.table(std::move(T));
  }

  std::string describeHolders(const Waster &W) const {
    if (W.Member == LostRoot)
      return W.HasOneMember ? "lost" : "some of them lost";
    return "held by " + stepName(W.Member, Options.Display) +
           (W.HasOneMember ? "" : " and others");
  }

  void printStacks(Terminal &Term, Printer &Print) const {
    const auto Lead = [&](const HeldAmount &Sum) {
      return formatBytes(Sum.PinnedBytes) + " pinned (" + shareOfPinned(Sum) +
             ')';
    };
    Term.heading("Stacks, by the free space that they pin");
    const auto Shown = firstOf(Stacks, Options.Display.stacks());
    for (const Waster &W : Shown) {
      Term.pair(Lead(W.Sum), Style::Bold, Print.typeName(S.typeOf(W.Largest)),
                Style::Name, 2);
      Term.paragraph("    ", formatBlocks(W.Sum) + ", " + describeHolders(W),
                     Style::Plain, Style::Dim);
      Print.printFrames(S.stackOf(W.Largest));
    }
    if (const auto Rest = std::span(Stacks).subspan(Shown.size());
        !Rest.empty())
      Term.line("... " + formatCount(Rest.size(), "more stack") + ": " +
                    Lead(sumOfWasters(Rest)),
                Style::Dim, 2);
  }

  void writePinner(JsonWriter &Json, const Waster &W) const {
    writeTypeName(Json, P.Types[S.typeOf(W.Largest)]);
    Json.number("pinned_bytes", W.Sum.PinnedBytes);
    Json.number("calls", W.Sum.Calls);
    Json.number("bytes", W.Sum.Bytes);
  }

  const Profile &P;
  const Query &Options;
  const Selection S;
  const HoldingSelection Chosen;
  const MemoryAccount Account;
  const std::vector<Waster> Types, Stacks;
};

} // namespace

int runRss(const Paths &Files, const Query &Options) {
  const Profile P = loadProfiles(Files);
  show(RssReport(P, Options), Options.Display);
  return Success;
}

} // namespace mprof
