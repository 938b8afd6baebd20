//===- Top.cpp - What a running process holds right now -------------------===//

#include "commands/Inputs.h"
#include "commands/Printer.h"
#include "commands/Processes.h"
#include "export/JsonParts.h"
#include "file/Reader.h"
#include "text/Units.h"

#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

namespace mprof {
namespace {

using Clock = std::chrono::steady_clock;

/// A file or folder of that name comes before a process.
std::string findTarget(const std::string &Target) {
  uint32_t Pid = 0;
  if (access(Target.c_str(), F_OK) == 0 ||
      llvm::StringRef(Target).getAsInteger(10, Pid))
    return Target;
  return profileOf(Pid);
}

/// Leaves out a file that a starting process has yet to give a header.
Paths listStarted(const std::string &Path, bool IsQuiet) {
  Paths Files = listProfiles({Path}, IsQuiet);
  if (std::ranges::any_of(
          Files, [](const auto &F) { return peekHeader(F).has_value(); }))
    std::erase_if(Files, [](const auto &F) { return !peekHeader(F); });
  return Files;
}

/// One reading of the profile, by names that hold from one to the next.
struct Reading {
  using TypeKey = std::pair<std::string, uint64_t>;

  Clock::time_point Time;
  Counts Total;
  std::map<TypeKey, Counts> Types;

  static TypeKey keyOf(const Type &T) { return {std::string(T.Name), T.Size}; }

  Counts of(const Type &T) const {
    const auto Found = Types.find(keyOf(T));
    return Found == Types.end() ? Counts() : Found->second;
  }
};

class Frame {
public:
  /// Growth is measured from `First` and from `Last`, once there are such.
  Frame(const Profile &P, const TopOptions &Options, bool Redraws,
        const std::optional<Reading> &First, const std::optional<Reading> &Last)
      : P(P), Options(Options), S(P, Options.Select),
        Now{Clock::now(), S.total(), {}}, First(First ? *First : Now),
        Last(Last ? *Last : Now) {
    Types = rank(S, S.records(), Dimension::Type, Metric::Bytes, 0).Top;
    for (const Group &G : Types)
      Now.Types[Reading::keyOf(P.Types[G.Key])] = G.Sum;
    std::ranges::stable_sort(Types, std::greater(),
                             [](const Group &G) { return G.Sum.live().Bytes; });
    if (const size_t Rows = rowsToShow(Redraws);
        Rows != 0 && Types.size() > Rows)
      Types.resize(Rows);
  }

  const Reading &reading() const { return Now; }
  const Selection &selection() const { return S; }

  void print(Terminal &Term) const {
    Printer Print(Term, S, Options.Display);
    Print.printRun();
    // A redraw would wipe these from standard error.
    for (const std::string &Miss : S.misses())
      Term.paragraph("warning: ", Miss, Style::Bad);
    Term.blankLine();
    Table T = {{{"LIVE", Column::Figure, Style::Bold},
                {"GROWTH"},
                {"SINCE START", Column::Optional},
                {"BLOCKS", Column::Optional},
                {"CALLS/S", Column::Optional},
                {"PEAK", Column::Optional},
                {"TYPE", Column::Name, Style::Name}}};
    T.Rows.push_back(rowOf(Now.Total, Last.Total, First.Total, "(all)"));
    T.Rows.back().Look = Style::Bold;
    for (const Group &G : Types)
      T.Rows.push_back(rowOf(G.Sum, Last.of(P.Types[G.Key]),
                             First.of(P.Types[G.Key]), Print.typeName(G.Key)));
    Term.table(std::move(T));
  }

  void write(JsonWriter &Json) const {
    const auto WriteFigures = [&](const Counts &Sum, const Counts &Before,
                                  const Counts &AtFirst) {
      writeCounts(Json, Sum);
      Json.difference("growth_bytes", Sum.live().Bytes, Before.live().Bytes);
      Json.difference("total_growth_bytes", Sum.live().Bytes,
                      AtFirst.live().Bytes);
    };
    writeRun(Json, S);
    Json.object("totals",
                [&] { WriteFigures(Now.Total, Last.Total, First.Total); });
    Json.array("types", [&] {
      for (const Group &G : Types)
        Json.element([&] {
          const Type &T = P.Types[G.Key];
          writeTypeName(Json, T);
          WriteFigures(G.Sum, Last.of(T), First.of(T));
        });
    });
  }

private:
  size_t rowsToShow(bool Redraws) const {
    // The command, the titles, the total and the cursor; a caveat may wrap.
    constexpr size_t CaveatWidth = 64;
    size_t Taken = 5 + S.misses().size();
    for (const Caveat &C : caveatsOf(P, S.allocators()))
      Taken += std::max<size_t>(2, C.Text.size() / CaveatWidth + 1);
    const size_t Height = Redraws ? terminalHeight(STDOUT_FILENO) : 0;
    return Options.Display.Top.value_or(
        Height > Taken ? Height - Taken : Options.Display.rows());
  }

  Row rowOf(const Counts &Sum, const Counts &Before, const Counts &AtFirst,
            std::string Name) const {
    const uint64_t Live = Sum.live().Bytes;
    Row R = {{formatBytes(Live), "-", "-", formatCount(Sum.live().Calls), "-",
              formatBytes(Sum.AtPeak.Bytes), std::move(Name)}};
    if (&Last == &Now)
      return R;
    const uint64_t Calls =
        Sum.Allocated.Calls -
        std::min(Sum.Allocated.Calls, Before.Allocated.Calls);
    const std::chrono::duration<double> Seconds = Now.Time - Last.Time;
    R.Cells[1] = formatChange(Live, Before.live().Bytes, Metric::Live);
    R.Cells[2] = formatChange(Live, AtFirst.live().Bytes, Metric::Live);
    R.Cells[4] = formatCount(static_cast<uint64_t>(
        std::min(static_cast<double>(Calls) / Seconds.count(), 0x1p63)));
    return R;
  }

  const Profile &P;
  const TopOptions &Options;
  const Selection S;
  Reading Now;
  const Reading &First, &Last;
  std::vector<Group> Types;
};

} // namespace

int runTop(const TopOptions &Options) {
  const std::string Path = findTarget(Options.Target);
  const DisplayOptions &Display = Options.Display;
  std::optional<Reading> First, Last;
  for (size_t Shown = 1;; ++Shown) {
    const Paths Files = listStarted(Path, /*IsQuiet=*/Shown > 1);
    // Asked before the reading, so that the last one has the final figures.
    const bool IsLast =
        Shown == Options.Count || std::ranges::none_of(Files, isBeingWritten);
    const Profile P = loadProfiles(Files);
    const bool Redraws =
        !Display.Json && isCapableTerminal(STDOUT_FILENO) && (First || !IsLast);
    const Frame Answer(P, Options, Redraws, First, Last);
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
    std::this_thread::sleep_for(
        std::chrono::duration<double>(Options.IntervalSeconds));
  }
}

} // namespace mprof
