//===- PoolsFile.h - Reading the files that name pools ----------*- C++ -*-===//
//
// docs/pools.md has the grammar.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_POOLSFILE_H
#define MEMPROF_PASS_POOLSFILE_H

#include "encoding/PoolEncoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"

namespace mprof::frontend {

/// One line that names a function.
struct PoolRule {
  std::string Origin; ///< As in `app.pools:3`.
  std::string Section;
  pass::PoolVerb Verb = pass::PoolVerb::Alloc;
  /// Namespaces and classes, outermost first.
  std::vector<std::string> Scopes = {};
  /// As Clang spells it: `get`, `~Slab`, `operator new[]`.
  std::string Name = {};
  bool StartsAtRoot = false; ///< It was written with a leading `::`.
  std::vector<pass::PoolRole> Roles = {};

  bool has(pass::PoolRole Role) const {
    return llvm::is_contained(Roles, Role);
  }
  bool meansSameAs(const PoolRule &Other) const {
    return Section == Other.Section && Verb == Other.Verb &&
           Roles == Other.Roles;
  }
  std::string qualifiedName() const;
};

llvm::StringRef spell(pass::PoolVerb Verb);
llvm::StringRef spell(pass::PoolRole Role);

/// Adds the lines of a file that `Rules` lacks. `Name` is that of a file that
/// MemProf ships, or else a path.
llvm::Error readPoolsFile(llvm::StringRef Name, std::vector<PoolRule> &Rules);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_POOLSFILE_H
