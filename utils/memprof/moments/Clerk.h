//===- Clerk.h - Takes the requests for scans -------------------*- C++ -*-===//
//
// The tool's side of memprof/scan_desk.h. Any process of the run can write to
// the desk, so a request is copied, and then believed only as far as /proc
// bears it out.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_MOMENTS_CLERK_H
#define MEMPROF_TOOL_MOMENTS_CLERK_H

#include "moments/ScanPlan.h"

#include "memprof/scan_desk.h"

#include <atomic>
#include <functional>
#include <optional>
#include <thread>

namespace mprof {

struct ScanRequest : desk::Request {
  uint32_t Process = 0; ///< The asker's id as we know it.
  /// Lets it go on, with an errno value or 0. Only the first call counts.
  std::function<void(int)> Answer = {};
};

/// One thread makes it, uses it and destroys it.
class Clerk {
public:
  /// Throws a Failure.
  Clerk(const ScanPlan &Plan, uint64_t RunId);
  Clerk(const Clerk &) = delete;
  Clerk &operator=(const Clerk &) = delete;
  /// Lets all who wait go on, and nobody asks again.
  ~Clerk();

  /// The value of MEMPROF_SCAN.
  std::string address() const;

  /// From now on, another thread calls `Wake` for each new request.
  void listen(std::function<void()> Wake);

  /// False if nobody waits. A request that `Serve` does not answer gets 0.
  bool serveNext(const std::function<void(const ScanRequest &)> &Serve);

private:
  class DeathNotice;

  void release();
  std::optional<uint32_t> findAsker(const desk::Request &Asked) const;
  void freeAbandonedTickets();

  int Descriptor = -1;
  uint64_t Inode = 0;
  desk::Desk *Shared = nullptr;
  uint32_t Waiting; ///< The state of a ticket that waits.
  size_t NextTicket = 0;
  std::unique_ptr<DeathNotice> Notice;
  std::atomic<bool> IsClosing = false;
  std::thread Listener;
};

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_CLERK_H
