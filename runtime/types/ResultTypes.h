//===- ResultTypes.h - Types for the blocks of plain code -------*- C++ -*-===//
//
// Code that was not rebuilt may make any number of blocks in one call, and has
// no hints to say which is which. So they are typed when the call has returned,
// by where its result points and by what it was really asked for:
//
//   Call                            Block                          Type
//   get(3 * sizeof(T))              returned; 3 T and a prefix     3 T
//   Node *make()                    returned; sizeof(Node)         Node
//   Head *get(sizeof(T), 3)         returned; a Head and 3 T       3 T
//   init(&list, 3, sizeof(T))       the only one of 3 T            3 T
//   grow(&list, 3, sizeof(T))       the only one of 3 T or so      those T
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TYPES_RESULTTYPES_H
#define MEMPROF_RUNTIME_TYPES_RESULTTYPES_H

#include "types/TypeResolution.h"

#include <array>

namespace mprof::rt {

/// The values of a call's first integer arguments.
using CallIntegers = std::array<uint64_t, abi::CheckedIntegers>;

/// For a block of `Size`, when the result points `Offset` bytes into it.
BlockType typeOfReturnedBlock(const Typing &Call, const CallIntegers &Integers,
                              uint64_t Size, uint64_t Offset);

/// For any other that outlives the call. It holds only if no second one fits.
BlockType typeOfStoredBlock(const Typing &Call, const CallIntegers &Integers,
                            uint64_t Size);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_RESULTTYPES_H
