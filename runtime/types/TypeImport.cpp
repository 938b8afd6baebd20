//===- TypeImport.cpp - Copying types out of the program ------------------===//

#include "types/TypeImport.h"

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

} // namespace

const Type *importType(const abi::Type *Descriptor) {
  if (!Descriptor)
    return nullptr;
  const Type Key = {
      {.Name = importText(Descriptor->Name), .Size = Descriptor->Size}};
  if (!Key.Name)
    return nullptr;
  if (const Type *Known = KnownTypes.find(Key))
    return Known;
  Type Copy = convertType<Type>(*Descriptor, importText, [](const auto &Held) {
    return importType(Held.get());
  });
  Copy.Fields = importFields(*Descriptor);
  return KnownTypes.intern(Copy);
}

} // namespace mprof::rt
