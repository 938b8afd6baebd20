//===- Report.cpp - What owns the peak, what leaked, what churns ----------===//

#include "commands/Inputs.h"
#include "commands/Printer.h"
#include "export/JsonParts.h"
#include "text/Units.h"

#include <algorithm>

namespace mprof {
namespace {

constexpr size_t UntypedSitesShown = 3;

class Report {
public:
  Report(const Profile &P, const ReportOptions &Options)
      : P(P), Options(Options), S(P, Options.Select) {
    noteMisses(S);

    for (const Record *R : S.records()) {
      const bool IsPool = S.isLibraryPool(*R);
      if (IsPool)
        PoolBytes = saturatingAdd(PoolBytes, R->Figures.live().Bytes);
      if (R->Type != UnknownType)
        TypedBytes = saturatingAdd(TypedBytes, R->Figures.Allocated.Bytes);
      else if (!IsPool)
        Untyped.push_back(R);
    }
  }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printRun();
    printSummary(Term);
    if (S.records().empty())
      return;
    for (const Dimension By : dimensions()) {
      const Ranking R = rankBy(By);
      Print.printRanking(titleOf(R), R, S.total());
      // Whoever asks about one type wants to see inside it.
      const bool IsAboutOne =
          R.Top.size() == 1 && isOverview() && !Options.Select.Types.empty();
      if (By == Dimension::Type && (Options.Layouts || IsAboutOne))
        for (const Group &G : R.Top)
          Print.printLayout(G.Key);
    }
    if (!isOverview())
      return;
    if (!Untyped.empty())
      Print.printRanking("Largest sites without a type", untypedSites(),
                         S.total());
    if (!Options.Select.filters()) {
      printArenas(Term);
      printCounters(Term);
    }
  }

  void write(JsonWriter &Json) const {
    writeRun(Json, P);
    Json.text("sort", infoOf(Options.Order).Name);
    Json.object("totals", [&] {
      writeCounts(Json, S.total());
      Json.number("typed_bytes", TypedBytes);
      Json.number("library_pool_bytes", PoolBytes);
    });
    for (const Dimension By : dimensions())
      writeRanking(Json, std::string(nameOf(By)) + 's', S, rankBy(By));
    if (!isOverview())
      return;
    writeRanking(Json, "untyped_sites", S, untypedSites());
    if (!Options.Select.filters()) {
      writeArenas(Json);
      writeCounters(Json, P);
    }
  }

private:
  bool isOverview() const { return Options.By.empty(); }

  std::vector<Dimension> dimensions() const {
    if (isOverview())
      return {Dimension::Type, Dimension::Stack};
    std::vector<Dimension> Distinct;
    for (const Dimension By : Options.By)
      if (std::ranges::count(Distinct, By) == 0)
        Distinct.push_back(By);
    if (Options.Layouts && std::ranges::count(Distinct, Dimension::Type) == 0)
      Distinct.push_back(Dimension::Type);
    return Distinct;
  }

  Ranking rankBy(Dimension By) const {
    const DisplayOptions &Display = Options.Display;
    const bool IsBrief = By == Dimension::Stack && isOverview();
    return rank(S, S.records(), By, Options.Order,
                IsBrief ? Display.stacks() : Display.rows());
  }

  Ranking untypedSites() const {
    return rank(S, Untyped, Dimension::Site, Metric::Bytes,
                Options.Display.Top.value_or(UntypedSitesShown));
  }

  void printSummary(Terminal &Term) const {
    const auto Line = [&](const char *Lead, const std::string &Text) {
      Term.paragraph(Lead, Text, Style::Bold);
    };
    const Counts &Sum = S.total();
    const bool IsHeap = Options.Select.Allocator == P.Allocators[0].Name;
    std::string Peak = formatBlocks(Sum.AtPeak);
    if (Options.Select.filters() || !IsHeap)
      Peak +=
          ", when the heap peaked at " + formatBytes(P.totals().AtPeak.Bytes);
    else if (!P.Run.Merged)
      Peak += ", after " + formatMicros(P.Run.PeakMicros);
    std::string Live = formatBlocks(Sum.live());
    if (P.Run.Finished)
      Live += " at exit";
    if (PoolBytes != 0)
      Live += ", " +
              (PoolBytes == Sum.live().Bytes ? "all" : formatBytes(PoolBytes)) +
              " kept by the standard libraries";

    Term.blankLine();
    if (!IsHeap)
      Line("Arena      ", Options.Select.Allocator);
    Line("Peak       ", Peak);
    Line("Live       ", Live);
    Line("Allocated  ", formatBlocks(Sum.Allocated, "call") + ", " +
                            formatCount(Sum.Temporaries) + " temporary");
    if (Sum.Allocated.Bytes != 0)
      Line("Typed      ", formatShare(TypedBytes, Sum.Allocated.Bytes) +
                              " of the bytes allocated");
  }

  std::vector<Counts> sumByAllocator() const {
    std::vector<Counts> Sums(P.Allocators.size());
    for (const Record &R : P.Records)
      Sums[R.Allocator] += R.Figures;
    return Sums;
  }

  void writeArenas(JsonWriter &Json) const {
    const std::vector<Counts> Sums = sumByAllocator();
    Json.array("arenas", [&] {
      for (AllocatorId Id = 1; Id < Sums.size(); ++Id)
        Json.element([&] {
          Json.text("name", P.Allocators[Id].Name);
          Json.text("kind", P.Allocators[Id].Kind);
          writeCounts(Json, Sums[Id]);
        });
    });
  }

  void printArenas(Terminal &Term) const {
    if (P.Allocators.size() == 1)
      return;
    const std::vector<Counts> Sums = sumByAllocator();
    Table T = {{{"ALLOCATED"},
                {"LIVE", Column::Optional},
                {"CALLS", Column::Optional},
                {"KIND", Column::Name},
                {"NAME", Column::Name, Style::Name}}};
    for (AllocatorId Id = 1; Id < Sums.size(); ++Id)
      T.Rows.push_back({{formatBytes(Sums[Id].Allocated.Bytes),
                         formatBytes(Sums[Id].live().Bytes),
                         formatCount(Sums[Id].Allocated.Calls),
                         std::string(P.Allocators[Id].Kind),
                         std::string(P.Allocators[Id].Name)}});
    Term.heading("Arenas (look inside one with --allocator NAME)");
    Term.table(std::move(T));
  }

  void printCounters(Terminal &Term) const {
    if (P.Counters.empty())
      return;
    Table T = {{{""}, {"", Column::Name}}};
    for (const Counter &C : P.Counters)
      T.Rows.push_back({{formatCount(C.Count), std::string(C.Name)}});
    Term.heading("Counters");
    Term.table(std::move(T));
  }

  const Profile &P;
  const ReportOptions &Options;
  const Selection S;
  RecordList Untyped;
  uint64_t TypedBytes = 0, PoolBytes = 0;
};

} // namespace

void printReport(const Profile &P, const ReportOptions &Options,
                 llvm::raw_ostream &Out, int Descriptor) {
  show(Report(P, Options), Options.Display, Out, Descriptor);
}

int runReport(const Paths &Files, const ReportOptions &Options) {
  const Profile P = loadProfiles(Files);
  show(Report(P, Options), Options.Display);
  return Success;
}

} // namespace mprof
