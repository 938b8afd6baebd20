//===- Top.cpp - What running processes hold right now --------------------===//

#include "commands/Commands.h"
#include "commands/Inputs.h"
#include "export/JsonParts.h"
#include "printing/Printer.h"
#include "text/Units.h"

#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

namespace mprof {
namespace {

using Clock = std::chrono::steady_clock;

/// A row's name, which holds from one reading to the next.
struct RowKey {
  std::string Type;
  uint64_t Size = 0;
  ProcessKey Process = {};

  auto operator<=>(const RowKey &) const = default;
};

struct RowFigures {
  uint64_t LiveBytes = 0;
  /// Kept apart, so that a process that ends takes nothing off the rate.
  std::map<ProcessKey, uint64_t> Calls;

  void add(const ProcessKey &Process, const Counts &Sum) {
    LiveBytes = saturatingAdd(LiveBytes, Sum.live().Bytes);
    uint64_t &Own = Calls[Process];
    Own = saturatingAdd(Own, Sum.Allocated.Calls);
  }

  uint64_t callsSince(const RowFigures &Before) const {
    uint64_t Sum = 0;
    for (const auto &[Process, Count] : Calls) {
      const auto Old = Before.Calls.find(Process);
      Sum = saturatingAdd(Sum, Count - (Old == Before.Calls.end()
                                            ? 0
                                            : std::min(Count, Old->second)));
    }
    return Sum;
  }
};

struct Reading {
  Clock::time_point Time = Clock::now();
  RowFigures Total;
  std::map<RowKey, RowFigures> Rows;

  /// The total's, for none.
  const RowFigures &of(const std::optional<RowKey> &Key) const {
    static const RowFigures None;
    if (!Key)
      return Total;
    const auto Found = Rows.find(*Key);
    return Found == Rows.end() ? None : Found->second;
  }
};

class Frame {
public:
  /// Growth is measured from `First` and from `Last`, once there are such.
  Frame(const Moment &M, const TopOptions &Options, bool Redraws,
        const std::optional<Reading> &First, const std::optional<Reading> &Last)
      : M(M), P(M.Sum), Options(Options), S(P, Options.Select),
        First(First ? *First : Now), Last(Last ? *Last : Now) {
    std::map<std::pair<uint32_t, uint32_t>, Counts> Cells;
    for (const Record *R : S.records())
      Cells[{Options.ByProcess ? R->Process : S.typeOf(*R), R->Process}] +=
          R->Figures;
    std::map<uint32_t, Counts> Sums;
    // A process without such blocks still has a resident set.
    for (uint32_t Id = 0; Options.ByProcess && Id < M.ResidentBytes.size();
         ++Id)
      Sums[Id] = {};
    for (const auto &[Place, Sum] : Cells) {
      const ProcessKey Process = P.processOf(Place.second).key();
      Now.Rows[keyOf(Place.first)].add(Process, Sum);
      Now.Total.add(Process, Sum);
      Sums[Place.first] += Sum;
    }
    Shown.assign(Sums.begin(), Sums.end());
    std::ranges::stable_sort(Shown, std::greater(), [](const auto &Row) {
      return std::pair(Row.second.live().Bytes, Row.second.Allocated.Bytes);
    });
    if (const size_t Rows = rowsToShow(Redraws);
        Rows != 0 && Shown.size() > Rows)
      Shown.resize(Rows);
  }

  const Reading &reading() const { return Now; }
  const Selection &selection() const { return S; }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printRun();
    // A redraw would wipe these from standard error.
    for (const std::string &Miss : S.misses())
      Term.paragraph("warning: ", Miss, Style::Bad);
    printResident(Term);
    Term.blankLine();
    Table T = {
        {{"LIVE", Column::Figure, Style::Bold},
         {"GROWTH"},
         {"SINCE START", Column::Optional},
         {"BLOCKS", Column::Optional},
         {"CALLS/S", Column::Optional},
         {"PEAK", Column::Optional},
         {Options.ByProcess ? "PROCESS" : "TYPE", Column::Name, Style::Name}}};
    if (Options.ByProcess)
      T.Columns.insert(T.Columns.begin() + 1, Column{"RSS"});
    T.Rows.push_back(
        rowOf(S.total(), std::nullopt, sumIfKnown(M.ResidentBytes), "(all)"));
    T.Rows.back().Look = Style::Bold;
    for (const auto &[Id, Sum] : Shown)
      T.Rows.push_back(
          Options.ByProcess
              ? rowOf(Sum, keyOf(Id), M.ResidentBytes[Id],
                      formatPid(P.processOf(Id)) + ' ' +
                          P.processOf(Id).Command)
              : rowOf(Sum, keyOf(Id), std::nullopt, Print.typeName(Id)));
    Term.table(std::move(T));
  }

