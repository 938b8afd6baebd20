//===- Metrics.cpp - The ledger in Prometheus' text format ----------------===//

#include "serve/Metrics.h"

#include "analysis/Selection.h"
#include "text/Text.h"
#include "watch/Moment.h"

#include <algorithm>

namespace mprof {
namespace {

/// Counters get at most so many times the limit on rows.
constexpr size_t CountersPerRow = 4;
constexpr size_t MaxLabelWidth = 1024;

/// Names that come out the same share a series, since text is what keys them.
std::string labelText(std::string_view Key, std::string_view Value) {
  std::string Text = std::string(Key) + "=\"";
  for (const char C : elide(printable(Value), MaxLabelWidth)) {
    if (C == '"' || C == '\\')
      Text += '\\';
    Text += C;
  }
  return Text + '"';
}

/// The size also keeps a type apart from the rows that are none.
std::string labelsOfType(const Type &T) {
  if (T.Name.empty())
    return labelText("type", "<unknown>");
  return labelText("type", T.Name) + ',' +
         labelText("type_size", std::to_string(T.Size));
}

using SeriesRow = SeriesSet::Rows::value_type;
using Measure = uint64_t (*)(const SeriesRow &);

uint64_t liveBytesOf(const SeriesRow &R) { return R.second.LiveBytes; }
uint64_t allBytesOf(const SeriesRow &R) { return R.second.Allocated.Bytes; }
uint64_t allCallsOf(const SeriesRow &R) { return R.second.Allocated.Calls; }

std::vector<const SeriesRow *> largestRows(const SeriesSet::Rows &All,
                                           Measure Of, size_t Limit) {
  std::vector<const SeriesRow *> Largest;
  const bool AllFit = Limit == 0 || All.size() <= Limit;
  for (const SeriesRow &R : All)
    if (AllFit || Of(R) != 0)
      Largest.push_back(&R);
  std::ranges::stable_sort(Largest, std::greater(),
                           [&](const SeriesRow *R) { return Of(*R); });
  if (!AllFit && Largest.size() > Limit)
    Largest.resize(Limit);
  return Largest;
}

void addFigures(SeriesSet::Figures &Sum, const SeriesSet::Figures &Part) {
  Sum.Allocated += Part.Allocated;
  Sum.LiveBytes = saturatingAdd(Sum.LiveBytes, Part.LiveBytes);
}

class Exposition {
public:
  void family(const std::string &Name, const char *Help,
              const SeriesSet::Rows &Rows, Measure Of) {
    if (Rows.empty())
      return;
    head(Name, Help);
    for (const SeriesRow &R : Rows)
      Text += Name + '{' + R.first + "} " + std::to_string(Of(R)) + '\n';
  }

  void gauge(const std::string &Name, const char *Help, uint64_t Value) {
    head(Name, Help);
    Text += Name + ' ' + std::to_string(Value) + '\n';
  }

