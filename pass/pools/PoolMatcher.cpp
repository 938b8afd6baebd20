//===- PoolMatcher.cpp - Which functions the pools files name -------------===//
//
// A line that fits nothing is a warning, not an error: the same flags build the
// whole project, and another file's static function may have the same name.
//
//===----------------------------------------------------------------------===//

#include "pools/PoolMatcher.h"

#include "ast/Callees.h"
#include "pools/PoolSignature.h"

using namespace clang;

namespace mprof::frontend {
namespace {

using pass::PoolRole;
using pass::PoolVerb;

StringRef nameOfScope(const DeclContext &Scope) {
  const auto *Tag = dyn_cast<TagDecl>(&Scope);
  if (Tag && !Tag->getIdentifier())
    return nameOf(Tag->getTypedefNameForAnonDecl());
  return nameOf(dyn_cast<NamedDecl>(&Scope));
}

/// Without a template's arguments.
std::string ownNameOf(const FunctionDecl &Function) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
    return (isa<CXXDestructorDecl>(Function) ? "~" : "") +
           nameOfScope(*Function.getDeclContext()).str();
  return Function.isOverloadedOperator() ? Function.getNameAsString()
                                         : nameOf(&Function).str();
}

/// Whether the source may leave `Scope` out of a name.
bool isOptional(const DeclContext &Scope) {
  const auto *Space = dyn_cast<NamespaceDecl>(&Scope);
  return Scope.isTransparentContext() ||
         (Space && (Space->isInline() || Space->isAnonymousNamespace()));
}

enum class ScopeMatch { None, Inner, Whole };

ScopeMatch matchScopes(ArrayRef<std::string> Names, const DeclContext &Scope) {
  if (Scope.isTranslationUnit())
    return Names.empty() ? ScopeMatch::Whole : ScopeMatch::None;
  ScopeMatch Best = Names.empty() ? ScopeMatch::Inner : ScopeMatch::None;
  if (!Names.empty() && Names.back() == nameOfScope(Scope))
    Best = matchScopes(Names.drop_back(), *Scope.getParent());
  if (isOptional(Scope))
    Best = std::max(Best, matchScopes(Names, *Scope.getParent()));
  return Best;
}

/// `operator new(size, pool)` does not mean `new (std::nothrow)`.
bool isStandardOperator(const FunctionDecl &Function) {
  return Function.isOverloadedOperator() &&
         (Function.isReplaceableGlobalAllocationFunction() ||
          Function.isReservedGlobalPlacementOperator());
}

/// Also those that were never shown, such as a template or a precompiled one.
bool hasOverloadWith(size_t Count, const FunctionDecl &Function) {
  return llvm::any_of(Function.getDeclContext()->getRedeclContext()->lookup(
                          Function.getDeclName()),
                      [Count](const NamedDecl *Found) {
                        const FunctionDecl *Overload = Found->getAsFunction();
                        return Overload && Overload->getNumParams() == Count &&
                               !isStandardOperator(*Overload);
                      });
}

bool declaresMember(const CXXRecordDecl &Class, StringRef Name) {
  // Clang declares an implicit destructor only when it is needed.
  if (Name.starts_with("~"))
    return Name.drop_front() == nameOfScope(Class);
  return llvm::any_of(Class.decls(), [Name](const Decl *Member) {
    const FunctionDecl *Function = Member->getAsFunction();
    return Function && ownNameOf(*Function) == Name;
  });
}

} // namespace

PoolMatcher::PoolMatcher(ASTContext &Context, std::vector<PoolRule> Rules)
    : Context(Context) {
  for (PoolRule &Rule : Rules)
    Lines.push_back({std::move(Rule)});
  for (Line &Each : Lines)
    ByName[Each.Rule.Name].push_back(&Each);
}

bool PoolMatcher::consider(FunctionDecl &Function) {
  const auto Found = ByName.find(ownNameOf(Function));
  if (Found == ByName.end() || Function.isTemplated() ||
      Function.isInvalidDecl() || Function.isDeleted() ||
      isStandardOperator(Function))
    return false;
  bool IsNamed = false;
  for (Line *Each : Found->second) {
    const PoolRule &Rule = Each->Rule;
    const ScopeMatch Match =
        matchScopes(Rule.Scopes, *Function.getDeclContext());
    if (Match == ScopeMatch::Whole) {
      Each->Named.insert(Function.getCanonicalDecl());
      IsNamed = true;
    } else if (Match == ScopeMatch::Inner && !Rule.Scopes.empty() &&
               !Rule.StartsAtRoot) {
      Each->Nested = &Function;
    }
  }
  return IsNamed;
}

