//===- pool_abi.h - What a named pool tells the runtime ---------*- C++ -*-===//
//
// The pass puts these calls in each function that a pools file names, and
// around each direct call of one whose body it cannot see. So one event may be
// told twice. Frees do no harm then, and a second allocation is known by the
// WithinPool hints on the stack: see hint_abi.h. Not for users.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_POOL_ABI_H
#define MEMPROF_POOL_ABI_H

#include <stddef.h>
#include <stdint.h>

#include <string_view>

namespace mprof::abi {

/// Stands for a section of a pools file.
using PoolId = uint32_t;
inline constexpr PoolId NoPool = 0, HeapPool = 1;

/// FNV-1a.
constexpr PoolId poolIdOf(std::string_view Section) {
  if (Section == "heap")
    return HeapPool;
  uint32_t Hash = 0x811c9dc5;
  for (const char C : Section)
    Hash = (Hash ^ static_cast<unsigned char>(C)) * 0x01000193;
  return Hash | 2;
}

enum SectionFlags : uint32_t {
  /// Some `alloc` or `realloc` of the section is given a pool, and some `free`
  /// or `realloc` is not. So the runtime must find a pool from its block.
  FindsPoolByBlock = 1,
  /// The section has neither `reset` nor `destroy`, so no one needs to know
  /// which pool a block is in.
  NeverEmptiesPools = 2,
};

/// A section of a pools file. It is writable data.
struct PoolSection {
  void *Known; ///< Null at first; the runtime's own.
  const char *Name;
  uint32_t Flags;
};

/// Room on the caller's stack for a block that is being resized.
struct PoolResize {
  uint64_t Words[4];
};

} // namespace mprof::abi

// `Pool` tells one pool of a section from another. It may be any word, and is
// null where the function has none. None of these throws.
//
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

/// After `alloc`. `Block` may be null. The call needs its site on the shadow
/// stack, with a hint whose SizeFactors give `Size`.
void __mprof_pool_alloc(mprof::abi::PoolSection *Section, const void *Pool,
                        void *Block, size_t Size);

/// Before `free`.
void __mprof_pool_free(mprof::abi::PoolSection *Section, const void *Pool,
                       void *Block);

/// Before and after `realloc`. The second needs a site, as for `alloc`.
void __mprof_pool_resizing(mprof::abi::PoolSection *Section, const void *Pool,
                           void *Block, mprof::abi::PoolResize *State);
void __mprof_pool_resized(mprof::abi::PoolSection *Section, const void *Pool,
                          void *Block, size_t Size,
                          mprof::abi::PoolResize *State);

/// After `reset`.
void __mprof_pool_reset(mprof::abi::PoolSection *Section, const void *Pool);

/// Before `destroy`, since another thread may then get the pool's address; and
/// after it, for what its clean-ups allocated.
void __mprof_pool_destroying(mprof::abi::PoolSection *Section,
                             const void *Pool);
void __mprof_pool_destroyed(mprof::abi::PoolSection *Section, const void *Pool);

/// After `create`. `Pool` is destroyed when `Parent` is reset or destroyed.
/// Either may be null, and then nothing is done.
void __mprof_pool_created(mprof::abi::PoolSection *Section, const void *Pool,
                          const void *Parent);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif // MEMPROF_POOL_ABI_H
