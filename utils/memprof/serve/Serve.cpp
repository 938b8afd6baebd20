//===- Serve.cpp - Answers collectors over HTTP ---------------------------===//

#include "commands/Commands.h"
#include "file/Reader.h"
#include "serve/Endpoints.h"
#include "serve/Listener.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "watch/Watch.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <malloc.h>

namespace mprof {
namespace {

/// A folder may be empty so far, and Watch judges a pid.
void requireTarget(const std::string &Target) {
  namespace fs = llvm::sys::fs;
  if (fs::is_directory(Target) || pidNamedBy(Target))
    return;
  if (Target == "-" || (fs::exists(Target) && !fs::is_regular_file(Target)))
    throw Failure(Target, "only a regular file can be read again and again");
  InputFile File(Target);
  readHeader(File);
}

} // namespace

int runServe(const ServeOptions &Options) {
#ifdef M_ARENA_MAX
  // Readings take turns, and each thread's arena would keep a reading's memory.
  mallopt(M_ARENA_MAX, 1);
#endif
  // A log that nobody reads any more is no reason to stop.
  std::signal(SIGPIPE, SIG_IGN);
  for (const std::string &Target : Options.Targets)
    requireTarget(Target);
  Listener Port(Options.Address);
  Endpoints Site(Options.Targets, Options.Allocator, Options.Rows);
  if (!Port.isLoopback())
    printNote("warning: there is no authentication, so whoever reaches this "
              "address sees the command line, types, functions and labels");
  printNote("serving http://" + Port.address() + '/');
  Port.run([&](const Question &Q) { return Site.answer(Q); },
           [&] { Site.follow(); });
  return Success;
}

} // namespace mprof
