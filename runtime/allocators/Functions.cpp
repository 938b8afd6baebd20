//===- Functions.cpp - The tables of allocator functions ------------------===//

#include "allocators/Functions.h"

#include <string.h>

namespace mprof::rt {
namespace {

constexpr AllocatorFunction Table[] = {
#define ALLOCATOR(Symbol, Roles, EntryPoint)                                   \
  {Symbol, Roles, Family::Malloc, Manner::Usual},
#define OPERATOR(Symbol, Roles, ...)                                           \
  {Symbol, Roles, Family::Operator, Manner::Usual},
#include "memprof/allocators.inc"
#define LIBC_FUNCTION(Symbol, Roles, How)                                      \
  {Symbol, Roles, Family::Libc, Manner::How},
#define OWN_FUNCTION(Symbol, Roles, How)                                       \
  {Symbol, Roles, Family::Own, Manner::How},
#include "memprof/other_allocators.inc"
};
static_assert(Table[0].Hash == symbolHashOf("malloc"));

} // namespace

std::span<const AllocatorFunction> allocatorFunctions() { return Table; }

const AllocatorFunction *findAllocatorFunction(const char *Symbol) {
  const uint32_t Hash = symbolHashOf(Symbol);
  for (const AllocatorFunction &Row : Table)
    if (Row.Hash == Hash && strcmp(Row.Symbol, Symbol) == 0)
      return &Row;
  return nullptr;
}

} // namespace mprof::rt
