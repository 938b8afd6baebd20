//===- Failure.h - Why a command cannot go on -------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TEXT_FAILURE_H
#define MEMPROF_TOOL_TEXT_FAILURE_H

#include "text/Text.h"

#include <cstring>
#include <stdexcept>

namespace mprof {

/// Bad usage or a bad file. The tool prints the one line and exits with 2.
class Failure : public std::runtime_error {
public:
  explicit Failure(std::string_view Message)
      : runtime_error(printable(Message)) {}
  Failure(const std::string &Subject, const std::string &Problem)
      : Failure(Subject + ": " + Problem) {}
  Failure(const std::string &Subject, int Errno)
      : Failure(Subject, std::strerror(Errno)) {}
};

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_FAILURE_H
