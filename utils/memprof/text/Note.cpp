//===- Note.cpp - A line on standard error --------------------------------===//

#include "text/Note.h"

#include "text/Text.h"

#include <cstdio>

namespace mprof {

void printNote(std::string_view Text) {
  std::fprintf(stderr, "memprof: %s\n", printable(Text).c_str());
}

} // namespace mprof
