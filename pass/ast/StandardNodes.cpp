//===- StandardNodes.cpp - The inner types of containers ------------------===//

#include "ast/StandardNodes.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace mprof::frontend {
namespace {

struct NodeKind {
  llvm::StringLiteral GnuName;
  llvm::StringLiteral LlvmName;
  llvm::StringLiteral Owner;
  /// The owner when the element is a key with a value.
  llvm::StringLiteral OwnerOfPairs;
  llvm::StringLiteral Role;
};

// A multimap shares its node type with a map, and is shown as one.
constexpr NodeKind NodeKinds[] = {
    {"_List_node", "__list_node", "list", "", "node"},
    {"_Fwd_list_node", "__forward_list_node", "forward_list", "", "node"},
    {"_Rb_tree_node", "__tree_node", "set", "map", "node"},
    {"_Hash_node", "__hash_node", "unordered_set", "unordered_map", "node"},
    {"_Sp_counted_ptr_inplace", "__shared_ptr_emplace", "shared_ptr", "",
     "block"}};

/// Control blocks that point to their object.
constexpr llvm::StringLiteral Counters[] = {
    "_Sp_counted_ptr", "_Sp_counted_deleter", "__shared_ptr_pointer"};

bool isInStd(const Decl &Declaration) {
  const DeclContext *Scope = Declaration.getDeclContext();
  while (Scope && !Scope->isStdNamespace())
    Scope = Scope->getParent();
  return Scope != nullptr;
}

StringRef nameInStd(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && isInStd(*Class) ? Class->getName()
                                                            : "";
}

QualType argumentOf(QualType Type, unsigned Index) {
  const auto *Specialization =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type->getAsCXXRecordDecl());
  if (!Specialization || Index >= Specialization->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Specialization->getTemplateArgs()[Index];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

bool isKeyWithValue(QualType Element) {
  const StringRef Name = nameInStd(Element);
  return !argumentOf(Element, 1).isNull() &&
         (Name == "__value_type" || Name == "__hash_value_type" ||
          (Name == "pair" && argumentOf(Element, 0).isConstQualified()));
}

bool isUsersClass(QualType Type) {
  return Type->isRecordType() && nameInStd(Type).empty();
}

StandardNode describe(const NodeKind &Kind, QualType Element,
                      TypeNames &Names) {
  const auto Display = [&](StringRef Owner, const std::string &Arguments) {
    return ("std::" + Owner + "<" + Arguments + "> " + Kind.Role).str();
  };
  if (Kind.OwnerOfPairs.empty() || !isKeyWithValue(Element))
    return {Display(Kind.Owner, Names.nameOf(Element)), Element};
  const QualType Key = argumentOf(Element, 0).getUnqualifiedType();
  const QualType Value = argumentOf(Element, 1);
  return {Display(Kind.OwnerOfPairs,
                  Names.nameOf(Key) + ", " + Names.nameOf(Value)),
          isUsersClass(Key) && !isUsersClass(Value) ? Key : Value};
}

} // namespace

StandardNode describeStandardNode(QualType Type, TypeNames &Names) {
  if (Type->isPointerType()) {
    const StringRef Pointee = nameInStd(Type->getPointeeType());
    const bool IsBucket =
        Pointee == "_Hash_node_base" || Pointee == "__hash_node_base";
    return {IsBucket ? "std::unordered_map/set bucket" : ""};
  }
  const StringRef Name = nameInStd(Type);
  const QualType Element = argumentOf(Type, 0);
  if (Name.empty() || Element.isNull())
    return {};
  if (llvm::is_contained(Counters, Name) && Element->isPointerType())
    return {"std::shared_ptr<" + Names.nameOf(Element->getPointeeType()) +
            "> control block"};
  for (const NodeKind &Kind : NodeKinds)
    if (Name == Kind.GnuName || Name == Kind.LlvmName)
      return describe(Kind, Element, Names);
  return {};
}

} // namespace mprof::frontend