  void write(JsonWriter &Json) const {
    const auto WriteFigures = [&](const Counts &Sum,
                                  const std::optional<RowKey> &Key) {
      writeCounts(Json, Sum);
      Json.difference("growth_bytes", Sum.live().Bytes, Last.of(Key).LiveBytes);
      Json.difference("total_growth_bytes", Sum.live().Bytes,
                      First.of(Key).LiveBytes);
    };
    const auto WriteResident = [&](std::optional<uint64_t> Bytes) {
      Bytes ? Json.number("rss_bytes", *Bytes) : Json.null("rss_bytes");
    };
    writeRun(Json, S);
    Json.number("process_count", M.ResidentBytes.size());
    WriteResident(sumIfKnown(M.ResidentBytes));
    Json.object("totals", [&] { WriteFigures(S.total(), std::nullopt); });
    Json.array(Options.ByProcess ? "processes" : "types", [&] {
      for (const auto &Entry : Shown)
        Json.element([&] {
          const uint32_t Id = Entry.first;
          if (Options.ByProcess) {
            writeProcess(Json, P.processOf(Id));
            WriteResident(M.ResidentBytes[Id]);
          } else {
            writeTypeName(Json, P.Types[Id]);
          }
          WriteFigures(Entry.second, keyOf(Id));
        });
    });
  }

private:
  RowKey keyOf(uint32_t Id) const {
    if (Options.ByProcess)
      return {{}, 0, P.processOf(Id).key()};
    return {std::string(P.Types[Id].Name), P.Types[Id].Size};
  }

  void printResident(Terminal &Term) const {
    const std::optional<uint64_t> Resident = sumIfKnown(M.ResidentBytes);
    if (!Resident)
      return;
    const size_t Count = M.ResidentBytes.size();
    Term.line(formatBytes(S.total().live().Bytes) + " live, " +
              formatBytes(*Resident) + " RSS" +
              (Count > 1 ? ", summed over " + formatCount(Count) + " processes"
                         : ""));
  }

  size_t rowsToShow(bool Redraws) const {
    // The command, the RSS, the titles, the total and the cursor; a caveat may
    // wrap.
    constexpr size_t CaveatWidth = 64;
    size_t Taken = 6 + S.misses().size();
    for (const Caveat &C : caveatsOf(P, S.allocators()))
      Taken += std::max<size_t>(2, C.Text.size() / CaveatWidth + 1);
    const size_t Height = Redraws ? terminalHeight(STDOUT_FILENO) : 0;
    return Options.Display.Top.value_or(
        Height > Taken ? Height - Taken : Options.Display.rows());
  }

  Row rowOf(const Counts &Sum, const std::optional<RowKey> &Key,
            std::optional<uint64_t> Resident, std::string Name) const {
    const uint64_t Live = Sum.live().Bytes;
    Row R = {{formatBytes(Live), "-", "-", formatCount(Sum.live().Calls), "-",
              formatBytes(Sum.AtPeak.Bytes), std::move(Name)}};
    if (&Last != &Now) {
      const uint64_t Calls = Now.of(Key).callsSince(Last.of(Key));
      const std::chrono::duration<double> Seconds = Now.Time - Last.Time;
      R.Cells[1] = formatChange(Live, Last.of(Key).LiveBytes, Metric::Live);
      R.Cells[2] = formatChange(Live, First.of(Key).LiveBytes, Metric::Live);
      R.Cells[4] = formatCount(static_cast<uint64_t>(
          std::min(static_cast<double>(Calls) / Seconds.count(), 0x1p63)));
    }
    if (Options.ByProcess)
      R.Cells.insert(R.Cells.begin() + 1,
                     Resident ? formatBytes(*Resident) : "-");
    return R;
  }

  const Moment &M;
  const Profile &P;
  const TopOptions &Options;
  const Selection S;
  Reading Now;
  const Reading &First, &Last;
  /// Each with the id of its type or its process.
  std::vector<std::pair<uint32_t, Counts>> Shown;
};

} // namespace

int runTop(const TopOptions &Options) {
  Watch Seen({Options.Target});
  const DisplayOptions &Display = Options.Display;
  const std::chrono::duration<double> Interval(Options.IntervalSeconds);
  std::optional<Reading> First, Last;
  for (size_t Shown = 1;; ++Shown) {
    const Moment M = loadMoment(Options.Target, Seen, /*KeepsProcesses=*/true);
    // Seen before the reading, so that the last one has the final figures.
    const bool IsLast = Shown == Options.Count ||
                        (Seen.members().empty() && !Seen.hasLiveTree());
    const bool Redraws =
        !Display.Json && isCapableTerminal(STDOUT_FILENO) && (First || !IsLast);
    const Frame Answer(M, Options, Redraws, First, Last);
    if (Display.Json && !First)
      noteMisses(Answer.selection());
    writeOutput("-", [&](llvm::raw_ostream &Out) {
      if (Redraws)
        Out << "\x1b[H\x1b[J";
      else if (First && !Display.Json)
        Out << '\n';
      show(Answer, Display, Out, STDOUT_FILENO);
    });
    if (IsLast)
      return Success;
    Last = Answer.reading();
    if (!First)
      First = Last;
    std::this_thread::sleep_for(Interval);
    // A tree has no profile during an `exec`, or while its server restarts.
    while (Seen.members().empty()) {
      Seen.update([](const Watched &) {});
      if (!Seen.hasLiveTree())
        return Success;
      if (Seen.members().empty())
        std::this_thread::sleep_for(Interval);
    }
  }
}

} // namespace mprof
