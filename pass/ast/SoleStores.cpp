//===- SoleStores.cpp - What a member or a global was set to --------------===//

#include "ast/SoleStores.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace mprof::frontend {

void SoleStores::add(const BinaryOperator &Assignment) {
  if (Assignment.isCompoundAssignmentOp() ||
      !Assignment.getLHS()->getType()->isPointerType())
    return;
  if (const PlaceId Place = idOf(Assignment.getLHS()); Place != NoPlace) {
    const auto [Entry, IsFirst] = Values.try_emplace(Place);
    Entry->second = IsFirst ? Assignment.getRHS() : nullptr;
  }
}

const Expr *SoleStores::valueOf(const Expr &Place) {
  return Values.empty() || !Place.getType()->isPointerType()
             ? nullptr
             : Values.lookup(idOf(&Place));
}

SoleStores::PlaceId SoleStores::idOf(const Expr *Place) {
  // Each prefix of `A->B->C` is asked about too, so the answers are kept.
  SmallVector<const MemberExpr *> Path;
  Place = Place->IgnoreParenImpCasts();
  while (isa<MemberExpr>(Place) && !Members.contains(Place)) {
    Path.push_back(cast<MemberExpr>(Place));
    Place = Path.back()->getBase()->IgnoreParenImpCasts();
  }

  PlaceId Id = NoPlace;
  if (isa<MemberExpr>(Place))
    Id = Members.lookup(Place);
  else if (const auto *Use = dyn_cast<DeclRefExpr>(Place))
    Id = idOfPart(NoOwner, Use->getDecl());
  else if (isa<CXXThisExpr>(Place))
    Id = This;
  for (const MemberExpr *Member : llvm::reverse(Path))
    Members[Member] = Id = idOfPart(Id, Member->getMemberDecl());
  return Id;
}

SoleStores::PlaceId SoleStores::idOfPart(PlaceId Owner, const Decl *Part) {
  if (Owner == NoPlace)
    return NoPlace;
  const PlaceId Free = FirstFree + Parts.size();
  return Parts.try_emplace({Owner, Part}, Free).first->second;
}

} // namespace mprof::frontend
