//===- Metrics.h - The ledger in Prometheus' text format --------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SERVE_METRICS_H
#define MEMPROF_TOOL_SERVE_METRICS_H

#include "serve/Ledger.h"

namespace mprof {

/// Chooses which of many things get series of their own. A counter's series
/// stays once it is there, and counts from then on: what came before remains in
/// the rest. So no counter falls, and they always add up to the whole.
class SeriesSet {
public:
  struct Figures {
    Tally Allocated;
    uint64_t LiveBytes = 0;
  };
  /// By the text of their labels.
  using Rows = std::map<std::string, Figures>;
  struct Chosen {
    Rows Gauges, Counters;
  };

  /// A `Limit` of zero is none.
  SeriesSet(size_t Limit, std::string RestLabels)
      : Limit(Limit), RestLabels(std::move(RestLabels)) {}

  /// `All` has every thing that an earlier call had.
  Chosen choose(const Rows &All);

private:
  const size_t Limit;
  const std::string RestLabels;
  std::set<std::string> Named;
  std::map<std::string, Tally> InRest;
};

class MetricsPage {
public:
  /// Types are those of the allocators that `Allocator` matches.
  MetricsPage(size_t Limit, std::string Allocator);

  std::string render(const Ledger &Books);

private:
  const std::string Allocator;
  SeriesSet Types, Arenas, Events;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_METRICS_H
