//===- TypeImport.cpp - Copying types out of the program ------------------===//

#include "types/TypeImport.h"

#include <algorithm>

namespace mprof::rt {
namespace {

constinit InternTable<Type> KnownTypes;

const Name *importText(const abi::Relative<char> &Text) {
  return internName(Text.get());
}

std::span<const Field> importFields(const abi::Type &Descriptor) {
  const size_t Count = Descriptor.FieldCount;
  if (Count == 0)
    return {};
  auto *Copies = static_cast<Field *>(allocateForever(Count * sizeof(Field)));
  if (!Copies)
    return {};
  for (size_t I = 0; I < Count; ++I)
    Copies[I] = convertField<Field>(Descriptor.fields()[I], importText);
  return {Copies, Count};
}

/// Where either lacks its fields, nothing tells the two apart.
bool mayBeSame(const Type &Known, const abi::Type &Descriptor) {
  const std::span Described(Descriptor.fields(), Descriptor.FieldCount);
  return Known.Fields.empty() || Described.empty() ||
         std::ranges::equal(Known.Fields, Described,
                            [](const Field &A, const auto &B) {
                              return A.OffsetBits == B.OffsetBits &&
                                     A.Name == importText(B.Name);
                            });
}

} // namespace

const Type *importType(const abi::Type *Descriptor) {
  if (!Descriptor)
    return nullptr;
  Type Key = {{.Name = importText(Descriptor->Name), .Size = Descriptor->Size}};
  if (!Key.Name)
    return nullptr;
  while (const Type *Known = KnownTypes.find(Key)) {
    if (mayBeSame(*Known, *Descriptor))
      return Known;
    Key.Namesake = Known;
  }
  Type Copy = convertType<Type>(*Descriptor, importText, [](const auto &Held) {
    return importType(Held.get());
  });
  Copy.Fields = importFields(*Descriptor);
  Copy.Namesake = Key.Namesake;
  return KnownTypes.intern(Copy);
}

} // namespace mprof::rt
