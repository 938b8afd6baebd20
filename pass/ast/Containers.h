//===- Containers.h - The classes that own what they point to ---*- C++ -*-===//
//
// One table says how a library's classes hold their blocks, and what its nodes
// are called. To teach MemProf a container, add its rows in Containers.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_AST_CONTAINERS_H
#define MEMPROF_PASS_AST_CONTAINERS_H

#include "ast/ClangCompat.h"

#include <array>

namespace mprof::frontend {

enum class MemberRole : uint8_t {
  None,
  Owner,    ///< Owns one or more of what its type says.
  Node,     ///< Owns a block, of whose type it knows only a base.
  RingNode, ///< The same, but the last one leads back to the container.
  Counter,  ///< Owns a block that the word before it may point into too.
  Chunks,   ///< Owns an array of pointers, each of which owns elements.
  Links,    ///< No pointer in it says anything of who owns.
  Words,    ///< Holds an object of any type, or points to one.
  Value,    ///< Is a payload.
  Storage,  ///< Bytes that end with an object of the first template argument.
  /// Holds one of the template arguments, whose number is in `When`.
  Alternatives,
};

/// A path names the nearest member of that name, also in a base or inside a
/// member. `a.b` is `b` in `a`, and `a|b` is `a`, or `b` where there is none.
/// A rule whose `Path` is not found is passed over.
struct MemberRule {
  MemberRole Role = MemberRole::None;
  llvm::StringRef Path = {}; ///< Empty for the whole class.
  /// What is in use, as `Usage` in memprof/shape_format.h has it.
  llvm::StringRef Used = {}, Limit = {};
  /// A flag or a count. While it is `Absent`, the member is not there.
  llvm::StringRef When = {};
  int32_t Absent = 0;
};

/// Makes `std::list<int> node` of the first template argument.
struct NodeName {
  llvm::StringRef Owner = {}, Role = {};
  /// The owner when the element is a key with a value.
  llvm::StringRef OwnerOfPairs = {};
  bool PointsToElement = false; ///< The argument is a pointer to it.
};

struct Container {
  llvm::StringRef Classes; ///< `a|b`, with no scope or template arguments.
  /// Members without a rule are not described.
  std::array<MemberRule, 5> Members = {};
  NodeName Shown = {};
  /// Set if an array of pointers to the class is a table's buckets: their name.
  llvm::StringRef Buckets = {};
};

/// Null for a type that has no row.
const Container *containerOf(clang::QualType Type);

/// Whether its members are a library's business, and so no steps of a path.
bool isLibraryClass(clang::QualType Type);

/// The template arguments that are types, packs expanded. Others are null.
llvm::SmallVector<clang::QualType> typeArgumentsOf(clang::QualType Type);

struct FoundMember {
  clang::QualType Type;
  uint64_t OffsetBits = 0;
  bool IsBitField = false;

  uint64_t offset() const { return OffsetBits / 8; }
};

std::optional<FoundMember> findMember(const clang::ASTContext &Context,
                                      clang::QualType Class,
                                      llvm::StringRef Path);

/// The pointers to data that `Whole` is or has in a library's classes.
llvm::SmallVector<FoundMember> pointersIn(const clang::ASTContext &Context,
                                          const FoundMember &Whole);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_CONTAINERS_H
