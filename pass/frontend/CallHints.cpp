//===- CallHints.cpp - Which calls of a function get a hint ---------------===//

#include "frontend/CallHints.h"

#include "ast/Callees.h"
#include "ast/ElementSizes.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

#include <set>

using namespace clang;

namespace mprof::frontend {
namespace {

bool mayYieldBlock(const Expr &E, const FunctionBody &Body, Unit &Shared) {
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return New->getOperatorNew() && !isPlacement(*New);
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call || Body.NamedByUser.contains(Call))
    return true;
  if (neverAllocates(*Call))
    return false;
  if (mayMakeStorage(*Call))
    return true;
  const Prototype Callee(*Call);
  if (Callee.Result->isVoidPointerType() || !objectMadeBy(*Call).isNull() ||
      mayStoreElements(*Call))
    return true;
  return llvm::any_of(Callee.Parameters, isSizeLike) &&
         (Callee.Result->isPointerType() || Callee.outputParameter() ||
          Shared.Notes.blockNotedBy(*Call));
}

/// Sets the line and column that the call will have in the IR.
void locate(const CallSite &Site, const FunctionBody &Body, const Unit &Shared,
            pass::SourceCall &Call) {
  if (Body.Function && Body.Function->hasAttr<NoDebugAttr>())
    return;
  const SourceManager &Sources = Body.Context.getSourceManager();
  const PresumedLoc At = Sources.getPresumedLoc(
      Shared.LocatesMacroArguments ? Sources.getFileLoc(Site.Location)
                                   : Site.Location);
  if (At.isInvalid())
    return;
  Call.Line = At.getLine();
  // LLVM keeps a column in 16 bits, and makes a larger one zero.
  Call.Column = At.getColumn() <= UINT16_MAX ? At.getColumn() : 0;
}

} // namespace

std::vector<pass::SourceCall> findHints(FunctionBody &Body, Unit &Shared) {
  UsesByCall Uses;
  for (const CallSite &Site : Body.Calls)
    if (mayYieldBlock(*Site.Call, Body, Shared))
      Uses.try_emplace(Site.Call);
  if (Uses.empty())
    return {};
  traceBlocks(Body, Shared.Pointers, Shared.Notes, Uses);

  std::vector<pass::SourceCall> Calls;
  std::set<std::pair<uint32_t, uint32_t>> Wanted;
  for (const CallSite &Site : Body.Calls) {
    if (const auto *New = dyn_cast<CXXNewExpr>(Site.Call);
        New && !Uses.contains(New))
      continue;
    pass::SourceCall &Call = Calls.emplace_back(identify(*Site.Call));
    locate(Site, Body, Shared, Call);
    if (const auto Found = Uses.find(Site.Call); Found != Uses.end())
      describeBlock(*Site.Call, Found->second, Body, Shared, Call);
    if (!Call.Hint.empty() || !Call.WhyUntyped.empty())
      Wanted.emplace(Call.Line, Call.Column);
  }
  llvm::erase_if(Calls, [&](const pass::SourceCall &Call) {
    return !Wanted.contains({Call.Line, Call.Column});
  });
  return Calls;
}

} // namespace mprof::frontend
