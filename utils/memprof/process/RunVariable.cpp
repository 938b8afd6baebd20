//===- RunVariable.cpp - Starts a run as the runtime would ----------------===//

#include "process/RunVariable.h"

#include "memprof/run_variable.h"

#include <cstdlib>
#include <filesystem>
#include <random>
#include <unistd.h>

namespace mprof {

uint64_t makeRunId() {
  std::random_device Source;
  return std::uniform_int_distribution<uint64_t>(1)(Source);
}

void startRun(uint64_t Id, const std::string &Pattern) {
  std::error_code Error;
  const std::string Folder = std::filesystem::current_path(Error);
  const std::string Value = std::to_string(Id) + ':' +
                            std::to_string(getpid()) + ':' +
                            std::to_string(run::hashOfPattern(Pattern)) + ':' +
                            (Error ? "." : Folder);
  setenv(option::Run.Variable, Value.c_str(), /*overwrite=*/1);
}

} // namespace mprof
