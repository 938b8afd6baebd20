//===- FrontendLoader.cpp - Opens the Clang half inside Clang -------------===//
//
// A library with undefined Clang symbols does not load in opt or lld, and one
// that links libclang-cpp aborts opt. So the front end is a library of its own,
// beside this one, and is opened only where Clang's symbols are.
//
//===----------------------------------------------------------------------===//

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

constexpr char ClangSymbol[] = "_ZN5clang15PluginASTAction6anchorEv";

[[gnu::constructor]] void loadFrontend() {
  Dl_info Self;
  if (!dlsym(RTLD_DEFAULT, ClangSymbol) || !dladdr(ClangSymbol, &Self))
    return;
  char *RealPath = realpath(Self.dli_fname, nullptr);
  std::string Path = RealPath ? RealPath : Self.dli_fname;
  std::free(RealPath);
  Path.replace(Path.rfind('/') + 1, std::string::npos, "MemProfFrontend.so");
  if (!dlopen(Path.c_str(), RTLD_NOW))
    std::fprintf(stderr, "memprof: most blocks will have no type: %s\n",
                 dlerror());
}

} // namespace
