//===- ProfileOutput.cpp - Where a command puts a new profile -------------===//

#include "watch/ProfileOutput.h"

#include "file/Output.h"
#include "file/Writer.h"
#include "text/Failure.h"
#include "watch/Writers.h"

#include <sys/stat.h>
#include <unistd.h>

namespace mprof {

void checkBinaryOutput(const std::string &Path) {
  if (Path == "-" && isatty(STDOUT_FILENO))
    throw Failure("the output is binary; name a file for it with -o");
}

void checkProfileOutput(const std::string &Path) {
  if (Path == "-")
    return checkBinaryOutput(Path);
  if (isBeingWritten(Path))
    throw Failure(Path,
                  "the output would replace the profile of a running process");
  struct stat Status = {};
  if (stat(Path.c_str(), &Status) == 0 && S_ISDIR(Status.st_mode))
    throw Failure("cannot write " + Path, EISDIR);
  // A link, a device or a pipe needs nothing of the folder that it is in.
  if (lstat(Path.c_str(), &Status) == 0 && !S_ISREG(Status.st_mode))
    return;
  const std::string Folder = Path.substr(0, Path.rfind('/') + 1) + '.';
  if (access(Folder.c_str(), W_OK) != 0)
    throw Failure("cannot write " + Path, errno);
}

void writePrivateProfile(const Profile &P, const std::string &Path) {
  umask(S_IRWXG | S_IRWXO);
  writeOutput(Path, [&](llvm::raw_ostream &Out) { writeProfile(P, Out); });
}

} // namespace mprof
