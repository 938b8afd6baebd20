//===- PoolMatcher.h - Which functions the pools files name -----*- C++ -*-===//

#ifndef MEMPROF_PASS_POOLMATCHER_H
#define MEMPROF_PASS_POOLMATCHER_H

#include "pools/PoolsFile.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace mprof::frontend {

/// Is shown the declarations of one source file, and judges them at its end.
class PoolMatcher {
public:
  PoolMatcher(clang::ASTContext &Context, std::vector<PoolRule> Rules);

  /// Returns whether a line has the function's name.
  bool consider(clang::FunctionDecl &Function);
  void consider(const clang::CXXRecordDecl &Class);

  using Matches = llvm::MapVector<clang::FunctionDecl *, pass::PoolFunction>;

  /// The functions that fit their lines. Warns of those that do not.
  Matches finish();

private:
  struct Line {
    PoolRule Rule;
    /// Every overload that was shown, by its first declaration.
    llvm::SmallSetVector<clang::FunctionDecl *, 2> Named = {};
    /// A function that the line would name, but for its outer namespaces.
    const clang::FunctionDecl *Nested = nullptr;
    /// The class that the line names a member of.
    const clang::CXXRecordDecl *Class = nullptr;
    llvm::SmallVector<clang::FunctionDecl *, 2> Fitting = {};
  };

  void judge(Line &Judged);
  void explainAbsence(const Line &Absent);
  uint32_t flagsOf(llvm::StringRef Section) const;
  void report(clang::DiagnosticsEngine::Level Level, const PoolRule &Rule,
              const llvm::Twine &Text, const clang::NamedDecl &At);

  clang::ASTContext &Context;
  std::vector<Line> Lines;
  llvm::StringMap<llvm::SmallVector<Line *, 1>> ByName;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_POOLMATCHER_H
