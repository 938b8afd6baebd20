//===- NextAllocator.cpp - The allocator that does the work ---------------===//

#include "system/NextAllocator.h"

#include "support/ThreadLocal.h"
#include "system/NextSymbol.h"

#include <gnu/libc-version.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void *__libc_malloc(size_t);
void __libc_free(void *);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void *__libc_valloc(size_t);
void *__libc_pvalloc(size_t);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace mprof::rt {
namespace {

enum class Search { NotStarted, Running, Done };
Search State = Search::NotStarted;

/// An old `dlsym` allocates, and copes with a failure.
template <auto Member, class Result, class... Arguments>
Result findThenCall(Arguments... Argument) {
  if (findNextAllocator())
    return (Next.*Member)(Argument...);
  if constexpr (std::is_same_v<Result, int>)
    return ENOMEM;
  else
    return Result();
}

/// glibc has no second name for this one.
int glibcPosixMemalign(void **Block, size_t Alignment, size_t Size) {
  if (Alignment < sizeof(void *) || (Alignment & (Alignment - 1)))
    return EINVAL;
  void *Aligned = __libc_memalign(Alignment, Size);
  if (!Aligned)
    return ENOMEM;
  *Block = Aligned;
  return 0;
}

} // namespace

Allocator Next = {findThenCall<&Allocator::Malloc>,
                  findThenCall<&Allocator::Free>,
                  findThenCall<&Allocator::Calloc>,
                  findThenCall<&Allocator::Realloc>,
                  findThenCall<&Allocator::Memalign>,
                  findThenCall<&Allocator::AlignedAlloc>,
                  findThenCall<&Allocator::PosixMemalign>,
                  findThenCall<&Allocator::Valloc>,
                  findThenCall<&Allocator::Pvalloc>,
                  false};

bool findNextAllocator() {
  if (State != Search::NotStarted)
    return State == Search::Done;
  State = Search::Running;
  const BusyScope Running;
  Allocator Found = {nextSymbol("malloc", __libc_malloc),
                     nextSymbol("free", __libc_free),
                     nextSymbol("calloc", __libc_calloc),
                     nextSymbol("realloc", __libc_realloc),
                     nextSymbol("memalign", __libc_memalign),
                     nextSymbol("aligned_alloc", __libc_memalign),
                     nextSymbol("posix_memalign", glibcPosixMemalign),
                     nextSymbol("valloc", __libc_valloc),
                     nextSymbol("pvalloc", __libc_pvalloc),
                     false};
  Found.IsGlibc = objectHolding(reinterpret_cast<void *>(Found.Malloc)).Start ==
                  objectHolding(gnu_get_libc_version()).Start;
  Next = Found;
  State = Search::Done;
  return true;
}

} // namespace mprof::rt
