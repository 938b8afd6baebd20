//===- Advise.cpp - What to fix first -------------------------------------===//

#include "analysis/Advice.h"
#include "commands/Commands.h"
#include "commands/Inputs.h"
#include "export/JsonParts.h"
#include "holdings/Waste.h"
#include "printing/Printer.h"
#include "text/Names.h"
#include "text/Units.h"

#include <algorithm>

namespace mprof {
namespace {

/// In the order of Finding::Detail.
constexpr const char *KindNames[] = {"padding",         "regrowth",
                                     "temporaries",     "slack",
                                     "unused_capacity", "pinning"};
constexpr const char *KindTitles[] = {"padding",         "regrowth",
                                      "temporaries",     "allocator slack",
                                      "unused capacity", "pinning"};

/// What was seen, and what to do about it.
struct Wording {
  std::string Problem, Cure;
};

Wording word(const Padding &Found, const Finding & /*F*/, const Type &T) {
  std::string Members;
  for (const std::string_view Name : Found.Order.Members)
    Members.append(Members.empty() ? "" : ", ")
        .append(Name.empty() ? "(unnamed)" : Name);
  return {formatCount(Found.Objects, "object") + " of " + formatBytes(T.Size) +
              ", each with " + formatBytes(paddingIn(T)) + " of padding.",
          "Reorder the fields to take " + formatBytes(Found.Order.Size) + ": " +
              Members + '.'};
}

Wording word(const Regrowth &Found, const Finding & /*F*/, const Type & /*T*/) {
  return {
      std::string(Found.InContainer ? "Buffers grow" : "Buffers seem to grow") +
          " step by step from " + formatBytes(Found.FirstSize) + " to " +
          formatBytes(Found.LastSize) + ", outgrowing " +
          formatBytes(Found.OutgrownBytes) + " on the way.",
      Found.InContainer ? "Call reserve() with the final size first."
                        : "Reserve the final size at the start."};
}

Wording word(const Temporaries &Found, const Finding &F, const Type & /*T*/) {
  if (Found.AreMappings)
    return {formatCount(F.SavedCalls, "mapping") + " of about " +
                formatBytes(Found.MeanSize) +
                " were unmapped before anything else was allocated.",
            "Keep one mapping and reuse it."};
  return {formatCount(F.SavedCalls, "block") + " of about " +
              formatBytes(Found.MeanSize) +
              " were freed before anything else was allocated.",
          "Use the stack, or keep one block and reuse it."};
}

Wording word(const Slack &Found, const Finding &F, const Type &T) {
  return {formatCount(Found.Blocks, "small block") + " hold " +
              formatBytes(Found.RequestedBytes) + " but take " +
              formatBytes(saturatingAdd(Found.RequestedBytes, F.SavedBytes)) +
              " from malloc.",
          T.DisplayName.empty()
              ? "Store them together, in an array or a pool."
              : "Use a flat container, or give this one a pool."};
}

Wording word(const UnusedCapacity &Found, const Finding &F,
             const Type & /*T*/) {
  // A string that is empty still uses a byte.
  const bool AreEmpty = Found.Bytes - F.SavedBytes <= Found.Buffers;
  return {
      readableName(Found.Member) + " uses " +
          formatBytes(Found.Bytes - F.SavedBytes) + " of " +
          formatBlocks({Found.Buffers, 0, Found.Bytes}, "buffer") + '.',
      AreEmpty
          ? "Call shrink_to_fit() after clear(), unless it soon fills again."
          : "Call shrink_to_fit() once it is filled, or reserve() just what it "
            "needs."};
}

Wording word(const Pinning &Found, const Finding &F, const Type & /*T*/) {
  return {formatBlocks({Found.Blocks, 0, Found.Bytes}) +
              " outlived their neighbours, and keep " +
              formatBytes(F.SavedBytes) + " of free space resident.",
          "Give them an array or a pool of their own, or copy them once the "
          "neighbours are freed. A page is saved when all its blocks move and "
          "the heap is trimmed."};
}

struct FindingList {
  std::string Title;
  std::vector<Finding> Findings = {};
  std::string Scan = {}; ///< The name of the one that they come from, if any.
};

class Advise {
public:
  Advise(const Profile &P, const Query &Options)
      : P(P), Options(Options), S(P, Options.Select) {
    noteMisses(S);
    Lists = {{"To save memory at the peak (" +
              formatBytes(S.total().AtPeak.Bytes) + " now)"}};
    FindingList OfCalls = {"To save calls (" +
                           formatCount(S.total().Allocated.Calls) + " now)"};
    for (Finding &F : findSavings(S))
      (F.SavedBytes != 0 ? Lists.front() : OfCalls)
          .Findings.push_back(std::move(F));
    if (!Options.Select.Scan.empty() || (!P.Scans.empty() && S.isOfHeap()))
      addScanLists();
    Lists.push_back(std::move(OfCalls));
    std::erase_if(Lists,
                  [](const auto &List) { return List.Findings.empty(); });
  }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printRun();
    if (MissedPeak)
      Term.paragraph(
          "note: ", "unused capacity shows only in a scan: " + *MissedPeak,
          Style::Bold);
    if (Lists.empty())
      Term.heading("No padding, regrowth, temporaries or slack worth fixing");
    if (Lists.empty() && HasScan && !MissedPeak)
      Term.paragraph("",
                     "Nor did the scan find much unused capacity or pinning");
    for (const FindingList &List : Lists)
      printList(Term, Print, List.Findings, List.Title);
  }

