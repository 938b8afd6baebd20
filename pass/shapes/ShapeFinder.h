//===- ShapeFinder.h - Where a type's pointers are --------------*- C++ -*-===//

#ifndef MEMPROF_PASS_SHAPES_SHAPEFINDER_H
#define MEMPROF_PASS_SHAPES_SHAPEFINDER_H

#include "ast/Containers.h"
#include "shapes/ShapeDrafts.h"

namespace mprof::frontend {

class ShapeFinder {
public:
  enum Position : uint8_t {
    AsBlock,  ///< An array at its end may go on beyond it.
    AsMember, ///< Or as a variable.
    AsBase,   ///< Its virtual bases are elsewhere.
  };

  ShapeFinder(const clang::ASTContext &Context, TypeNames &Names)
      : Context(Context), Names(Names), Drafts(Context, Names) {}

  /// Of one element, for an array. Null if it is incomplete or has no pointer.
  const ShapeDraft *shapeOf(clang::QualType Type, Position Where);

private:
  ShapeDraft draftPointer(clang::QualType Pointee);
  ShapeDraft draftClass(clang::QualType Type, Position Where);
  void addBases(const clang::CXXRecordDecl &Class, Position Where,
                ShapeDraft &Into);
  void addFields(const clang::RecordDecl &Record, uint64_t Start, bool IsAtEnd,
                 ShapeDraft &Into);
  void addObject(clang::QualType Type, DraftPart Where, ShapeDraft &Into);
  void addWords(clang::QualType Type, DraftPart Where, ShapeDraft &Into);
  std::string nameInSteps(const clang::RecordDecl &Record);
  /// Nothing for what can have no pointer in it.
  DraftTarget targetOf(clang::QualType Pointee) const;
  uint64_t sizeOf(clang::QualType Type) const;

  // In ShapeRules.cpp.
  bool addByRule(clang::QualType Class, const MemberRule &Rule,
                 ShapeDraft &Into);
  void addOwner(clang::QualType Class, const MemberRule &Rule,
                const FoundMember &Pointer, DraftPart Part, ShapeDraft &Into);
  void noteUsage(clang::QualType Class, const MemberRule &Rule,
                 clang::QualType Element, DraftPart &Owner) const;
  void noteArray(clang::QualType Class, const MemberRule &Rule,
                 DraftPart &Owner) const;
  void addElements(clang::QualType Class, const MemberRule &Rule,
                   const FoundMember &Member, DraftPart Array,
                   ShapeDraft &Into);
  void addBTreeNode(clang::QualType Class, clang::QualType Slot,
                    ShapeDraft &Into);
  const ShapeDraft *shapeOfOwner(clang::QualType Pointee);
  const ShapeDraft *shapeOfBoxes(clang::QualType Header, const MemberRule &Rule,
                                 clang::QualType Element);

  const clang::ASTContext &Context;
  TypeNames &Names;
  ShapeDrafts Drafts;
  llvm::DenseMap<std::pair<clang::QualType, unsigned>, const ShapeDraft *>
      Known;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_SHAPES_SHAPEFINDER_H
