//===- Output.cpp - Writes a file whole or not at all ---------------------===//

#include "file/Output.h"

#include "file/InputFile.h"
#include "text/Failure.h"
#include "text/Progress.h"
#include "text/Units.h"

#include "memprof/profile_format.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <filesystem>
#include <unistd.h>

namespace mprof {
namespace {

namespace fs = llvm::sys::fs;

/// Writes to a descriptor, showing how far it has come.
class Output : public llvm::raw_ostream {
public:
  Output(int Descriptor, const std::string &Name)
      : Descriptor(Descriptor), Name(Name), IsWatched(!isatty(Descriptor)) {
    SetBufferSize(64 << 10);
  }
  ~Output() override { flush(); }

  void finish() {
    flush();
    if (Error != 0)
      throw Failure("cannot write " + Name, Error);
  }

private:
  void write_impl(const char *Bytes, size_t Count) override {
    Written += Count;
    if (IsWatched && Descriptor != STDOUT_FILENO && Meter.isDue())
      Meter.show("writing, " + formatBytes(Written) + " so far");
    while (Count != 0 && Error == 0) {
      const ssize_t Done = ::write(Descriptor, Bytes, Count);
      if (Done >= 0) {
        Bytes += Done;
        Count -= Done;
      } else if (errno != EINTR && errno != EAGAIN) {
        Error = errno;
      }
    }
  }
  uint64_t current_pos() const override { return Written; }

  int Descriptor, Error = 0;
  const std::string &Name;
  bool IsWatched;
  uint64_t Written = 0;
  Progress Meter;
};

void writeTo(int Descriptor, const std::string &Name,
             llvm::function_ref<void(llvm::raw_ostream &)> Write) {
  Output Out(Descriptor, Name);
  Write(Out);
  Out.finish();
}

void throwIf(std::error_code Error, const std::string &Path) {
  if (Error)
    throw Failure("cannot write " + Path, Error.message());
}

/// Where the links at `Path` lead. Those in /proc, which /dev/stdout leads to,
/// stand for open files and are not followed.
std::string followLinks(std::filesystem::path Path) {
  constexpr int MaxLinks = 40;
  for (int Link = 0; Link < MaxLinks; ++Link) {
    std::error_code NoLink, NoFolder;
    const auto Target = std::filesystem::read_symlink(Path, NoLink);
    const auto Folder = Path.parent_path();
    if (NoLink || std::filesystem::canonical(Folder, NoFolder)
                      .native()
                      .starts_with("/proc/"))
      break;
    Path = Folder / Target;
  }
  return Path;
}

/// One spelling of a name in a folder. A link of that name is not followed.
std::filesystem::path entryOf(const std::filesystem::path &Path) {
  std::error_code Error;
  const auto Folder = std::filesystem::weakly_canonical(
      std::filesystem::absolute(Path, Error).parent_path(), Error);
  return Error ? Path : Folder / Path.filename();
}

} // namespace

bool wouldReplaceProfile(const std::string &Path) {
  if (Path == "-" || !fs::is_regular_file(Path))
    return false;
  char Start[sizeof format::Magic] = {};
  try {
    InputFile(Path).read(Start, sizeof Start);
  } catch (const Failure &) {
    // Another user's profile is not ours to read, but may be ours to replace.
    return Path.ends_with(".mprof");
  }
  return std::ranges::equal(Start, format::Magic);
}

void refuseToReplaceProfile(const std::string &Path) {
  if (wouldReplaceProfile(Path))
    throw Failure(Path, "the output would replace the profile");
}

bool wouldReplace(const std::string &Path, const std::string &Future) {
  // Devices and pipes are written through.
  if (Path == "-" || (fs::exists(Path) && !fs::is_regular_file(Path)))
    return false;
  return entryOf(Path) == entryOf(Future) ||
         entryOf(followLinks(Path)) == entryOf(Future);
}

void writeOutput(const std::string &Path,
                 llvm::function_ref<void(llvm::raw_ostream &)> Write) {
  if (Path == "-")
    return writeTo(STDOUT_FILENO, "the output", Write);

  // A device, a pipe or an open file such as /dev/stdout is written through.
  const std::string Target = followLinks(Path);
  fs::file_status Status;
  if (!fs::status(Target, Status, /*follow=*/false) &&
      !fs::is_regular_file(Status)) {
    int Descriptor = -1;
    throwIf(fs::openFileForWrite(Path, Descriptor), Path);
    writeTo(Descriptor, Path, Write);
    close(Descriptor);
    return;
  }

  // Unless it is kept, this is removed: at a signal by LLVM, or else below.
  llvm::Expected<fs::TempFile> Draft = fs::TempFile::create(
      Target.substr(0, Target.rfind('/') + 1) + ".memprof-%%%%%%%%");
  throwIf(llvm::errorToErrorCode(Draft.takeError()), Path);
  try {
    if (fs::exists(Status))
      fs::setPermissions(Draft->FD, Status.permissions());
    writeTo(Draft->FD, Path, Write);
  } catch (...) {
    llvm::consumeError(Draft->discard());
    throw;
  }
  throwIf(llvm::errorToErrorCode(Draft->keep(Target)), Path);
}

} // namespace mprof
