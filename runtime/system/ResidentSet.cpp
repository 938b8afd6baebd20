//===- ResidentSet.cpp - The most memory that the process held ------------===//

#include "system/ResidentSet.h"

#include "support/Files.h"
#include "support/Memory.h"
#include "support/SystemCall.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

namespace mprof::rt {
namespace {

uint64_t InheritedBytes;

uint64_t bytesByUsage() {
  rusage Usage = {};
  systemCall(SYS_getrusage, RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss * uint64_t{1024};
}

uint64_t bytesByStatus() {
  // Not on the stack, which may be a fiber's small one.
  constexpr size_t Capacity = 16 << 10;
  auto *Text = static_cast<char *>(mapPages(Capacity));
  if (!Text)
    return 0;
  File("/proc/self/status", O_RDONLY).read(Text, Capacity - 1);
  constexpr std::string_view Key = "\nVmHWM:";
  const char *Line = strstr(Text, Key.data());
  const uint64_t KiB = Line ? strtoul(Line + Key.size(), nullptr, 10) : 0;
  unmapPages(Text, Capacity);
  return KiB * 1024;
}

} // namespace

void noteInheritedResidentSet() { InheritedBytes = bytesByUsage(); }

uint64_t largestResidentSetIfRisen() {
  const uint64_t Bytes = bytesByUsage();
  return Bytes > InheritedBytes ? Bytes : 0;
}

uint64_t largestResidentSet() {
  const uint64_t Bytes = largestResidentSetIfRisen();
  return Bytes ? Bytes : bytesByStatus();
}

} // namespace mprof::rt
