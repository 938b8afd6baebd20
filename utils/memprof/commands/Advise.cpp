//===- Advise.cpp - What to fix first -------------------------------------===//

#include "analysis/Advice.h"
#include "commands/Inputs.h"
#include "commands/Commands.h"
#include "printing/Printer.h"
#include "export/JsonParts.h"
#include "text/Units.h"

#include <algorithm>

namespace mprof {
namespace {

/// In the order of Finding::Detail.
constexpr const char *KindNames[] = {"padding", "regrowth", "temporaries",
                                     "slack"};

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

class Advise {
public:
  Advise(const Profile &P, const Query &Options)
      : P(P), Options(Options), S(P, Options.Select) {
    noteMisses(S);
    for (Finding &F : findSavings(S))
      (F.SavedBytes != 0 ? OfBytes : OfCalls).push_back(std::move(F));
  }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printRun();
    if (OfBytes.empty() && OfCalls.empty())
      Term.heading("No padding, regrowth, temporaries or slack worth fixing");
    printList(Term, Print, OfBytes,
              "To save memory at the peak (" +
                  formatBytes(S.total().AtPeak.Bytes) + " now)");
    printList(Term, Print, OfCalls,
              "To save calls (" + formatCount(S.total().Allocated.Calls) +
                  " now)");
  }

  void write(JsonWriter &Json) const {
    writeRun(Json, S);
    Json.array("findings", [&] {
      for (const auto *List : {&OfBytes, &OfCalls})
        for (const Finding &F : shownOf(*List))
          Json.element([&] { writeFinding(Json, F); });
    });
  }

private:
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
    if (All.empty())
      return;
    Term.heading(Title);
    for (const Finding &F : shownOf(All)) {
      const std::string Saving = F.SavedBytes != 0
                                     ? formatBytes(F.SavedBytes)
                                     : formatCount(F.SavedCalls, "call");
      const char *Kind = std::holds_alternative<Slack>(F.Detail)
                             ? "allocator slack"
                             : KindNames[F.Detail.index()];
      Term.pair(Saving + "  " + Kind, Style::Bold, Print.typeName(F.Type),
                Style::Name, 2);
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
    if (const auto *Found = std::get_if<Padding>(&F.Detail)) {
      Json.number("new_size", Found->Order.Size);
      Json.array("field_order", [&] {
        for (const std::string_view Name : Found->Order.Members)
          Json.element(Name);
      });
    }
  }

  const Profile &P;
  const Query &Options;
  const Selection S;
  std::vector<Finding> OfBytes, OfCalls;
};

} // namespace

int runAdvise(const Paths &Files, const Query &Options) {
  const Profile P = loadProfiles(Files);
  show(Advise(P, Options), Options.Display);
  return Success;
}

} // namespace mprof
