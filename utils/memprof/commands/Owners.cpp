//===- Owners.cpp - Which variables and members hold the heap -------------===//

#include "commands/Commands.h"
#include "commands/Inputs.h"
#include "export/JsonParts.h"
#include "holdings/TypeCosts.h"
#include "printing/PrintOwners.h"
#include "text/Units.h"

#include "llvm/Support/MathExtras.h"

namespace mprof {
namespace {

/// Whoever asks for a type means those in nodes and `make_shared` blocks too.
SelectionOptions withHeldTypes(SelectionOptions Options) {
  Options.GroupNodes |= !Options.Types.empty();
  return Options;
}

class Owners {
public:
  Owners(const Profile &P, const Query &Options)
      : P(P), Options(Options), Grouped(withHeldTypes(Options.Select)),
        S(P, Grouped), Chosen(S) {
    Chosen.requireMade();
    noteMisses(S);
    Holders = cut(OwnerTree(Chosen), TopOwner);
    if (Options.Select.Types.empty())
      return;
    const Selection AsAsked(P, Options.Select);
    Costs = findTypeCosts(HoldingSelection(AsAsked));
  }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printScannedRun();
    printScanCaveats(Term, Chosen);
    if (const std::optional<std::string> Note = Chosen.describeMissedPeak())
      Term.paragraph("note: ", *Note, Style::Bold);
    Term.heading(describeScan());
    if (Options.Select.filters())
      Term.heading(describeChoice(Print));
    else
      Term.blankLine();
    bool IsCut =
        printTree(Term, Print, {Holders, "OWNER", Chosen.total().Bytes});

    const auto Shown = firstOf(Costs.Types, Options.Display.stacks());
    for (const TypeCost &Cost : Shown)
      IsCut |= printCost(Term, Print, Cost);
    if (const size_t Rest = Costs.Types.size() - Shown.size()) {
      Term.blankLine();
      Term.line("... " + formatCount(Rest, "more type"), Style::Dim);
    }
    if (IsCut && !Options.Display.Top && !Options.Display.Depth) {
      Term.blankLine();
      Term.paragraph("", "Small branches are summed; --top N shows more.",
                     Style::Plain, Style::Dim);
    }
  }

  void write(JsonWriter &Json) const {
    writeRun(Json, S);
    writeChosenScans(Json, "scan", Chosen);
    writeBranches(Json, "owners", P, Holders);
    Json.array("costs", [&] {
      for (const TypeCost &Cost :
           firstOf(Costs.Types, Options.Display.stacks()))
        Json.element([&] {
          writeTypeName(Json, P.Types[Cost.Type]);
          Json.number("objects", Cost.Objects);
          writeHeldAmount(Json, Costs.Tree[Cost.Root].Total);
          writeBranches(Json, "owners", P, cut(Costs.Tree, Cost.Root));
        });
    });
  }

private:
  /// By default, all if it fits a screen, or else a screenful of branches with
  /// a hundredth of the bytes each.
  std::vector<Branch> cut(const OwnerTree &Tree, OwnerId From) const {
    constexpr size_t Screenful = 20;
    const DisplayOptions &Display = Options.Display;
    TreeLimits Limits = {Display.Top.value_or(Screenful + 1),
                         Display.Depth.value_or(0)};
    std::vector<Branch> Branches = cutTree(Tree, From, Limits);
    if (Display.Top || Branches.size() <= Screenful)
      return Branches;
    return cutTree(Tree, From,
                   {Screenful, Limits.Levels, Tree[From].Total.Bytes / 100});
  }

  /// Returns whether anything was cut.
  bool printTree(Terminal &Term, const Printer &Print,
                 const BranchTable &Shown) const {
    printBranches(Term, Print, Options.Display, Shown);
    return std::ranges::any_of(Shown.Branches, &Branch::HidesOwners);
  }

  std::string describeScan() const {
    std::string Text = Chosen.title();
    Text.front() = 'S';
    if (Chosen.scans().size() == 1)
      Text += " after " + formatMicros(Chosen.scans().front()->Micros);
    Text += ": " + formatBlocks(Chosen.whole());
    return Options.Select.filters() ? Text : Text + describeLost();
  }

  std::string describeLost() const {
    if (Chosen.lost().Calls != 0)
      return ", " + formatBytes(Chosen.lost().Bytes) + " of it lost";
    return Chosen.hasVerdict() && Chosen.total().Calls != 0 ? ", none lost"
                                                            : "";
  }

  std::string shareOfScan(uint64_t Bytes) const {
    return formatShare(Bytes, Chosen.whole().Bytes) + " of the scan";
  }

  std::string describeChoice(const Printer &Print) const {
    const bool IsOneType = Costs.Types.size() == 1 && !hasOtherFilters() &&
                           !S.includesType(UnknownType);
    const std::string Subject = IsOneType
                                    ? Print.typeName(Costs.Types.front().Type)
                                    : "the chosen blocks";
    return "Who holds " + Subject + ": " + formatBlocks(Chosen.total()) + ", " +
           shareOfScan(Chosen.total().Bytes);
  }

  bool hasOtherFilters() const {
    return !Options.Select.Functions.empty() || !Options.Select.Labels.empty();
  }

  bool printCost(Terminal &Term, const Printer &Print,
                 const TypeCost &Cost) const {
    const Owner &Root = Costs.Tree[Cost.Root];
    const std::string Name = Print.typeName(Cost.Type);
    if (Root.Children.size() == 1) {
      Term.blankLine();
      Term.paragraph("", Name + " owns no other blocks.");
      return false;
    }
    const uint64_t Bytes = Root.Total.Bytes;
    Term.heading("With all that it owns, " + Name + " is " +
                 formatBytes(Bytes) + ", " + shareOfScan(Bytes));
    if (Cost.Objects != 0)
      Term.paragraph(
          "",
          "Each of " + formatCount(Cost.Objects, "object") + " costs " +
              formatBytes(llvm::divideNearest(Bytes, Cost.Objects)) +
              (hasOtherFilters() ? ", whatever --function and --label choose"
                                 : ""));
    return printTree(
        Term, Print,
        {cut(Costs.Tree, Cost.Root), "MEMBER", Bytes, Cost.Objects});
  }

  const Profile &P;
  const Query &Options;
  const SelectionOptions Grouped;
  const Selection S;
  const HoldingSelection Chosen;
  std::vector<Branch> Holders;
  TypeCosts Costs;
};

} // namespace

int runOwners(const Paths &Files, const Query &Options) {
  const Profile P = loadProfiles(Files);
  show(Owners(P, Options), Options.Display);
  return Success;
}

} // namespace mprof
