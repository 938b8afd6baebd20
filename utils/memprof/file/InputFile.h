//===- InputFile.h - A file that is read from its start ---------*- C++ -*-===//
//
// It is read and not mapped, because a running program may shorten its profile
// at any time, and so that a pipe works too.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_FILE_INPUTFILE_H
#define MEMPROF_TOOL_FILE_INPUTFILE_H

#include <cstdint>
#include <string>

namespace mprof {

class InputFile {
public:
  /// `-` is standard input. Throws a Failure, as reading does.
  explicit InputFile(std::string Path);
  InputFile(const InputFile &) = delete;
  InputFile &operator=(const InputFile &) = delete;
  ~InputFile();

  const std::string &path() const { return Path; }
  int descriptor() const { return Descriptor; }
  /// Starts again. Not for a pipe.
  void rewind();

  /// Zero for a pipe.
  uint64_t size() const;
  /// Reads up to `Count` bytes; none only at the end.
  size_t read(char *Into, size_t Count);
  std::string readAll();

private:
  std::string Path;
  int Descriptor;
};

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_INPUTFILE_H
