// A program that changes directory, closes every descriptor and ends with
// `_exit` keeps its profile and its files.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cc %{opt} %s -o prog \
// DEFINE:   && (mkdir home && ./prog && test "$(ls home)" = log && test "$(cat home/log)" = ready) \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

// EXPECT: profiles=1
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct Ticket {
  long id, started;
};
void *volatile sink;
static volatile int returns;

// 8,192 different stacks, so the profile has to grow after the descriptors are gone.
// EXPECT: type=Ticket in=issue_ticket stack=a13<main$ alloc_calls=8192 alloc_bytes=131072 records>=8192
static void issue_ticket(void) {
  struct Ticket *ticket = malloc(sizeof *ticket);
  sink = ticket;
}
// clang-format off
#define STEP(name, body) __attribute__((noinline)) void name(void) { body; ++returns; }
#define LEVEL(n, m) STEP(a##n, a##m(); b##m()) STEP(b##n, b##m(); a##m())
STEP(a0, issue_ticket()) STEP(b0, issue_ticket())
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6)
LEVEL(8, 7) LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11) LEVEL(13, 12);
// clang-format on

int main(void) {
  if (chdir("home"))
    return 1;
  for (int fd = 0; fd < 4096; ++fd)
    close(fd);
  // The log takes the numbers that a profiler might still believe to be its own.
  if (open("log", O_WRONLY | O_CREAT | O_APPEND, 0600) != 0)
    return 2;
  for (int fd = 1; fd < 16; ++fd)
    if (dup(0) != fd)
      return 3;
  a13();
  if (dup(0) != 16 || write(0, "ready\n", 6) != 6)
    return 4;

  // The request to stop must reach this thread, which waits for it, and no other.
  sigset_t stop;
  int number;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTERM);
  if (sigprocmask(SIG_BLOCK, &stop, NULL) || kill(getpid(), SIGTERM) ||
      sigwait(&stop, &number))
    return 5;
  _exit(returns != 16383);
}
