//===- Files.cpp - How commands read and write ----------------------------===//

#include "commands/Files.h"

#include "file/Reader.h"
#include "model/Merger.h"
#include "text/Failure.h"
#include "text/Progress.h"
#include "text/Units.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <glob.h>
#include <set>
#include <unistd.h>

namespace mprof {
namespace {

namespace fs = llvm::sys::fs;

std::vector<std::string> listProfiles(const std::vector<std::string> &Paths) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    if (!fs::is_directory(Path)) {
      Files.push_back(Path);
      continue;
    }
    const size_t Before = Files.size();
    for (std::string &File : expandGlob(escapeGlob(Path) + "/*"))
      if (File.ends_with(".mprof") || peekHeader(File))
        Files.push_back(std::move(File));
    if (Files.size() == Before)
      throw Failure(Path, "a folder with no profile in it");
  }
  return Files;
}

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

} // namespace

std::vector<std::string> expandGlob(const std::string &Glob) {
  glob_t Found = {};
  std::vector<std::string> Paths;
  if (glob(Glob.c_str(), 0, nullptr, &Found) == 0)
    Paths.assign(Found.gl_pathv, Found.gl_pathv + Found.gl_pathc);
  globfree(&Found);
  return Paths;
}

std::string escapeGlob(std::string_view Text) {
  std::string Glob;
  for (const char C : Text) {
    if (C == '*' || C == '?' || C == '[' || C == '\\')
      Glob += '\\';
    Glob += C;
  }
  return Glob;
}

Profile loadProfiles(const std::vector<std::string> &Paths) {
  const std::vector<std::string> Files = listProfiles(Paths);
  Progress Meter;
  const auto Read = [&](size_t At) {
    return readProfile(Files[At], [&](uint64_t Done, uint64_t Total) {
      if (Meter.isDue())
        Meter.show("reading profile " + formatCount(At + 1) + " of " +
                   formatCount(Files.size()) + ", " + formatShare(Done, Total));
    });
  };
  if (Files.size() == 1)
    return Read(0);

  Merger Sum;
  std::set<std::tuple<uint64_t, uint32_t, uint64_t>> Processes;
  for (size_t At = 0; At < Files.size(); ++At) {
    Profile P = Read(At);
    const RunInfo &Run = P.Run;
    if (!Run.Merged &&
        !Processes.insert({Run.RunId, Run.Pid, Run.StartUnixMicros}).second)
      P.Warnings.push_back("process " + std::to_string(Run.Pid) +
                           " is in more than one file, and counts each time");
    Sum.add(P);
  }
  return Sum.finish();
}

void writeOutput(const std::string &Path,
                 llvm::function_ref<void(llvm::raw_ostream &)> Write) {
  if (Path == "-")
    return writeTo(STDOUT_FILENO, "the output", Write);

  // A device, a pipe or a link such as /dev/stdout is written through.
  fs::file_status Status;
  if (!fs::status(Path, Status, /*follow=*/false) &&
      !fs::is_regular_file(Status)) {
    int Descriptor = -1;
    throwIf(fs::openFileForWrite(Path, Descriptor), Path);
    writeTo(Descriptor, Path, Write);
    close(Descriptor);
    return;
  }

  // Unless it is kept, this is removed: at a signal by LLVM, or else below.
  llvm::Expected<fs::TempFile> Draft = fs::TempFile::create(
      Path.substr(0, Path.rfind('/') + 1) + ".memprof-%%%%%%%%");
  throwIf(llvm::errorToErrorCode(Draft.takeError()), Path);
  try {
    if (fs::exists(Status))
      fs::setPermissions(Draft->FD, Status.permissions());
    writeTo(Draft->FD, Path, Write);
  } catch (...) {
    llvm::consumeError(Draft->discard());
    throw;
  }
  throwIf(llvm::errorToErrorCode(Draft->keep(Path)), Path);
}

void printNote(std::string_view Text) {
  std::fprintf(stderr, "memprof: %s\n", printable(Text).c_str());
}

} // namespace mprof
