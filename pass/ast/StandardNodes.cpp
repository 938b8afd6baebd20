//===- StandardNodes.cpp - The inner types of containers ------------------===//

#include "ast/StandardNodes.h"

#include "ast/Containers.h"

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

StandardNode describe(const NodeName &Shown, QualType Element,
                      TypeNames &Names) {
  const auto Display = [&](StringRef Owner, const std::string &Arguments) {
    return (Owner + "<" + Arguments + "> " + Shown.Role).str();
  };
  if (Shown.PointsToElement)
    return {Element->isPointerType()
                ? Display(Shown.Owner, Names.nameOf(Element->getPointeeType()))
                : ""};
  if (Shown.OwnerOfPairs.empty() || !isKeyWithValue(Element))
    return {Display(Shown.Owner, Names.nameOf(Element)), Element};
  const SmallVector<QualType> Pair = typeArgumentsOf(Element);
  const QualType Key = Pair[0].getUnqualifiedType();
  const QualType Value = Pair[1];
  return {Display(Shown.OwnerOfPairs,
                  Names.nameOf(Key) + ", " + Names.nameOf(Value)),
          isUsersClass(Key) && !isUsersClass(Value) ? Key : Value};
}

} // namespace

StandardNode describeStandardNode(QualType Type, TypeNames &Names) {
  if (Type->isPointerType()) {
    const Container *Pointee = containerOf(Type->getPointeeType());
    return {Pointee ? Pointee->Buckets.str() : ""};
  }
  const Container *Row = containerOf(Type);
  if (!Row || Row->Shown.Owner.empty())
    return {};
  const SmallVector<QualType> Arguments = typeArgumentsOf(Type);
  if (Arguments.empty() || Arguments[0].isNull())
    return {};
  return describe(Row->Shown, Arguments[0], Names);
}

} // namespace mprof::frontend
