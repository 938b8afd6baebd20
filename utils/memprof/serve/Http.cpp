//===- Http.cpp - One request on one connection ---------------------------===//

#include "serve/Http.h"

#include "llvm/ADT/StringRef.h"

#include <arpa/inet.h>
#include <httplib.h>
#include <poll.h>
#include <utility>

namespace mprof {
namespace {

using namespace std::chrono_literals;

constexpr size_t MaxRequestBytes = 8192;
constexpr std::chrono::seconds TimeToAsk = 5s, TimeToListen = 30s;

// Which of its functions are virtual depends on the library's version.
// NOLINTBEGIN(modernize-use-override)
class BoundedStream : public httplib::Stream {
public:
  BoundedStream(int Socket, int Stop) : Socket(Socket), Stop(Stop) {
    allow(TimeToAsk);
  }

  void allow(std::chrono::seconds Time) { Deadline = Clock::now() + Time; }

  /// False if the time ran out, or the server stops.
  bool await(short Events) const {
    pollfd Watched[] = {{Socket, Events, 0}, {Stop, POLLIN, 0}};
    for (auto Now = Clock::now(); Now < Deadline; Now = Clock::now())
      if (poll(Watched, 2, static_cast<int>((Deadline - Now) / 1ms + 1)) > 0)
        return Watched[1].revents == 0;
    return false;
  }

  /// False if the client left, or the server stops.
  bool rest(std::chrono::seconds Time) {
    allow(Time);
    return !await(POLLRDHUP) && Clock::now() >= Deadline;
  }

  /// Closing with input unread would reset the connection, and lose the answer.
  void drain() {
    shutdown(Socket, SHUT_WR);
    allow(1s);
    while (await(POLLIN) && recv(Socket, Request, sizeof Request, 0) > 0) {
    }
  }

  ssize_t read(char *Into, size_t Size) {
    if (Taken == Received) {
      if (Received == sizeof Request || !await(POLLIN))
        return -1;
      const ssize_t Got =
          recv(Socket, Request + Received, sizeof Request - Received, 0);
      if (Got <= 0)
        return Got;
      Received += Got;
    }
    Size = std::min(Size, Received - Taken);
    std::memcpy(Into, Request + Taken, Size);
    Taken += Size;
    return static_cast<ssize_t>(Size);
  }

  ssize_t write(const char *Bytes, size_t Size) {
    if (!std::exchange(IsAnswering, true))
      allow(TimeToListen);
    for (size_t Sent = 0; Sent < Size;) {
      if (!await(POLLOUT))
        return -1;
      const ssize_t Done =
          send(Socket, Bytes + Sent, Size - Sent, MSG_NOSIGNAL);
      if (Done < 0 && errno != EAGAIN)
        return -1;
      Sent += std::max<ssize_t>(Done, 0);
    }
    return static_cast<ssize_t>(Size);
  }

  bool is_readable() const { return true; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  socket_t socket() const { return Socket; }
  // No answer depends on who asks.
  void get_remote_ip_and_port(std::string &, int &) const {}
  void get_local_ip_and_port(std::string &, int &) const {}

private:
  using Clock = std::chrono::steady_clock;

  const int Socket, Stop;
  Clock::time_point Deadline;
  char Request[MaxRequestBytes];
  size_t Received = 0, Taken = 0;
  bool IsAnswering = false;
};
// NOLINTEND(modernize-use-override)

/// Any port will do, since a tunnel may have its own.
bool namesLoopback(llvm::StringRef Host) {
  if (Host.consume_front("[")) {
    in6_addr Address = {};
    return inet_pton(AF_INET6, Host.split(']').first.str().c_str(), &Address) ==
               1 &&
           IN6_IS_ADDR_LOOPBACK(&Address);
  }
  Host = Host.split(':').first;
  in_addr Address = {};
  return Host.equals_insensitive("localhost") ||
         (inet_pton(AF_INET, Host.str().c_str(), &Address) == 1 &&
          ntohl(Address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

/// The stream of the request that this thread answers.
thread_local BoundedStream *CurrentStream;

} // namespace

class HttpService::Protocol : httplib::Server {
public:
  Protocol(Responder Respond, int Stop, bool IsLocal)
      : Respond(std::move(Respond)), Stop(Stop), IsLocal(IsLocal) {
    // This comes before a body is read, so none ever is.
    set_pre_routing_handler(
        [this](const httplib::Request &In, httplib::Response &Out) {
          Reply R = replyTo(In);
          Out.status = R.Status;
          Out.body = std::move(R.Body);
          Out.set_header("Content-Type", R.ContentType);
          Out.set_header("X-Content-Type-Options", "nosniff");
          Out.set_header("Cache-Control", "no-store");
          Out.set_header("Allow", "GET, HEAD");
          // With this, pprof shows the text of an error.
          Out.set_header("X-Go-Pprof", "1");
          return HandlerResponse::Handled;
        });
  }

  void converse(int Socket) {
    BoundedStream Stream(Socket, Stop);
    CurrentStream = &Stream;
    process(Stream);
    CurrentStream = nullptr;
    Stream.drain();
  }

private:
  /// Later versions of the library also take both ends' addresses.
  template <class Stream> void process(Stream &From) {
    bool IsClosed = false;
    if constexpr (requires { process_request(From, true, IsClosed, simplify); })
      process_request(From, /*close_connection=*/true, IsClosed, simplify);
    else
      process_request(From, "", 0, "", 0, /*close_connection=*/true, IsClosed,
                      simplify);
  }

  /// Ranges could multiply an answer, and Brotli takes seconds over a page.
  static void simplify(httplib::Request &In) {
    In.ranges.clear();
    const bool TakesGzip =
        In.get_header_value("Accept-Encoding").find("gzip") !=
        std::string::npos;
    In.headers.erase("Accept-Encoding");
    if (TakesGzip)
      In.set_header("Accept-Encoding", "gzip");
  }

  Reply replyTo(const httplib::Request &In) const {
    if (In.method != "GET" && In.method != "HEAD")
      return {405, "this server only reads: use GET\n"};
    // A browser always names a host.
    if (IsLocal && In.has_header("Host") &&
        !namesLoopback(In.get_header_value("Host")))
      return {403, "on loopback, the Host must be localhost or a loopback "
                   "address\n"};
    try {
      return Respond({In.path, In.params, [](std::chrono::seconds Time) {
                        return CurrentStream->rest(Time);
                      }});
    } catch (const std::exception &Problem) {
      return {500, std::string(Problem.what()) + '\n'};
    }
  }

  const Responder Respond;
  const int Stop;
  const bool IsLocal;
};

HttpService::HttpService(Responder Respond, int Stop, bool IsLocal)
    : Inner(std::make_unique<Protocol>(std::move(Respond), Stop, IsLocal)) {}

HttpService::~HttpService() = default;

void HttpService::converse(int Socket) { Inner->converse(Socket); }

} // namespace mprof
