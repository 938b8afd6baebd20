//===- Files.h - File access that the program cannot notice -----*- C++ -*-===//
//
// None of these is a cancellation point or raises a signal. Errors are returned
// as errno values.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_FILES_H
#define MEMPROF_RUNTIME_SUPPORT_FILES_H

#include <stddef.h>
#include <stdint.h>

#include <string_view>

namespace mprof::rt {

class File {
public:
  File() = default;
  File(const char *Path, int Flags);
  File(File &&Other) noexcept { *this = static_cast<File &&>(Other); }
  File &operator=(File &&Other) noexcept;
  ~File();

  static File failure(int Error);

  explicit operator bool() const { return Descriptor >= 0; }
  int descriptor() const { return Descriptor; }
  int error() const { return Error; }

  /// Reads up to `Capacity` bytes.
  std::string_view read(void *Buffer, size_t Capacity) const;

  /// `Kind` is LOCK_SH or LOCK_EX. EWOULDBLOCK means that it is taken.
  int tryLock(int Kind) const;

private:
  int Descriptor = -1;
  int Error = 0;
};

struct FileIdentity {
  uint64_t Device = 0, Inode = 0;

  bool operator==(const FileIdentity &) const = default;
};

/// All zero where there is none.
FileIdentity identityOf(int Descriptor);
FileIdentity identityOf(const char *Path);

int removeFile(const char *Path);

int writeAll(int Descriptor, const void *Data, size_t Bytes);

/// Returns 0 if `Path` is absent, a file, or a link that may be replaced; an
/// error for a folder, a device, and anything else that must stay.
int checkReplaceable(const char *Path);

/// Makes a file that only this user can read, or fails with EEXIST.
File createNewFile(const char *Path);

/// The same, but what was at `Path` is unlinked, never written through.
File replaceFile(const char *Path);

/// Like `strerror`, which may allocate.
const char *describeError(int Error);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_FILES_H
