//===- Callees.cpp - What is known of a called function -------------------===//

#include "ast/Callees.h"

#include "ast/TypeCatalog.h"
#include "support/AllocatorTable.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// The C library's name for what may be a builtin.
StringRef plainNameOf(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  Name.consume_front("__builtin_");
  return Name;
}

bool isOperatorNew(const FunctionDecl *Function) {
  return Function && (Function->getOverloadedOperator() == OO_New ||
                      Function->getOverloadedOperator() == OO_Array_New);
}

/// Integers, after at most one `void *` for the old block or a context.
bool hasAllocatorParameters(const Prototype &Callee) {
  ArrayRef<QualType> Sizes = Callee.Parameters;
  if (!Sizes.empty() && Sizes.front()->isVoidPointerType())
    Sizes = Sizes.drop_front();
  return !Sizes.empty() && Sizes.size() <= 2 && llvm::all_of(Sizes, isSizeLike);
}

uint8_t bitFor(ParamIdx Parameter) {
  return Parameter.isValid() && Parameter.getASTIndex() < abi::MaxArguments
             ? 1U << Parameter.getASTIndex()
             : 0;
}

/// The function, or the variable or member that points to it.
StringRef calleeNameOf(const CallExpr &Call) {
  return nameOf(dyn_cast_or_null<NamedDecl>(Call.getCalleeDecl()));
}

/// A part of the mangled name of a function that has no identifier.
StringRef mangledOperator(const FunctionDecl &Function) {
  const bool IsMember = isa<CXXMethodDecl>(Function);
  switch (Function.getOverloadedOperator()) {
  case OO_New:
    return IsMember ? "nw" : "_Znw";
  case OO_Array_New:
    return IsMember ? "na" : "_Zna";
  case OO_Call:
    return "cl";
  default:
    return "_Z";
  }
}

} // namespace

StringRef nameOf(const NamedDecl *Declaration) {
  return Declaration && Declaration->getIdentifier() ? Declaration->getName()
                                                     : "";
}

bool isSizeLike(QualType Type) {
  Type = Type.getNonReferenceType();
  return Type->isIntegralOrEnumerationType() && !Type->isBooleanType();
}

bool isRawPointer(QualType Type) {
  return Type->isVoidPointerType() ||
         (Type->isPointerType() && isByte(Type->getPointeeType()));
}

Prototype::Prototype(const FunctionDecl &Function)
    : Result(Function.getReturnType()) {
  for (const ParmVarDecl *Parameter : Function.parameters())
    Parameters.push_back(Parameter->getType());
}

Prototype::Prototype(const CallExpr &Call) : Result(Call.getType()) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Callee && Callee->getNumParams() > 0 && !Callee->getBuiltinID()) {
    *this = Prototype(*Callee);
    return;
  }
  QualType Function = Call.getCallee()->getType();
  if (Function->isPointerType())
    Function = Function->getPointeeType();
  if (const auto *Declared = Function->getAs<FunctionProtoType>()) {
    Result = Declared->getReturnType();
    llvm::append_range(Parameters, Declared->param_types());
    return;
  }
  for (const Expr *Argument : argumentsOf(Call))
    Parameters.push_back(Argument->getType());
}

abi::Signature Prototype::signature() const {
  unsigned Bits = std::min<size_t>(Parameters.size() + 1, UINT8_MAX) << 8;
  for (const auto [Index, Type] : llvm::enumerate(Parameters))
    if (Index < abi::MaxArguments && isSizeLike(Type))
      Bits |= 1U << Index;
  return static_cast<abi::Signature>(Bits);
}

std::optional<unsigned> Prototype::outputParameter() const {
  const auto IsOutput = [](QualType Type) {
    const QualType Pointee = Type->getPointeeType();
    return !Pointee.isNull() && Pointee->isPointerType() &&
           !Pointee.isConstQualified();
  };
  if (Result->isPointerType() || llvm::count_if(Parameters, IsOutput) != 1)
    return std::nullopt;
  return llvm::find_if(Parameters, IsOutput) - Parameters.begin();
}

bool isGlobalOperatorNew(const FunctionDecl *Function) {
  // A type-aware one takes a tag first, and no library calls it.
  return isOperatorNew(Function) && Function->getNumParams() > 0 &&
         isSizeLike(Function->getParamDecl(0)->getType()) &&
         Function->isReplaceableGlobalAllocationFunction();
}

uint8_t knownSizeFactorsOf(const FunctionDecl *Callee) {
  if (!Callee)
    return 0;
  if (isGlobalOperatorNew(Callee))
    return 0b1;
  if (Callee->isExternC() || Callee->getBuiltinID()) {
    const StringRef Name = plainNameOf(Callee);
    if (const pass::KnownAllocator *Known = pass::findAllocator(Name))
      return Known->sizeFactors();
    if (Name == "operator_new")
      return 0b1;
    if (Name == "mmap" || Name == "mmap64")
      return 0b10;
    if (Name == "mremap")
      return 0b100;
    if (Name == NoteFunction)
      return 0b100; // (Arena, Block, Size)
  }
  return 0;
}

