//===- Http.h - One request on one connection -------------------*- C++ -*-===//
//
// cpp-httplib parses and answers. It bounds neither a request's size nor its
// whole time, so it is given a stream that does.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SERVE_HTTP_H
#define MEMPROF_TOOL_SERVE_HTTP_H

#include "serve/Exchange.h"

#include <memory>

namespace mprof {

class HttpService {
public:
  /// `Stop` is a descriptor that becomes readable when the server stops. With
  /// `IsLocal`, a request must name a loopback host: a web page could otherwise
  /// read the answers through a name of its own that leads here.
  HttpService(Responder Respond, int Stop, bool IsLocal);
  ~HttpService();

  /// Returns within a bounded time, and leaves the socket open.
  void converse(int Socket);

private:
  class Protocol;
  std::unique_ptr<Protocol> Inner;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SERVE_HTTP_H
