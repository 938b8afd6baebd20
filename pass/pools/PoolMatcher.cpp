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

SmallVector<const FunctionDecl *> membersNamed(StringRef Name,
                                               const CXXRecordDecl &Class) {
  SmallVector<const FunctionDecl *> Found;
  for (const Decl *Member : Class.decls())
    if (const FunctionDecl *Function = Member->getAsFunction();
        Function && ownNameOf(*Function) == Name)
      Found.push_back(Function);
  return Found;
}

/// Why a line that names a member of `Class` met no function. Null if it may
/// just be unused here, as a template or an implicit destructor.
const char *whyAbsent(const PoolRule &Rule, const CXXRecordDecl &Class) {
  if (Rule.Name == "~" + nameOfScope(Class).str())
    return Class.hasTrivialDestructor() ? TrivialDestructor : nullptr;
  return membersNamed(Rule.Name, Class).empty()
             ? "that class itself declares no such function"
             : nullptr;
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
  if (const char *Why = Absent.Class ? whyAbsent(Rule, *Absent.Class) : nullptr)
    report(DiagnosticsEngine::Warning, Rule, Twine("is not counted: ") + Why,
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

/// All source files must agree on these, whichever declarations they have. So
/// the lines alone decide, unless one class has all that handle blocks.
uint32_t PoolMatcher::flagsOf(StringRef Section) const {
  bool Empties = false, MayAllocateInPool = false, MayFreeWithoutPool = false;
  bool AreMethodsOfOneClass = true;
  const PoolRule *First = nullptr;
  for (const Line &Each : Lines) {
    const PoolRule &Rule = Each.Rule;
    if (Rule.Section != Section)
      continue;
    Empties |= Rule.Verb == PoolVerb::Reset || Rule.Verb == PoolVerb::Destroy;
    if (!yieldsBlock(Rule.Verb) && Rule.Verb != PoolVerb::Free)
      continue;
    First = First ? First : &Rule;
    AreMethodsOfOneClass &=
        Each.Class && Rule.Scopes == First->Scopes &&
        llvm::all_of(membersNamed(Rule.Name, *Each.Class),
                     [](const FunctionDecl *F) { return hasThis(*F); });
    const bool HasPool = Rule.has(PoolRole::Pool);
    MayAllocateInPool |=
        yieldsBlock(Rule.Verb) && (HasPool || !Rule.Scopes.empty());
    MayFreeWithoutPool |= Rule.has(PoolRole::Block) && !HasPool;
  }
  const bool MustFindPool =
      MayAllocateInPool && MayFreeWithoutPool && !AreMethodsOfOneClass;
  return (MustFindPool ? abi::FindsPoolByBlock : 0U) |
         (Empties ? 0U : abi::NeverEmptiesPools);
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
