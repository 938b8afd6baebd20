//===- Progress.cpp - One line that shows that work goes on ---------------===//

#include "text/Progress.h"

#include "text/Terminal.h"

#include <cstdio>
#include <unistd.h>

namespace mprof {

using namespace std::chrono_literals;

static constexpr const char *WipeLine = "\r\x1b[K";

// Other threads work while the profiled program may be using the terminal.
Progress::Progress()
    : IsVisible(gettid() == getpid() && isCapableTerminal(STDERR_FILENO)),
      Next(Clock::now() + 400ms) {}

Progress::~Progress() {
  if (WasShown)
    std::fputs(WipeLine, stderr);
}

void Progress::show(const std::string &Text) {
  std::fprintf(stderr, "%smemprof: %s", WipeLine, Text.c_str());
  WasShown = true;
  Next = Clock::now() + 100ms;
}

} // namespace mprof
