//===- ProcessTable.h - What /proc says of processes ------------*- C++ -*-===//
//
// Nothing here stops a process or sends it a signal.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_PROCESS_PROCESSTABLE_H
#define MEMPROF_TOOL_PROCESS_PROCESSTABLE_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mprof {

struct ProcessEntry {
  uint32_t Pid = 0, Parent = 0;
  uint64_t StartTicks = 0; ///< Tells it from a later process with its pid.
};

/// None for a process that is gone.
std::optional<ProcessEntry> findProcess(uint32_t Pid);
std::vector<ProcessEntry> listProcesses();

/// A file that a process has mapped, shared and writable.
struct SharedFile {
  uint64_t Inode = 0;
  std::string Range, Path; ///< As /proc spells them.
};

struct AddressSpace {
  enum State : uint8_t { Gone, Forbidden, Seen };

  State Is = Gone;
  std::vector<SharedFile> Files = {};
};
AddressSpace addressSpaceOf(uint32_t Pid);

/// The id that the process has in its own container.
uint32_t innerPidOf(uint32_t Pid);
/// The inode of its pid namespace, or 0 if that is not known.
uint64_t pidNamespaceOf(uint32_t Pid);
std::optional<uint64_t> residentBytesOf(uint32_t Pid);

/// The ids of its threads, oldest first. One that ends meanwhile may hide
/// others.
std::vector<uint32_t> listThreads(uint32_t Pid);
/// What follows `Name:` in the status of a process or a thread, or nothing.
std::string statusOf(uint32_t Id, std::string_view Name);
/// What follows `Name` at the start of a line of `Text`, without blanks.
std::string_view valueIn(std::string_view Text, std::string_view Name);
/// None for a file of a process that is gone, or is not ours to look at.
std::optional<std::string> readIfAllowed(const std::string &Path);

/// `/proc/PID`.
std::string procFolder(uint32_t Pid);

} // namespace mprof

#endif // MEMPROF_TOOL_PROCESS_PROCESSTABLE_H
