//===- Writers.h - Which process writes which profile -----------*- C++ -*-===//
//
// A process keeps its profile mapped, and the mapping holds an flock. A forked
// child has both until it first allocates. The pid in a profile may be another
// container's, so it proves nothing by itself.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_WATCH_WRITERS_H
#define MEMPROF_TOOL_WATCH_WRITERS_H

#include "file/InputFile.h"
#include "process/ProcessTable.h"

#include "memprof/profile_format.h"

#include <map>
#include <memory>

namespace mprof {

uint64_t unixMicros();

/// A profile that stays readable when its file is removed or replaced.
struct OpenProfile {
  std::shared_ptr<InputFile> File;
  format::Header Header;
};
/// None unless `Path` is a regular file that starts like a profile.
std::optional<OpenProfile> openProfile(const std::string &Path);

/// Answers as of one moment, since it looks at each process only once.
class Writers {
public:
  /// The profile that the process writes, in whichever container.
  std::optional<OpenProfile> profileOf(uint32_t Pid);
  /// The process that still counts in this profile; 0 if it is out of sight.
  /// `Guess` is where to look first.
  std::optional<uint32_t> writerOf(const OpenProfile &Of, uint32_t Guess = 0);
  /// Whether its writer lives, or a child that has yet to allocate.
  bool isHeld(const OpenProfile &Of);

  const AddressSpace &spaceOf(uint32_t Pid);

private:
  std::vector<uint32_t> holdersOf(const InputFile &File);

  /// A profile is dated a little before it is mapped.
  static constexpr uint64_t SlackMicros = 1'000'000;

  uint64_t SinceUnixMicros = unixMicros() - SlackMicros;
  std::map<uint32_t, AddressSpace> Spaces;
  std::vector<ProcessEntry> All; ///< Listed when first needed.
};

/// Whether the process that made this profile still counts in it.
bool isBeingWritten(const std::string &Path);

} // namespace mprof

#endif // MEMPROF_TOOL_WATCH_WRITERS_H
