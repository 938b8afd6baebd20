//===- TypeImport.cpp - Copying types out of the program ------------------===//

#include "types/TypeImport.h"

namespace mprof::rt {
namespace {

constinit InternTable<Type> KnownTypes;

std::span<const Field> importFields(const abi::Type &Descriptor) {
  const size_t Count = Descriptor.FieldCount;
  if (Count == 0)
    return {};
  auto *Copies = static_cast<Field *>(allocateForever(Count * sizeof(Field)));
  if (!Copies)
    return {};
  for (size_t I = 0; I < Count; ++I) {
    const abi::Field &From = Descriptor.fields()[I];
    Copies[I] = {.Name = internName(From.Name.get()),
                 .TypeName = internName(From.TypeName.get()),
                 .OffsetBits = From.OffsetBits,
                 .SizeBits = From.SizeBits,
                 .Alignment = From.Alignment,
                 .Flags = From.Flags};
  }
  return {Copies, Count};
}

} // namespace

const Type *importType(const abi::Type *Descriptor) {
  if (!Descriptor)
    return nullptr;
  Type Copy = {.Name = internName(Descriptor->Name.get()),
               .Size = Descriptor->Size};
  if (!Copy.Name)
    return nullptr;
  if (const Type *Known = KnownTypes.find(Copy))
    return Known;
  Copy.DisplayName = internName(Descriptor->DisplayName.get());
  Copy.Holds = importType(Descriptor->Holds.get());
  Copy.Alignment = Descriptor->Alignment;
  Copy.Flags = Descriptor->Flags;
  Copy.Fields = importFields(*Descriptor);
  return KnownTypes.intern(Copy);
}

} // namespace mprof::rt
