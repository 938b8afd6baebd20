//===- Types.h - The runtime's copy of a type -------------------*- C++ -*-===//
//
// Types are interned and immortal: equal name and size mean equal address.
// The fields mean what those of format::Type and format::Field do.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TYPES_TYPES_H
#define MEMPROF_RUNTIME_TYPES_TYPES_H

#include "tables/InternTable.h"
#include "tables/Names.h"

#include <span>

namespace mprof::rt {

struct Field {
  const rt::Name *Name = nullptr;
  const rt::Name *TypeName = nullptr;
  uint64_t OffsetBits = 0;
  uint64_t SizeBits = 0;
  uint32_t Alignment = 0;
  uint32_t Flags = 0;
};

struct Type {
  const rt::Name *Name = nullptr;
  const rt::Name *DisplayName = nullptr;
  uint64_t Size = 0;
  const Type *Holds = nullptr;
  uint32_t Alignment = 0;
  uint32_t Flags = 0;
  std::span<const Field> Fields = {};
  mutable Published InFile = {};

  uint64_t hash() const { return hashOf(Name, Size); }
  bool operator==(const Type &Other) const {
    return Name == Other.Name && Size == Other.Size;
  }
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_TYPES_H