  std::string Text;

private:
  void head(const std::string &Name, const char *Help) {
    Text += "# HELP " + Name + ' ' + Help + "\n# TYPE " + Name +
            (Name.ends_with("_total") ? " counter\n" : " gauge\n");
  }
};

void addProcessGauges(const Ledger &Books, Exposition &Out) {
  std::vector<std::optional<uint64_t>> Resident;
  for (const auto &[Key, Member] : Books.watch().members()) {
    if (!Member.IsRunning)
      continue;
    // One that is in sight and has no memory has just ended.
    const std::optional<uint64_t> Bytes = Member.residentBytes();
    Resident.push_back(Member.Pid == 0 ? Bytes : Bytes.value_or(0));
  }
  Out.gauge("memprof_processes", "Running processes that write a profile.",
            Resident.size());
  if (const auto Sum = sumIfKnown(Resident); Sum || Resident.empty())
    Out.gauge("memprof_resident_bytes",
              "Their resident sets, summed. A shared page counts for each.",
              Sum.value_or(0));
  Out.gauge("memprof_estimated", "1 if figures are estimates from sampling.",
            Books.isEstimated());
  Out.gauge("memprof_warnings",
            "Things that the figures lack. The server's log names them.",
            Books.warnings().size());
}

} // namespace

SeriesSet::Chosen SeriesSet::choose(const Rows &All) {
  std::set<std::string_view> HoldMost;
  for (const Measure Of : {liveBytesOf, allBytesOf, allCallsOf})
    for (const SeriesRow *R : largestRows(All, Of, Limit)) {
      if (Of == liveBytesOf)
        HoldMost.insert(R->first);
      if (Limit == 0 || Named.size() / CountersPerRow < Limit)
        Named.insert(R->first);
    }

  Chosen Result;
  Figures Rest;
  for (const auto &[Labels, Own] : All) {
    const bool IsNamed = Named.contains(Labels);
    if (IsNamed || HoldMost.contains(Labels))
      Result.Gauges[Labels] = Own;
    else
      Rest.LiveBytes = saturatingAdd(Rest.LiveBytes, Own.LiveBytes);
    Tally &Earlier = InRest[Labels];
    if (IsNamed)
      Result.Counters[Labels].Allocated = Own.Allocated - Earlier;
    else
      Earlier = Own.Allocated;
    Rest.Allocated += Earlier;
  }
  if (!All.empty())
    for (Rows *Shown : {&Result.Gauges, &Result.Counters})
      addFigures((*Shown)[RestLabels], Rest);
  return Result;
}

MetricsPage::MetricsPage(size_t Limit, std::string Allocator)
    : Allocator(std::move(Allocator)),
      Types(Limit, labelText("type", "<other>")),
      Arenas(Limit, labelText("allocator", "<other>")),
      Events(Limit, labelText("name", "<other>")) {}

std::string MetricsPage::render(const Ledger &Books) {
  const Profile &P = Books.names();
  const std::vector<AllocatorId> Shown = findAllocators(P, Allocator);
  std::map<TypeId, SeriesSet::Figures> ByType;
  std::vector<SeriesSet::Figures> ByAllocator(P.Allocators.size());
  for (const Account &A : Books.accounts()) {
    addFigures(ByAllocator[A.Allocator], {A.Allocated, A.Live.Bytes});
    if (std::ranges::binary_search(Shown, A.Allocator))
      addFigures(ByType[A.Type], {A.Allocated, A.Live.Bytes});
  }

  SeriesSet::Rows TypeRows, ArenaRows, EventRows;
  for (const auto &[Id, Sum] : ByType)
    addFigures(TypeRows[labelsOfType(P.Types[Id])], Sum);
  for (AllocatorId Id = 0; Id < P.Allocators.size(); ++Id)
    addFigures(ArenaRows[labelText("allocator", P.Allocators[Id].Name) + ',' +
                         labelText("kind", P.Allocators[Id].Kind)],
               ByAllocator[Id]);
  for (const auto &[Name, Count] : Books.counters())
    EventRows[labelText("name", Name)].Allocated += {Count, 0};

  Exposition Out;
  const SeriesSet::Chosen T = Types.choose(TypeRows);
  Out.family("memprof_live_bytes", "Bytes not yet freed, by type.", T.Gauges,
             liveBytesOf);
  Out.family("memprof_allocated_bytes_total", "Bytes ever allocated, by type.",
             T.Counters, allBytesOf);
  Out.family("memprof_allocations_total", "Blocks ever allocated, by type.",
             T.Counters, allCallsOf);
  const SeriesSet::Chosen A = Arenas.choose(ArenaRows);
  Out.family("memprof_allocator_live_bytes",
             "Bytes not yet freed. Allocators overlap, so do not add them up.",
             A.Gauges, liveBytesOf);
  Out.family("memprof_allocator_allocated_bytes_total",
             "Bytes ever allocated, by allocator.", A.Counters, allBytesOf);
  Out.family("memprof_allocator_allocations_total",
             "Blocks ever allocated, by allocator.", A.Counters, allCallsOf);
  Out.family("memprof_events_total", "The program's own counters.",
             Events.choose(EventRows).Counters, allCallsOf);
  addProcessGauges(Books, Out);
  return std::move(Out.Text);
}

} // namespace mprof