void PoolMatcher::consider(const CXXRecordDecl &Class) {
  for (Line &Each : Lines)
    if (matchScopes(Each.Rule.Scopes, Class) == ScopeMatch::Whole)
      Each.Class = &Class;
}

void PoolMatcher::report(DiagnosticsEngine::Level Level, const PoolRule &Rule,
                         const Twine &Text, const NamedDecl &At) {
  DiagnosticsEngine &Engine = Context.getDiagnostics();
  Engine.Report(Engine.getCustomDiagID(Level, "%0: '%1' %2"))
      << Rule.Origin << Rule.qualifiedName() << Text.str();
  Engine.Report(
      At.getLocation(),
      Engine.getCustomDiagID(DiagnosticsEngine::Note, "%q0 is declared here"))
      << &At;
}

void PoolMatcher::explainAbsence(const Line &Absent) {
  const PoolRule &Rule = Absent.Rule;
  if (Absent.Class && !declaresMember(*Absent.Class, Rule.Name))
    report(DiagnosticsEngine::Warning, Rule,
           "is not counted: that class itself declares no such function",
           *Absent.Class);
  else if (Absent.Nested && !Absent.Class)
    report(DiagnosticsEngine::Warning, Rule,
           "is not counted: give its name in full", *Absent.Nested);
}

void PoolMatcher::judge(Line &Judged) {
  const PoolRule &Rule = Judged.Rule;
  if (Judged.Named.empty())
    return explainAbsence(Judged);
  const size_t Count = Rule.Roles.size();
  SmallVector<std::pair<const FunctionDecl *, std::string>> Unfit;
  for (FunctionDecl *First : Judged.Named) {
    FunctionDecl *Function = First->getMostRecentDecl();
    if (Function->getNumParams() != Count ||
        Function->getReturnType()->isUndeducedType())
      continue;
    if (std::string Why = whyUnfit(Rule, *Function); Why.empty())
      Judged.Fitting.push_back(Function);
    else
      Unfit.emplace_back(Function, std::move(Why));
  }

  const FunctionDecl &Any = *Judged.Named.front()->getMostRecentDecl();
  if (Judged.Fitting.empty() && Unfit.empty() && !hasOverloadWith(Count, Any))
    Unfit.emplace_back(&Any, "the line has " + std::to_string(Count) +
                                 " parameters, and the function " +
                                 std::to_string(Any.getNumParams()));
  for (const auto &[Function, Why] : Unfit)
    if (Judged.Fitting.empty() || Function->isUsed())
      report(DiagnosticsEngine::Warning, Rule, "is not counted: " + Why,
             *Function);
}

/// Every file must see the need for a flag, also one that lacks a declaration.
uint32_t PoolMatcher::flagsOf(StringRef Section) const {
  bool MayAllocateInPool = false, MayFreeWithoutPool = false;
  for (const Line &Each : Lines) {
    const PoolRule &Rule = Each.Rule;
    if (Rule.Section != Section)
      continue;
    bool MayHavePool = Rule.has(PoolRole::Pool), MayLackPool = !MayHavePool;
    if (MayLackPool && !Rule.Scopes.empty()) {
      const size_t Methods = llvm::count_if(
          Each.Fitting, [](const FunctionDecl *F) { return hasThis(*F); });
      MayHavePool = Each.Fitting.empty() || Methods > 0;
      MayLackPool = Each.Fitting.empty() || Methods < Each.Fitting.size();
    }
    MayAllocateInPool |= yieldsBlock(Rule.Verb) && MayHavePool;
    MayFreeWithoutPool |= Rule.has(PoolRole::Block) && MayLackPool;
  }
  return MayAllocateInPool && MayFreeWithoutPool ? abi::FindsPoolByBlock : 0;
}

PoolMatcher::Matches PoolMatcher::finish() {
  for (Line &Each : Lines)
    judge(Each);
  Matches Result;
  TypeCatalog Types(Context);
  llvm::DenseMap<const FunctionDecl *, const PoolRule *> RuleOf;
  for (const Line &Each : Lines)
    for (FunctionDecl *Function : Each.Fitting) {
      // Two spellings, with and without an inline namespace, may meet here.
      const PoolRule &First =
          *RuleOf.try_emplace(Function, &Each.Rule).first->second;
      if (!First.meansSameAs(Each.Rule))
        report(DiagnosticsEngine::Error, Each.Rule,
               "has another role at " + First.Origin, *Function);
      Result[Function] = describePoolFunction(First, *Function, Types);
      Result[Function].SectionFlags = flagsOf(First.Section);
    }
  return Result;
}

} // namespace mprof::frontend
