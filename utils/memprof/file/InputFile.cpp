//===- InputFile.cpp - A file that is read from its start -----------------===//

#include "file/InputFile.h"

#include "text/Failure.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {

InputFile::InputFile(std::string PathToOpen)
    : Path(std::move(PathToOpen)),
      Descriptor(Path == "-" ? dup(STDIN_FILENO)
                             : open(Path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (Descriptor < 0)
    throw Failure(Path, errno);
}

InputFile::~InputFile() { close(Descriptor); }

void InputFile::rewind() {
  if (lseek(Descriptor, 0, SEEK_SET) != 0)
    throw Failure(Path, errno);
}

uint64_t InputFile::size() const {
  struct stat Status = {};
  return fstat(Descriptor, &Status) == 0 ? Status.st_size : 0;
}

size_t InputFile::read(char *Into, size_t Count) {
  for (;;) {
    if (const ssize_t Got = ::read(Descriptor, Into, Count); Got >= 0)
      return Got;
    if (errno != EINTR)
      throw Failure(Path, errno);
  }
}

std::string InputFile::readAll() {
  std::string Text;
  char Chunk[4096];
  while (const size_t Got = read(Chunk, sizeof Chunk))
    Text.append(Chunk, Got);
  return Text;
}

} // namespace mprof
