//===- StandardNodes.cpp - The inner types of containers ------------------===//

#include "ast/StandardNodes.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace mprof::frontend {
namespace {

bool isKeyWithValue(QualType Element) {
  const SmallVector<QualType> Arguments = typeArgumentsOf(Element);
  if (Arguments.size() != 2 || !isLibraryClass(Element))
    return false;
  const StringRef Name = Element->getAsRecordDecl()->getName();
  return Name == "__value_type" || Name == "__hash_value_type" ||
         (Name == "pair" && Arguments[0].isConstQualified());
}

bool isUsersClass(QualType Type) {
  return Type->isRecordType() && !isLibraryClass(Type);
}

/// A set may be a map whose values are a library's empty class.
bool isNoValue(QualType Value) {
  return Value->getAsRecordDecl() &&
         llvm::is_contained({"QHashDummyValue", "DenseSetEmpty"},
                            Value->getAsRecordDecl()->getName());
}

struct Entry {
  QualType Key, Value = {}; ///< An element of a set or sequence is a key.

  static Entry of(QualType Element) {
    if (!isKeyWithValue(Element))
      return {Element};
    const SmallVector<QualType> Pair = typeArgumentsOf(Element);
    return {Pair[0].getUnqualifiedType(), Pair[1]};
  }

  QualType held() const {
    return Value.isNull() || (isUsersClass(Key) && !isUsersClass(Value))
               ? Key
               : Value;
  }
};

} // namespace

StandardNode describeStorage(const ASTContext &Context, QualType Class,
                             const NodeName &Shown, StringRef Role,
                             TypeNames &Names) {
  const auto Display = [&](StringRef Owner, const std::string &Arguments) {
    return (Owner + "<" + Arguments + "> " + Role).str();
  };
  Entry Kept = {findType(Context, Class, Shown.Element),
                findType(Context, Class, Shown.Value)};
  if (Kept.Key.isNull())
    return {};
  if (Shown.PointsToElement)
    return {Kept.Key->isPointerType()
                ? Display(Shown.Owner, Names.nameOf(Kept.Key->getPointeeType()))
                : ""};
  if (Kept.Value.isNull() && !Shown.OwnerOfPairs.empty())
    Kept = Entry::of(Kept.Key);
  if (Kept.Value.isNull() || isNoValue(Kept.Value))
    return {Display(Shown.Owner, Names.nameOf(Kept.Key)), Kept.Key};
  return {Display(Shown.OwnerOfPairs,
                  Names.nameOf(Kept.Key) + ", " + Names.nameOf(Kept.Value)),
          Kept.held()};
}

StandardNode describeStorage(const ASTContext &Context, QualType Class,
                             TypeNames &Names) {
  QualType Element = findType(Context, Class, "value_type");
  SmallVector<QualType> Arguments = typeArgumentsOf(Class);
  llvm::erase(Arguments, QualType());
  if (Element.isNull() && Arguments.size() == 1)
    Element = Arguments.front();
  return {Names.nameOf(Class) + " storage",
          Element.isNull() ? Element : Entry::of(Element).held()};
}

StandardNode describeStandardNode(const ASTContext &Context, QualType Type,
                                  TypeNames &Names) {
  if (Type->isPointerType()) {
    const Container *Pointee = containerOf(Type->getPointeeType());
    return {Pointee ? Pointee->Buckets.str() : ""};
  }
  // Alone in a block, it is the node of a table such as `absl::node_hash_map`.
  if (isKeyWithValue(Type))
    return {"", Entry::of(Type).held()};
  const Container *Row = containerOf(Type);
  if (!Row || Row->Shown.Role.empty())
    return {};
  return describeStorage(Context, Type, Row->Shown, Row->Shown.Role, Names);
}

} // namespace mprof::frontend
