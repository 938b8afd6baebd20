//===- Pools.cpp - What -fmemprof-pools becomes ---------------------------===//

#include "Pools.h"

#include <fstream>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <unistd.h>

namespace mprof::wrapper {
namespace {

std::string pathOfPools(const std::string &Name, const std::string &LibDir) {
  const std::string Shipped = LibDir + "/memprof/pools/" + Name + ".pools";
  const bool IsShipped =
      Name.find('/') == std::string::npos && access(Shipped.c_str(), F_OK) == 0;
  return IsShipped ? Shipped : Name;
}

} // namespace

Words argumentsForPools(const Words &Names, const std::string &LibDir) {
  Words Line;
  for (const std::string &Name : Names) {
    const std::string Path = pathOfPools(Name, LibDir);
    Line.insert(Line.end(), {"-fplugin-arg-mprof-pools=" + Path, "-Xclang",
                             "-fdepfile-entry=" + Path});
  }
  return Line;
}

void appendMarkersForPools(const Words &Names, const std::string &LibDir,
                           const std::string &Output) {
  std::ofstream File;
  if (Output != "-")
    File.open(Output, std::ios::app);
  std::ostream &Out = Output == "-" ? std::cout : File;
  for (const std::string &Name : Names) {
    const std::string Path = pathOfPools(Name, LibDir);
    if (const std::optional<std::string> Text = readFile(Path.c_str()))
      Out << "# 1 " << std::quoted(Path) << "\n# 1 \"<pools "
          << std::hash<std::string>()(*Text) << ">\"\n";
  }
  if (!Out.flush())
    throw std::runtime_error("cannot write to '" + Output + "'");
}

} // namespace mprof::wrapper
