//===- Glob.cpp - Finds files by a shell glob -----------------------------===//

#include "file/Glob.h"

#include <glob.h>

namespace mprof {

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

} // namespace mprof
