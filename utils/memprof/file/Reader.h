//===- Reader.h - Reads a profile file --------------------------*- C++ -*-===//
//
// Nothing in the file is trusted. Without a sound header, reading throws a
// Failure; after it, damage costs only what it touches and adds a warning.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_FILE_READER_H
#define MEMPROF_TOOL_FILE_READER_H

#include "model/Profile.h"

#include <functional>
#include <optional>

namespace mprof {

class InputFile;

/// Told now and then how many bytes of how many have been read.
using ReadProgress = std::function<void(uint64_t Done, uint64_t Total)>;

Profile readProfile(const std::string &Path, const ReadProgress &Progress = {});
/// These two read a regular file again, from its start.
Profile readProfile(InputFile &File);
format::Header readHeader(InputFile &File);

/// Told each bucket's offset in the file, and its key.
using BucketVisitor = std::function<void(uint64_t, const RecordKey &)>;

Profile parseProfile(std::string_view Bytes, BucketVisitor OnBucket = {});

/// None unless `Path` is a regular file that starts like a profile.
std::optional<format::Header> peekHeader(const std::string &Path);

/// Whether the file repeats blocks that a process's own profile has.
inline bool isCopy(const format::Header &Header) {
  return Header.Flags & (format::Snapshot | format::Merged);
}

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_READER_H
