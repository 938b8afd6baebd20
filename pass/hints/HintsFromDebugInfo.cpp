//===- HintsFromDebugInfo.cpp - Types without the front end ---------------===//
//
// Under -g, Clang notes the type of each `new`. That is all there is when the
// pass runs in `opt` on IR that was made without the plugin.
//
//===----------------------------------------------------------------------===//

#include "hints/HintSources.h"

#include "memprof/profile_format.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// Looks through qualifiers, arrays, and typedefs of what has a name itself.
const DIType *elementOf(const DIType *Type) {
  if (const auto *Array = dyn_cast_or_null<DICompositeType>(Type))
    if (Array->getTag() == dwarf::DW_TAG_array_type && !Array->isVector())
      return elementOf(Array->getBaseType());
  const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type);
  if (!Derived ||
      !is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                     dwarf::DW_TAG_volatile_type},
                    Derived->getTag()))
    return Type;
  const DIType *Base = elementOf(Derived->getBaseType());
  const bool NamesBase = isa_and_nonnull<DICompositeType>(Base) &&
                         Base->getName().empty() && !Type->getName().empty();
  return NamesBase ? Type : Base;
}

std::string qualifierOf(const DIScope *Scope) {
  if (const auto *Space = dyn_cast_or_null<DINamespace>(Scope)) {
    const std::string Outer = qualifierOf(Space->getScope());
    if (Space->getName().empty())
      return Outer + "(anonymous namespace)::";
    return Space->getExportSymbols() ? Outer
                                     : Outer + Space->getName().str() + "::";
  }
  if (isa_and_nonnull<DICompositeType>(Scope))
    return qualifierOf(Scope->getScope()) + Scope->getName().str() + "::";
  return "";
}

/// Empty for what has no simple name.
std::string nameOf(const DIType *Type) {
  Type = elementOf(Type);
  if (!Type)
    return "void";
  if (Type->getTag() == dwarf::DW_TAG_pointer_type) {
    const DIType *Pointee = cast<DIDerivedType>(Type)->getBaseType();
    const bool IsConst =
        Pointee && Pointee->getTag() == dwarf::DW_TAG_const_type;
    const std::string Name = nameOf(Pointee);
    return Name.empty() ? "" : (IsConst ? "const " : "") + Name + "*";
  }
  if (Type->getName().empty())
    return "";
  return qualifierOf(Type->getScope()) + Type->getName().str();
}

/// The type that has the size and the members.
const DIType *definitionOf(const DIType *Type) {
  while (isa_and_nonnull<DIDerivedType>(Type) && Type->getSizeInBits() == 0)
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type;
}

void addFields(const DICompositeType &Record, TypeLayout &Layout) {
  for (const DINode *Element : Record.getElements()) {
    const auto *Member = dyn_cast<DIDerivedType>(Element);
    if (!Member || Member->isStaticMember() || Member->isVirtual())
      continue;
    const bool IsBase = Member->getTag() == dwarf::DW_TAG_inheritance;
    const DIType *Sized = definitionOf(Member);
    if (!Sized || (!IsBase && Member->getTag() != dwarf::DW_TAG_member))
      continue;
    Layout.Fields.push_back(
        {.Name = Member->getName().str(),
         .TypeName = nameOf(Member->getBaseType()),
         .OffsetBits = Member->getOffsetInBits(),
         .SizeBits = Sized->getSizeInBits(),
         .Flags = (IsBase ? format::BaseClass : 0U) |
                  (Member->isBitField() ? format::BitField : 0U)});
  }
}

/// Clang steps over an array's cookie straight after the call.
uint32_t cookieOf(const CallBase &Call) {
  for (const User *Use : Call.users())
    if (const auto *Step = dyn_cast<GetElementPtrInst>(Use))
      if (const auto *Bytes = dyn_cast<ConstantInt>(Step->getOperand(1));
          Bytes && Step->getSourceElementType()->isIntegerTy(8))
        return Bytes->getZExtValue();
  return 0;
}

} // namespace

std::optional<Hint> hintFromDebugInfo(const CallBase &Call) {
  const auto *Created =
      dyn_cast_or_null<DIType>(Call.getMetadata("heapallocsite"));
  const Function *Callee = Call.getCalledFunction();
  if (!Created || !Callee)
    return std::nullopt;
  const bool IsArray = Callee->getName().starts_with("_Zna");
  const DIType *Sized = definitionOf(elementOf(Created));
  if (!Sized || (!IsArray && !Callee->getName().starts_with("_Znw")))
    return std::nullopt;

  TypeLayout Layout = {.Name = nameOf(Created),
                       .Size = Sized->getSizeInBits() / 8};
  if (Layout.Name.empty() || Layout.Size == 0 || Layout.Size > UINT32_MAX)
    return std::nullopt;
  const auto *Record = dyn_cast<DICompositeType>(Sized);
  if (Record)
    addFields(*Record, Layout);
  if (Sized->getTag() == dwarf::DW_TAG_union_type)
    Layout.Flags = format::Union;

  Hint Result = hintForBlocksOf(encodeType(Layout), abi::Shape::Array,
                                IsArray ? 0 : Layout.Size);
  if (IsArray && Record && Record->getTag() != dwarf::DW_TAG_enumeration_type)
    Result.Arguments.front().Overhead = cookieOf(Call);
  return Result;
}

} // namespace mprof::pass
