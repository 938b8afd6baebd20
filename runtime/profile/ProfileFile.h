//===- ProfileFile.h - The mapped file that holds the counts ----*- C++ -*-===//
//
// No descriptor is kept, since the program may close or reuse it. Where the
// file cannot be had or cannot grow, the records go to anonymous memory, so the
// API and the typed report stay right. Changes need the runtime lock.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_PROFILE_PROFILEFILE_H
#define MEMPROF_RUNTIME_PROFILE_PROFILEFILE_H

#include "support/Files.h"
#include "support/Support.h"

#include "memprof/profile_format.h"

#include <stddef.h>

#include <span>

namespace mprof::rt {

/// The file is mapped in segments, and no record lies across two.
inline constexpr unsigned SegmentShift = 22;
inline constexpr size_t SegmentBytes = size_t{1} << SegmentShift;
inline constexpr size_t MaxProfileBytes = size_t{512} << 20;

MEMPROF_LOCAL inline char *Segments[MaxProfileBytes / SegmentBytes];

MEMPROF_INLINE char *profileAt(size_t Offset) {
  return Segments[Offset >> SegmentShift] + (Offset & (SegmentBytes - 1));
}

MEMPROF_INLINE format::Header &profileHeader() {
  return *reinterpret_cast<format::Header *>(Segments[0]);
}

/// Starts this process's profile, dropping any that it inherited. Returns false
/// when there is not even memory for it.
bool openProfile();

/// The same for a child that may never allocate: see UnusedProfiles.h. Returns
/// false, in silence, if no file can be had.
bool openUnusedProfile();

/// One of these two follows. Removal returns whether the file is gone.
void useProfile();
bool removeUnusedProfile();

std::span<char *const> mappedSegments();

/// More than the header says, once the file has failed to grow.
const size_t &usedProfileBytes();

MEMPROF_LOCAL inline uint32_t ProfileGeneration;

/// Changes with each `openProfile`. Never 0 after the first.
inline uint32_t profileGeneration() { return ProfileGeneration; }

/// Null when the profile has no file.
const char *profilePath();

bool isProfileFile(const char *Other);

/// Appends `Head`, which starts with a format::Record, and then `TailBytes`
/// from `Tail`, or zeros. Returns 0 when there is no room.
format::Ref appendRecord(const void *Head, size_t HeadBytes, size_t Alignment,
                         size_t TailBytes, const void *Tail);

template <class T>
format::Ref appendRecord(const T &Head, size_t TailBytes = 0,
                         const void *Tail = nullptr) {
  return appendRecord(&Head, sizeof Head, alignof(T), TailBytes, Tail);
}

template <class T> T *recordAt(format::Ref Ref) {
  return Ref ? reinterpret_cast<T *>(
                   profileAt(size_t{Ref} * format::RecordAlignment))
             : nullptr;
}

/// Cuts the file to what is used. It can still grow afterwards.
void trimProfile();

/// Writes `Header`, and all records as they are now. Returns an errno value.
int copyProfile(format::Header &Header, const File &To);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_PROFILE_PROFILEFILE_H
