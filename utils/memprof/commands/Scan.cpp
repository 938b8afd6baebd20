//===- Scan.cpp - Scans a running process or a core file ------------------===//

#include "commands/Commands.h"
#include "file/Output.h"
#include "file/Writer.h"
#include "scan/Scanner.h"
#include "target/LiveTarget.h"
#include "text/Failure.h"
#include "text/Note.h"
#include "watch/Watch.h"

#include <sys/stat.h>

namespace mprof {

int runScan(const ScanOptions &Options) {
  const std::optional<uint32_t> Pid = pidNamedBy(Options.Target);
  if (!Pid)
    throw Failure(Options.Target, "no such process");
  const Profile P = scanCapture(
      captureProcess(stopProcess(*Pid), Options.ProfilePath), "live");
  // A profile holds the command line, so only its owner may read it.
  umask(S_IRWXG | S_IRWXO);
  writeOutput(Options.Output,
              [&](llvm::raw_ostream &Out) { writeProfile(P, Out); });
  printNote("wrote " + Options.Output);
  return Success;
}

} // namespace mprof
