//===- Exchange.h - A request and its answer --------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SERVE_EXCHANGE_H
#define MEMPROF_TOOL_SERVE_EXCHANGE_H

#include <chrono>
#include <functional>
#include <map>
#include <string>

namespace mprof {

/// A GET or a HEAD.
struct Question {
  std::string Path;
  std::multimap<std::string, std::string> Parameters;
  /// False if the client left or the server stopped before the time was up.
  std::function<bool(std::chrono::seconds)> Wait;
};

struct Reply {
  int Status = 200;
  std::string Body;
  const char *ContentType = "text/plain; charset=utf-8";
};

/// Called from several threads at once.
using Responder = std::function<Reply(const Question &)>;

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_EXCHANGE_H