uint8_t sizeFactorsOf(const FunctionDecl *Callee) {
  if (const uint8_t Known = knownSizeFactorsOf(Callee); Known || !Callee)
    return Known;
  // `pool_alloc(Pool *, size_t)` may have `alloc_size` too, but the block that
  // the runtime sees under it is a whole chunk.
  const auto *Size = Callee->getAttr<AllocSizeAttr>();
  if (!Size || isa<CXXMethodDecl>(Callee) ||
      !hasAllocatorParameters(Prototype(*Callee)))
    return 0;
  return bitFor(Size->getElemSizeParam()) | bitFor(Size->getNumElemsParam());
}

bool hasAllocatorName(const CallExpr &Call) {
  return calleeNameOf(Call).contains_insensitive("alloc") ||
         isOperatorNew(Call.getDirectCallee());
}

bool resemblesAllocator(const CallExpr &Call) {
  const Prototype Callee(Call);
  return Callee.Result->isVoidPointerType() && hasAllocatorParameters(Callee) &&
         !isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call) &&
         (!Call.getDirectCallee() || hasAllocatorName(Call));
}

QualType objectMadeBy(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Callee->isDefined() || !Call.getType()->isPointerType() ||
      !Call.isPRValue())
    return {};
  const QualType Pointee = Call.getType()->getPointeeType();
  if (!Pointee->isRecordType() || Pointee->isIncompleteType() ||
      Pointee.isConstQualified())
    return {};
  // A derived class may have the size of its base.
  const CXXRecordDecl *Class = Pointee->getAsCXXRecordDecl();
  return Class && Class->isDynamicClass() && !Class->isEffectivelyFinal()
             ? QualType()
             : Pointee;
}

bool neverAllocates(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || sizeFactorsOf(Callee))
    return false;
  return Callee->getBuiltinID() || Callee->isConsteval() ||
         Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>() ||
         argumentReturnedBy(Call);
}

const Expr *argumentReturnedBy(const CallExpr &Call) {
  static constexpr llvm::StringLiteral InC[] = {
      "memset",  "memcpy",         "memmove",      "strcpy",
      "strncpy", "strcat",         "__memset_chk", "__memcpy_chk",
      "launder", "assume_aligned", "expect"};
  static constexpr llvm::StringLiteral InStd[] = {
      "move", "forward", "launder", "assume_aligned", "bit_cast", "to_address"};
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Call.getNumArgs() == 0)
    return nullptr;
  if (isOperatorNew(Callee) && Callee->isReservedGlobalPlacementOperator())
    return Call.getArg(1);
  const bool ReturnsFirst =
      Callee->isInStdNamespace()
          ? Call.getNumArgs() == 1 && llvm::is_contained(InStd, nameOf(Callee))
          : (Callee->isExternC() || Callee->getBuiltinID()) &&
                llvm::is_contained(InC, plainNameOf(Callee));
  return ReturnsFirst ? Call.getArg(0) : nullptr;
}

const Expr *argumentRoundedBy(const CallExpr &Call) {
  const StringRef Name = calleeNameOf(Call);
  const ArrayRef<const Expr *> Arguments = argumentsOf(Call);
  const bool Rounds = Name.contains_insensitive("round") ||
                      Name.contains_insensitive("align") ||
                      Name.contains_insensitive("good_size");
  return Rounds && !Arguments.empty() && Arguments.size() <= 2 &&
                 isSizeLike(Arguments.front()->getType())
             ? Arguments.front()
             : nullptr;
}

pass::SourceCall identify(const Expr &Call) {
  pass::SourceCall Result;
  Result.ReturnsPointer = true;
  Result.Kind = pass::CalleeKind::Named;
  if (isa<CXXThrowExpr>(Call)) {
    Result.Callee = "__cxa_allocate_exception";
    return Result;
  }

  const FunctionDecl *Callee = nullptr;
  if (const auto *New = dyn_cast<CXXNewExpr>(&Call)) {
    Callee = New->getOperatorNew();
  } else {
    Callee = cast<CallExpr>(Call).getDirectCallee();
    Result.ReturnsPointer = Call.isGLValue() || Call.getType()->isPointerType();
  }

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Callee || (Method && Method->isVirtual())) {
    Result.Kind = pass::CalleeKind::Indirect;
  } else if (const auto *Label = Callee->getAttr<AsmLabelAttr>()) {
    Result.Callee = Label->getLabel();
  } else if (plainNameOf(Callee) == "operator_new") {
    Result.Kind = pass::CalleeKind::Operator;
    Result.Callee = "_Znw";
  } else if (Callee->getIdentifier()) {
    Result.Callee = plainNameOf(Callee);
  } else {
    Result.Kind = pass::CalleeKind::Operator;
    Result.Callee = mangledOperator(*Callee);
  }
  return Result;
}

} // namespace mprof::frontend
