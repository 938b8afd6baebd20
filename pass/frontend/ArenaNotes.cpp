//===- ArenaNotes.cpp - The calls that note a block in an arena -----------===//

#include "frontend/ArenaNotes.h"

#include "ast/Callees.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace mprof::frontend {

const Expr *ArenaNotes::blockNotedBy(const CallExpr &Call) {
  constexpr unsigned MaxHelpers = 2;
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Call.getNumArgs() < 2)
    return nullptr;
  // Most files never name the function, and need no search of their helpers.
  const IdentifierTable &Identifiers = Callee->getASTContext().Idents;
  const bool MayHaveHelpers =
      Identifiers.find(NoteFunction) != Identifiers.end();
  return blockNotedBy(Call, MayHaveHelpers ? MaxHelpers : 0);
}

const Expr *ArenaNotes::blockNotedBy(const CallExpr &Call,
                                     unsigned HelpersLeft) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const ArrayRef<const Expr *> Arguments = argumentsOf(Call);
  if (nameOf(Callee) == NoteFunction && Arguments.size() == 3)
    return Arguments[1];
  if (!Callee || !HelpersLeft || !Callee->getReturnType()->isVoidType())
    return nullptr;
  const FunctionBody *Helper = Bodies.find(Callee);
  const ParmVarDecl *Noted =
      Helper ? parameterNotedBy(*Helper, HelpersLeft - 1) : nullptr;
  return Noted && Noted->getFunctionScopeIndex() < Arguments.size()
             ? Arguments[Noted->getFunctionScopeIndex()]
             : nullptr;
}

const ParmVarDecl *ArenaNotes::parameterNotedBy(const FunctionBody &Helper,
                                                unsigned HelpersLeft) {
  if (const auto Found = Known.find({&Helper, HelpersLeft});
      Found != Known.end())
    return Found->second;
  const ParmVarDecl *Noted = nullptr;
  for (const CallSite &Site : Helper.Calls) {
    const auto *Inner = dyn_cast<CallExpr>(Site.Call);
    if (const Expr *Block = Inner ? blockNotedBy(*Inner, HelpersLeft) : nullptr)
      Noted = dyn_cast_or_null<ParmVarDecl>(
          localNamedBy(Block->IgnoreParenCasts()));
    if (Noted)
      break;
  }
  return Known[{&Helper, HelpersLeft}] = Noted;
}

} // namespace mprof::frontend
