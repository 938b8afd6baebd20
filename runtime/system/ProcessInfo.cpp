//===- ProcessInfo.cpp - What /proc says about processes ------------------===//

#include "system/ProcessInfo.h"

#include "support/Files.h"
#include "support/SystemCall.h"
#include "support/Text.h"
#include "system/Clock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>

#include <algorithm>

namespace mprof::rt {
namespace {

/// One line of /proc/PID/stat: `pid (name) state parent ...`.
class ProcessStatus {
public:
  explicit ProcessStatus(uint64_t Pid) {
    char Path[48];
    Text(Path) << "/proc/" << Pid << "/stat";
    const std::string_view Line =
        File(Path, O_RDONLY).read(Buffer, sizeof Buffer);
    const size_t Open = Line.find('('), Close = Line.rfind(')');
    if (Open < Close && Close < Line.size()) {
      Name = {Line.data() + Open + 1, Close - Open - 1};
      Fields = {Line.data() + Close, Line.size() - Close};
    }
  }

  bool isOneOf(std::initializer_list<std::string_view> Names) const {
    return std::find(Names.begin(), Names.end(), Name) != Names.end();
  }
  uint64_t parent() const { return field(4); }
  uint64_t startTicks() const { return field(22); }

private:
  uint64_t field(int Number) const {
    std::string_view Rest = Fields;
    for (int At = 2; At < Number; ++At)
      Rest.remove_prefix(Rest.find(' ') + 1);
    return consumeNumber(Rest);
  }

  char Buffer[512];
  std::string_view Name, Fields;
};

/// Autoconf's script starts again as `bash ./configure`.
bool runsConfigureScript(uint64_t Shell) {
  char Path[48], Buffer[512] = {};
  Text(Path) << "/proc/" << Shell << "/cmdline";
  File(Path, O_RDONLY).read(Buffer, sizeof Buffer - 2);
  const std::string_view Script = Buffer + strlen(Buffer) + 1;
  return Script == "configure" || Script.ends_with("/configure");
}

} // namespace

const char *programName() {
  const auto *Path = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  // The C library may not have started yet.
  if (*program_invocation_short_name || !Path)
    return program_invocation_short_name;
  const char *Slash = strrchr(Path, '/');
  return Slash ? Slash + 1 : Path;
}

const Name *commandLine() {
  static char Buffer[8192];
  const size_t Length =
      File("/proc/self/cmdline", O_RDONLY).read(Buffer, sizeof Buffer).size();
  if (Length == 0)
    return internName(program_invocation_name);
  std::replace(Buffer, Buffer + Length, '\0', ' ');
  return internName({Buffer, Length - 1});
}

bool startedByBuildTool() {
  uint64_t Pid = std::max(systemCall(SYS_getppid), 0L);
  for (int Shells = 0; Shells < 8 && Pid > 0; ++Shells) {
    const ProcessStatus Ancestor(Pid);
    if (Ancestor.isOneOf({"make", "gmake", "ninja", "ninja-build", "samu",
                          "cmake", "meson", "configure"}))
      return true;
    if (!Ancestor.isOneOf({"sh", "dash", "bash", "libtool"}))
      return false;
    if (runsConfigureScript(Pid))
      return true;
    Pid = Ancestor.parent();
  }
  return false;
}

uint32_t pidNamespace() {
  return static_cast<uint32_t>(identityOf("/proc/self/ns/pid").Inode);
}

uint64_t processStartUnixMicros() {
  const uint64_t BootMicros =
      microsOf(CLOCK_REALTIME) - microsOf(CLOCK_BOOTTIME);
  return BootMicros + ProcessStatus(processId()).startTicks() * 1'000'000 /
                          getauxval(AT_CLKTCK);
}

} // namespace mprof::rt
