//===- PoolSignature.cpp - A line of a pools file, for one function -------===//

#include "pools/PoolSignature.h"

#include "ast/Callees.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace mprof::frontend {
namespace {

using pass::PoolRole;
using pass::PoolVerb;

constexpr uint64_t WordBits = 64;

/// False for a struct with nothing in it but other such structs.
bool holdsData(const ASTContext &Context, QualType Type) {
  const RecordDecl *Record =
      Context.getBaseElementType(Type)->getAsRecordDecl();
  if (!Record)
    return true;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (holdsData(Context, Base.getType()))
        return true;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return holdsData(Context, Field->getType());
  });
}

bool isPassedAsAddress(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Type->isReferenceType() ||
         (Class && Class->hasDefinition() && !Class->canPassInRegisters());
}

/// A pointer, a number, or a handle that wraps one.
bool isWord(const ASTContext &Context, QualType Type) {
  if (Type->isPointerType() || Type->isReferenceType())
    return true;
  return (isSizeLike(Type) || Type->isRecordType()) &&
         !Type->isIncompleteType() && !isPassedAsAddress(Type) &&
         holdsData(Context, Type) && Context.getTypeSize(Type) <= WordBits;
}

/// What a parameter with that role must be, if `Type` is not. Else null.
const char *unmetNeed(const ASTContext &Context, PoolRole Role, QualType Type) {
  switch (Role) {
  case PoolRole::Ignored:
    return nullptr;
  case PoolRole::Pool:
  case PoolRole::Parent:
    return isWord(Context, Type) ? nullptr
                                 : "a pointer, a reference or a plain handle";
  case PoolRole::Size:
  case PoolRole::Count:
    return Type->isIntegralOrEnumerationType() && isWord(Context, Type)
               ? nullptr
               : "an integer";
  case PoolRole::Block:
    return Type->isPointerType() ? nullptr : "a pointer";
  case PoolRole::PoolOutput:
    return !Type->getPointeeType().isNull() &&
                   Type->getPointeeType()->isPointerType()
               ? nullptr
               : "the address of a pointer";
  }
  llvm_unreachable("not a PoolRole");
}

PoolRole roleOfThis(const PoolRule &Rule) {
  if (Rule.Verb == PoolVerb::Create && !Rule.has(PoolRole::Parent))
    return PoolRole::Parent;
  return Rule.has(PoolRole::Pool) || Rule.has(PoolRole::PoolOutput)
             ? PoolRole::Ignored
             : PoolRole::Pool;
}

bool isGiven(PoolRole Role, const PoolRule &Rule,
             const FunctionDecl &Function) {
  return Rule.has(Role) || (hasThis(Function) && roleOfThis(Rule) == Role);
}

pass::PoolParameter lower(const ParmVarDecl &Parameter, PoolRole Role) {
  const ASTContext &Context = Parameter.getASTContext();
  const QualType Type = Parameter.getType();
  if (Parameter.hasAttr<PassObjectSizeAttr>())
    return {Role, 2, 2};
  if (Type->isIncompleteType() || isPassedAsAddress(Type))
    return {Role};
  const uint64_t Bits = Context.getTypeSize(Type);
  if (Bits > 2 * WordBits)
    return {Role};
  if (!holdsData(Context, Type))
    return {Role, 0, !Context.getTargetInfo().getTriple().isX86()};
  return {Role, 1, static_cast<uint8_t>(Bits > WordBits ? 2 : 1)};
}

/// The note takes the sizes that the function was given, as a wrapper's call of
/// `malloc` does.
pass::Hint hintOfNote(const PoolRule &Rule, const FunctionDecl &Function,
                      TypeCatalog &Types) {
  pass::Hint Note;
  Note.Head.Flags = abi::PassesOn;
  Note.Head.Caller = Note.Head.Callee = Prototype(Function).signature();
  for (const auto [Index, Role] : llvm::enumerate(Rule.Roles)) {
    if (Role != PoolRole::Size && Role != PoolRole::Count)
      continue;
    if (Index >= abi::MaxArguments)
      return {};
    abi::Argument &Size = Note.Arguments.emplace_back();
    Size.Index = static_cast<uint8_t>(Index);
    Size.Scale = 1;
    Size.Factors = static_cast<uint8_t>(1U << Index);
    Note.Head.SizeFactors |= Size.Factors;
  }
  // For callers that say no more than the function's own result does.
  const QualType Pointee = elementTypeOf(
      Function.getASTContext(), Function.getReturnType()->getPointeeType());
  if (!Pointee.isNull()) {
    Note.Head.Cast = Note.refer(Types.describe(Pointee));
    Note.Head.CastFit = isByte(Pointee) ? abi::Fit::Array : abi::Fit::Exact;
  }
  return Note;
}

} // namespace

bool hasThis(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && Method->isImplicitObjectMemberFunction();
}

std::string whyUnfit(const PoolRule &Rule, const FunctionDecl &Function) {
  const ASTContext &Context = Function.getASTContext();
  const auto Quoted = [&](QualType Type) {
    return "'" + Type.getAsString(Context.getPrintingPolicy()) + "'";
  };
  for (const auto [Role, Parameter] :
       llvm::zip_equal(Rule.Roles, Function.parameters()))
    if (const char *Need = unmetNeed(Context, Role, Parameter->getType()))
      return "its '" + spell(Role).str() + "' is " +
             Quoted(Parameter->getType()) + ", not " + Need;

  const bool IsCreate = Rule.Verb == PoolVerb::Create;
  if (IsCreate && !isGiven(PoolRole::Parent, Rule, Function))
    return "'create' needs a 'parent' parameter";
  const bool ReturnsPool = IsCreate && !Rule.has(PoolRole::PoolOutput) &&
                           !isGiven(PoolRole::Pool, Rule, Function);
  const QualType Result = Function.getReturnType();
  if ((yieldsBlock(Rule.Verb) || ReturnsPool) && !Result->isPointerType())
    return "it returns " + Quoted(Result) + ", not a pointer";
  if (isa<CXXDestructorDecl>(Function) && Function.isTrivial())
    return TrivialDestructor;
  return "";
}

pass::PoolFunction describePoolFunction(const PoolRule &Rule,
                                        const FunctionDecl &Function,
                                        TypeCatalog &Types) {
  pass::PoolFunction Result = {
      .Origin = Rule.Origin, .Section = Rule.Section, .Verb = Rule.Verb};
  if (hasThis(Function))
    Result.Parameters.push_back({roleOfThis(Rule)});
  // Some of their variants take a table of virtual bases.
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
    Result.Parameters.push_back(
        {PoolRole::Ignored, 0,
         cast<CXXMethodDecl>(Function).getParent()->getNumVBases() > 0});
  for (const auto [Role, Parameter] :
       llvm::zip_equal(Rule.Roles, Function.parameters()))
    Result.Parameters.push_back(lower(*Parameter, Role));
  if (yieldsBlock(Rule.Verb))
    Result.Hint = encodeHint(hintOfNote(Rule, Function, Types));
  return Result;
}

} // namespace mprof::frontend
