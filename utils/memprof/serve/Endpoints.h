//===- Endpoints.h - What each path answers ---------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SERVE_ENDPOINTS_H
#define MEMPROF_TOOL_SERVE_ENDPOINTS_H

#include "serve/Exchange.h"
#include "serve/HeapProfile.h"
#include "serve/Metrics.h"

#include <mutex>
#include <semaphore>

namespace mprof {

/// Safe to call from any thread. It makes one reading at a time.
class Endpoints {
public:
  /// Takes the first reading. Throws a Failure for a bad target.
  Endpoints(const std::vector<std::string> &Targets, std::string Allocator,
            size_t Rows);

  Reply answer(const Question &Q);
  /// Keeps up with processes between requests, unless one is being answered.
  void follow();

private:
  /// Each holds a copy of the figures.
  static constexpr int MaxWaiting = 4;

  void read();
  Reply heapProfile(const Question &Q, const char *DefaultType);
  Reply difference(const Question &Q, HeapDescription Head,
                   const std::string &Of, std::chrono::seconds Span);
  Reply exported(bool IsPage);

  const std::string Allocator;
  std::counting_semaphore<MaxWaiting> Waiting{MaxWaiting};
  std::mutex Turn; ///< Guards what follows.
  Ledger Books;
  MetricsPage Page;
  AccountValues Folded;
  std::vector<std::string> Logged; ///< The last reading's warnings.
};

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_ENDPOINTS_H
