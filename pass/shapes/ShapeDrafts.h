//===- ShapeDrafts.h - Shapes in the making ---------------------*- C++ -*-===//
//
// A draft embeds finished drafts, but knows only the types that its pointers
// point to. So drafts form no cycle, and each has an id once it is finished.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_SHAPES_SHAPEDRAFTS_H
#define MEMPROF_PASS_SHAPES_SHAPEDRAFTS_H

#include "ast/TypeNames.h"

#include "memprof/shape_format.h"

#include <deque>

namespace mprof::frontend {

struct ShapeDraft;

/// One or the other, or neither.
struct DraftTarget {
  const ShapeDraft *Finished = nullptr;
  clang::QualType Pointee = {};

  bool operator==(const DraftTarget &) const = default;
};

using DraftPart = BasicPart<std::string, DraftTarget>;

struct ShapeDraft {
  std::string Name = {}; ///< Without one, no part has a step.
  uint64_t Size = 0;
  bool HasTail = false, IsInner = false;
  std::vector<DraftPart> Parts = {};
  shapes::Id Self = shapes::UnknownShape;

  /// Adds `Inner`, if there is one, at the place, with the step, count and
  /// guard of `Where`.
  void embed(const ShapeDraft *Inner, DraftPart Where);

  shapes::ShapeRecord
  record(llvm::function_ref<shapes::Id(clang::QualType)> IdOfPointee) const;
};

class ShapeDrafts {
public:
  ShapeDrafts(const clang::ASTContext &Context, TypeNames &Names)
      : Context(Context), Names(Names) {}

  /// Null if it has no part.
  const ShapeDraft *finish(ShapeDraft Draft);

  /// What can be said of members of a union, which are the parts of `Members`,
  /// with no way to tell which one is there. Adds that to `Into`.
  void overlay(const ShapeDraft &Members, bool IsAnonymous, ShapeDraft &Into);

private:
  shapes::Id identityOf(clang::QualType Pointee);
  DraftPart withoutOwners(DraftPart Part);

  const clang::ASTContext &Context;
  TypeNames &Names;
  std::deque<ShapeDraft> Finished;
  llvm::DenseMap<clang::QualType, shapes::Id> Identities;
  llvm::DenseMap<const ShapeDraft *, const ShapeDraft *> Disowned;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_SHAPES_SHAPEDRAFTS_H
