//===- ServeElsewhere.cpp - Hands `serve` to a program of its own ---------===//
//
// cpp-httplib loads OpenSSL, which would slow the start of every command.
// `memprof-serve` is this same tool, with serve/ in place of this file.
//
//===----------------------------------------------------------------------===//

#include "commands/Commands.h"
#include "text/Failure.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

namespace mprof {

int runServe(const ServeOptions &Options) {
  namespace path = llvm::sys::path;
  const std::string Self = llvm::sys::fs::getMainExecutable("memprof", nullptr);
  std::string Server = (path::parent_path(path::parent_path(Self)) +
                        "/lib/memprof/memprof-serve")
                           .str();
  std::vector<char *> Arguments = {Server.data()};
  for (const std::string &Argument : Options.Arguments)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);
  execv(Server.c_str(), Arguments.data());
  if (errno != ENOENT)
    throw Failure("cannot run " + Server, errno);
  throw Failure("cannot serve without " + Server,
                "it is built only where cpp-httplib is found");
}

} // namespace mprof
