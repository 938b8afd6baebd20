//===- Listener.h - Takes a bounded number of clients -----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SERVE_LISTENER_H
#define MEMPROF_TOOL_SERVE_LISTENER_H

#include "serve/Exchange.h"

namespace mprof {

class Listener {
public:
  /// `Address` is `HOST:PORT`. Throws a Failure if it cannot be had. From here
  /// on, SIGINT and SIGTERM wait for `run`.
  explicit Listener(const std::string &Address);
  Listener(const Listener &) = delete;
  Listener &operator=(const Listener &) = delete;
  ~Listener();

  /// What was bound, in numbers.
  const std::string &address() const { return Bound; }
  bool isLoopback() const { return IsLoopback; }

  /// Answers until one of those signals comes. Calls `Tick` now and then, on a
  /// thread of its own.
  void run(const Responder &Respond, const std::function<void()> &Tick);

private:
  int Socket = -1, Stop = -1;
  std::string Bound;
  bool IsLoopback = false;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_LISTENER_H
