//===- Listener.cpp - Takes a bounded number of clients -------------------===//

#include "serve/Listener.h"

#include "serve/Http.h"
#include "text/Failure.h"
#include "text/Note.h"

#include "llvm/ADT/StringRef.h"

#include <csignal>
#include <future>
#include <list>
#include <netdb.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

namespace mprof {
namespace {

constexpr size_t MaxClients = 32;
constexpr int Backlog = 128, TickMillis = 500;

using Addresses = std::unique_ptr<addrinfo, void (*)(addrinfo *)>;

Addresses resolveAddress(const std::string &Address) {
  auto [Host, Port] = llvm::StringRef(Address).rsplit(':');
  const bool HasBrackets = Host.starts_with("[") && Host.ends_with("]");
  if (HasBrackets)
    Host = Host.drop_front().drop_back();
  if (uint16_t Number = 0; Host.empty() || Port.getAsInteger(10, Number) ||
                           (!HasBrackets && Host.contains(':')))
    throw Failure("--listen", "expected HOST:PORT, such as 127.0.0.1:6060 or "
                              "[::1]:6060, found '" +
                                  Address + "'");
  addrinfo Wanted = {}, *Found = nullptr;
  Wanted.ai_socktype = SOCK_STREAM;
  Wanted.ai_flags = AI_NUMERICSERV;
  if (const int Error =
          getaddrinfo(Host.str().c_str(), Port.str().c_str(), &Wanted, &Found))
    throw Failure("cannot listen on " + Address, gai_strerror(Error));
  return {Found, freeaddrinfo};
}

int listenOn(const std::string &Address) {
  const Addresses Choices = resolveAddress(Address);
  int Error = 0;
  // Only an address that this machine lacks gives way to a name's next one.
  for (const addrinfo *At = Choices.get(); At && Error != EADDRINUSE;
       At = At->ai_next) {
    const int Socket =
        socket(At->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const int On = 1;
    if (Socket >= 0 &&
        setsockopt(Socket, SOL_SOCKET, SO_REUSEADDR, &On, sizeof On) == 0 &&
        bind(Socket, At->ai_addr, At->ai_addrlen) == 0 &&
        listen(Socket, Backlog) == 0)
      return Socket;
    Error = errno;
    if (Socket >= 0)
      close(Socket);
  }
  throw Failure("cannot listen on " + Address, Error);
}

/// Nobody reads it, so it stays readable for every thread.
int watchStopSignals() {
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGINT);
  sigaddset(&Signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &Signals, nullptr);
  const int Stop = signalfd(-1, &Signals, SFD_CLOEXEC);
  if (Stop < 0)
    throw Failure("cannot wait for signals", errno);
  return Stop;
}

bool stopsWithin(int Stop, int Millis) {
  pollfd Watched = {Stop, POLLIN, 0};
  return poll(&Watched, 1, Millis) > 0;
}

void turnAway(int Client) {
  constexpr std::string_view Busy =
      "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"
      "Content-Length: 17\r\n\r\ntoo many clients\n";
  send(Client, Busy.data(), Busy.size(), MSG_NOSIGNAL);
  shutdown(Client, SHUT_WR);
  close(Client);
}

/// One thread's trouble must not end the server.
void attempt(const std::function<void()> &Work) {
  try {
    Work();
  } catch (const std::exception &Problem) {
    printNote(std::string("warning: ") + Problem.what());
  }
}

} // namespace

Listener::Listener(const std::string &Address)
    : Socket(listenOn(Address)), Stop(watchStopSignals()) {
  sockaddr_storage Own = {};
  socklen_t Size = sizeof Own;
  auto *Name = reinterpret_cast<sockaddr *>(&Own);
  char Host[NI_MAXHOST] = "", Port[NI_MAXSERV] = "";
  if (getsockname(Socket, Name, &Size) != 0 ||
      getnameinfo(Name, Size, Host, sizeof Host, Port, sizeof Port,
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    throw Failure("cannot listen on " + Address, errno);
  const std::string Numbers = Host;
  Bound =
      (Own.ss_family == AF_INET6 ? '[' + Numbers + ']' : Numbers) + ':' + Port;
  IsLoopback = Numbers == "::1" || Numbers.starts_with("127.") ||
               Numbers.starts_with("::ffff:127.");
}

Listener::~Listener() {
  close(Socket);
  close(Stop);
}

void Listener::run(const Responder &Respond,
                   const std::function<void()> &Tick) {
  HttpService Service(Respond, Stop, IsLoopback);
  // Destroying one of these waits for its thread.
  const std::future<void> Ticker = std::async(std::launch::async, [&] {
    while (!stopsWithin(Stop, TickMillis))
      attempt(Tick);
  });
  std::list<std::future<void>> Clients;
  pollfd Watched[] = {{Socket, POLLIN, 0}, {Stop, POLLIN, 0}};
  while (poll(Watched, 2, -1) <= 0 || Watched[1].revents == 0) {
    const int Client =
        accept4(Socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (Client < 0) {
      // Out of descriptors, the client stays in the queue.
      if (errno != EAGAIN)
        stopsWithin(Stop, TickMillis);
      continue;
    }
    Clients.remove_if([](const std::future<void> &Thread) {
      return Thread.wait_for(std::chrono::seconds(0)) ==
             std::future_status::ready;
    });
    if (Clients.size() == MaxClients) {
      turnAway(Client);
      continue;
    }
    try {
      Clients.push_back(std::async(std::launch::async, [&Service, Client] {
        attempt([&] { Service.converse(Client); });
        close(Client);
      }));
    } catch (const std::system_error &) {
      turnAway(Client);
    }
  }
}

} // namespace mprof