  void write(JsonWriter &Json) const {
    writeRun(Json, S);
    Json.array("findings", [&] {
      for (const FindingList &List : Lists)
        for (const Finding &F : shownOf(List.Findings))
          Json.element([&] {
            writeFinding(Json, F);
            if (!List.Scan.empty())
              Json.text("scan", List.Scan);
          });
    });
  }

private:
  /// Capacity matters most at the peak, and pinning once blocks were freed.
  void addScanLists() {
    const std::string &Named = Options.Select.Scan;
    const HoldingSelection Full(S, Named.empty() ? scanFor(P, Metric::Peak)
                                                 : Named),
        Latest(S);
    HasScan = Full.wasMade();
    if (HasScan)
      MissedPeak = Full.describeMissedPeak();
    Lists.push_back({"To save memory in " + Full.title() + " (" +
                         formatBytes(Full.total().Bytes) + " now)",
                     adviseOnCapacity(Full), Full.scans().front()->Name});
    if (const std::optional<MemoryAccount> Account = sumAccounts(Latest))
      Lists.push_back({"To save resident memory in " + Latest.title() + " (" +
                           formatBytes(Account->Rss) + " now)",
                       adviseOnPinning(Latest), Latest.scans().front()->Name});
  }

  std::span<const Finding> shownOf(const std::vector<Finding> &All) const {
    return firstOf(All, Options.Display.stacks());
  }

  Wording wordingOf(const Finding &F) const {
    return std::visit(
        [&](const auto &Found) { return word(Found, F, P.Types[F.Type]); },
        F.Detail);
  }

  void printList(Terminal &Term, const Printer &Print,
                 const std::vector<Finding> &All,
                 const std::string &Title) const {
    Term.heading(Title);
    for (const Finding &F : shownOf(All)) {
      const std::string Saving = F.SavedBytes != 0
                                     ? formatBytes(F.SavedBytes)
                                     : formatCount(F.SavedCalls, "call");
      Term.pair(Saving + "  " + KindTitles[F.Detail.index()], Style::Bold,
                Print.typeName(F.Type), Style::Name, 2);
      Term.table({{{"", Column::Name}, {"", Column::Name, Style::Dim}},
                  {{{Print.functionName(P.Locations[F.Site].Function),
                     Print.place(F.Site)}}},
                  4});
      const Wording Words = wordingOf(F);
      Term.paragraph("    ", Words.Problem);
      Term.paragraph("    ", Words.Cure, Style::Plain, Style::Good);
    }
    if (const size_t Rest = All.size() - shownOf(All).size())
      Term.line("... " + formatCount(Rest, "smaller finding"), Style::Dim, 2);
  }

  void writeFinding(JsonWriter &Json, const Finding &F) const {
    Json.text("kind", KindNames[F.Detail.index()]);
    Json.number("saved_bytes", F.SavedBytes);
    Json.number("saved_calls", F.SavedCalls);
    writeTypeName(Json, P.Types[F.Type]);
    writeLocation(Json, P, F.Site);
    const Wording Words = wordingOf(F);
    Json.text("problem", Words.Problem);
    Json.text("cure", Words.Cure);
    if (const auto *Found = std::get_if<UnusedCapacity>(&F.Detail))
      Json.text("member", Found->Member);
    if (const auto *Found = std::get_if<Padding>(&F.Detail)) {
      Json.number("new_size", Found->Order.Size);
      writeTexts(Json, "field_order", Found->Order.Members);
    }
  }

  const Profile &P;
  const Query &Options;
  const Selection S;
  std::vector<FindingList> Lists;
  bool HasScan = false;
  std::optional<std::string> MissedPeak;
};

} // namespace

int runAdvise(const Paths &Files, const Query &Options) {
  const Profile P = loadProfiles(Files);
  show(Advise(P, Options), Options.Display);
  return Success;
}

} // namespace mprof
