//===- RunVariable.cpp - Starts a run as the runtime would ----------------===//

#include "commands/RunVariable.h"

#include <cstdlib>
#include <filesystem>
#include <random>
#include <unistd.h>

namespace mprof {
namespace {

uint64_t mix(uint64_t First, uint64_t Second) {
  uint64_t Hash = 0;
  for (const uint64_t Word : {First, Second})
    Hash = (Hash ^ (Hash >> 29) ^ Word) * 0x9e3779b97f4a7c15;
  return Hash ^ (Hash >> 32);
}

/// Must equal the runtime's `hashOfText`.
uint64_t hashOfPattern(std::string_view Text) {
  uint64_t Hash = Text.size();
  for (; Text.size() >= sizeof Hash; Text.remove_prefix(sizeof Hash)) {
    uint64_t Word = 0;
    Text.copy(reinterpret_cast<char *>(&Word), sizeof Word);
    Hash = mix(Hash, Word);
  }
  uint64_t Rest = 0;
  for (const char C : Text)
    Rest = Rest << 8 | static_cast<unsigned char>(C);
  return mix(Hash, Rest);
}

} // namespace

uint64_t makeRunId() {
  std::random_device Source;
  return std::uniform_int_distribution<uint64_t>(1)(Source);
}

void startRun(uint64_t Id, const std::string &Pattern) {
  std::error_code Error;
  const std::string Folder = std::filesystem::current_path(Error);
  const std::string Value =
      std::to_string(Id) + ':' + std::to_string(getpid()) + ':' +
      std::to_string(hashOfPattern(Pattern)) + ':' + (Error ? "." : Folder);
  setenv("MEMPROF_RUN", Value.c_str(), /*overwrite=*/1);
}

} // namespace mprof
