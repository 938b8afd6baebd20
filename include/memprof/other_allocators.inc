//===- other_allocators.inc - Functions with no hook of ours ----*- C++ -*-===//
//
// The runtime must not export these, since libraries look for them to learn
// which allocator they run on. runtime/allocators/ says how it still sees their
// calls. Symbol and Roles are as in allocators.inc, with one more role:
//
//   b  a buffer; only where it is null is a block made
//
// Manner is a value of mprof::Manner, in allocator_abi.h. Not for users.
//
//===----------------------------------------------------------------------===//

// OWN_FUNCTION(Symbol, Roles, Manner) is an allocator's by its name alone.
// LIBC_FUNCTION is one that a C library has, and an allocator may replace.
#ifndef LIBC_FUNCTION
#define LIBC_FUNCTION OWN_FUNCTION
#endif

LIBC_FUNCTION("strdup", "p", Text)
LIBC_FUNCTION("strndup", "pi", Text)
LIBC_FUNCTION("realpath", "pb", Text)
LIBC_FUNCTION("reallocf", "fn", FreesOnFailure)
LIBC_FUNCTION("cfree", "f", Usual)

#define LIKE_LIBC(Prefix)                                                      \
  OWN_FUNCTION(Prefix "malloc", "n", Usual)                                    \
  OWN_FUNCTION(Prefix "calloc", "nn", Usual)                                   \
  OWN_FUNCTION(Prefix "realloc", "fn", Usual)                                  \
  OWN_FUNCTION(Prefix "free", "f", Usual)                                      \
  OWN_FUNCTION(Prefix "posix_memalign", "oin", Usual)

#define LIKE_GLIBC(Prefix)                                                     \
  LIKE_LIBC(Prefix)                                                            \
  OWN_FUNCTION(Prefix "memalign", "in", Usual)                                 \
  OWN_FUNCTION(Prefix "valloc", "n", Usual)                                    \
  OWN_FUNCTION(Prefix "pvalloc", "n", Usual)

// jemalloc.
#define JEMALLOC(Prefix)                                                       \
  OWN_FUNCTION(Prefix "mallocx", "ni", Usual)                                  \
  OWN_FUNCTION(Prefix "rallocx", "fni", Usual)                                 \
  OWN_FUNCTION(Prefix "xallocx", "fnii", ReturnsRoom)                          \
  OWN_FUNCTION(Prefix "dallocx", "fi", Usual)                                  \
  OWN_FUNCTION(Prefix "sdallocx", "fii", Usual)
JEMALLOC("")
JEMALLOC("je_")
LIKE_GLIBC("je_")
OWN_FUNCTION("je_aligned_alloc", "in", Usual)
OWN_FUNCTION("je_free_sized", "fi", Usual)
OWN_FUNCTION("je_free_aligned_sized", "fii", Usual)
// The copy that Redis bundles has these too.
OWN_FUNCTION("je_malloc_with_usize", "np", Usual)
OWN_FUNCTION("je_calloc_with_usize", "nnp", Usual)
OWN_FUNCTION("je_realloc_with_usize", "fnpp", Usual)
OWN_FUNCTION("je_free_with_usize", "fp", Usual)

// tcmalloc.
#define TCMALLOC_OPERATORS(Array)                                              \
  OWN_FUNCTION("tc_new" Array, "n", LikeNew)                                   \
  OWN_FUNCTION("tc_new" Array "_nothrow", "np", LikeNew)                       \
  OWN_FUNCTION("tc_new" Array "_aligned", "ni", LikeNew)                       \
  OWN_FUNCTION("tc_new" Array "_aligned_nothrow", "nip", LikeNew)              \
  OWN_FUNCTION("tc_delete" Array, "f", Usual)                                  \
  OWN_FUNCTION("tc_delete" Array "_sized", "fi", Usual)                        \
  OWN_FUNCTION("tc_delete" Array "_nothrow", "fp", Usual)                      \
  OWN_FUNCTION("tc_delete" Array "_aligned", "fi", Usual)                      \
  OWN_FUNCTION("tc_delete" Array "_sized_aligned", "fii", Usual)               \
  OWN_FUNCTION("tc_delete" Array "_aligned_nothrow", "fip", Usual)
TCMALLOC_OPERATORS("")
TCMALLOC_OPERATORS("array")
LIKE_GLIBC("tc_")
OWN_FUNCTION("tc_malloc_skip_new_handler", "n", Usual)
OWN_FUNCTION("tc_cfree", "f", Usual)
OWN_FUNCTION("tc_free_sized", "fi", Usual)
OWN_FUNCTION("tc_free_aligned_sized", "fii", Usual)

// mimalloc. Most of its functions have a twin that takes a heap first.
#define MIMALLOC(Name, Roles, Manner)                                          \
  OWN_FUNCTION("mi_" Name, Roles, Manner)                                      \
  OWN_FUNCTION("mi_heap_" Name, "p" Roles, Manner)
#define MIMALLOC_ALIGNED(Name, Roles)                                          \
  MIMALLOC(Name "_aligned", Roles "i", Usual)                                  \
  MIMALLOC(Name "_aligned_at", Roles "ii", Usual)
LIKE_GLIBC("mi_")
OWN_FUNCTION("mi_heap_malloc", "pn", Usual)
OWN_FUNCTION("mi_heap_calloc", "pnn", Usual)
OWN_FUNCTION("mi_heap_realloc", "pfn", Usual)
MIMALLOC("zalloc", "n", Usual)
MIMALLOC("mallocn", "nn", Usual)
MIMALLOC("malloc_small", "n", Usual)
MIMALLOC("reallocn", "fnn", Usual)
MIMALLOC("reallocf", "fn", FreesOnFailure)
MIMALLOC("rezalloc", "fn", Usual)
MIMALLOC("recalloc", "fnn", Usual)
MIMALLOC("strdup", "p", Text)
MIMALLOC("strndup", "pi", Text)
MIMALLOC("realpath", "pb", Text)
MIMALLOC_ALIGNED("malloc", "n")
MIMALLOC_ALIGNED("zalloc", "n")
MIMALLOC_ALIGNED("calloc", "nn")
MIMALLOC_ALIGNED("realloc", "fn")
MIMALLOC_ALIGNED("rezalloc", "fn")
MIMALLOC_ALIGNED("recalloc", "fnn")
MIMALLOC("zalloc_small", "n", Usual)
OWN_FUNCTION("mi_umalloc", "np", Usual)
OWN_FUNCTION("mi_ucalloc", "nnp", Usual)
OWN_FUNCTION("mi_urealloc", "fnpp", Usual)
OWN_FUNCTION("mi_umalloc_aligned", "nip", Usual)
OWN_FUNCTION("mi_uzalloc_aligned", "nip", Usual)
OWN_FUNCTION("mi_umalloc_small", "np", Usual)
OWN_FUNCTION("mi_uzalloc_small", "np", Usual)
OWN_FUNCTION("mi_ufree", "fp", Usual)
OWN_FUNCTION("mi_free_small", "f", Usual)
OWN_FUNCTION("mi_theap_malloc", "pn", Usual)
OWN_FUNCTION("mi_theap_zalloc", "pn", Usual)
OWN_FUNCTION("mi_theap_calloc", "pnn", Usual)
OWN_FUNCTION("mi_theap_malloc_small", "pn", Usual)
OWN_FUNCTION("mi_theap_zalloc_small", "pn", Usual)
OWN_FUNCTION("mi_theap_malloc_aligned", "pni", Usual)
OWN_FUNCTION("mi_theap_realloc", "pfn", Usual)
OWN_FUNCTION("mi_aligned_alloc", "in", Usual)
OWN_FUNCTION("mi_reallocarray", "fnn", Usual)
OWN_FUNCTION("mi_aligned_recalloc", "fnni", Usual)
OWN_FUNCTION("mi_aligned_offset_recalloc", "fnnii", Usual)
OWN_FUNCTION("mi_mbsdup", "p", Text)
OWN_FUNCTION("mi_expand", "fn", KeepsOnFailure)
OWN_FUNCTION("mi__expand", "fn", KeepsOnFailure)
OWN_FUNCTION("mi_cfree", "f", Usual)
OWN_FUNCTION("mi_free_size", "fi", Usual)
OWN_FUNCTION("mi_free_aligned", "fi", Usual)
OWN_FUNCTION("mi_free_size_aligned", "fii", Usual)
OWN_FUNCTION("mi_new", "n", LikeNew)
OWN_FUNCTION("mi_new_n", "nn", LikeNew)
OWN_FUNCTION("mi_new_nothrow", "n", LikeNew)
OWN_FUNCTION("mi_new_aligned", "ni", LikeNew)
OWN_FUNCTION("mi_new_aligned_nothrow", "ni", LikeNew)
OWN_FUNCTION("mi_new_realloc", "fn", LikeNew)
OWN_FUNCTION("mi_new_reallocn", "fnn", LikeNew)
OWN_FUNCTION("mi_heap_alloc_new", "pn", LikeNew)
OWN_FUNCTION("mi_heap_alloc_new_n", "pnn", LikeNew)
OWN_FUNCTION("mi_heap_destroy", "p", DestroysHeap)
OWN_FUNCTION("mi_heap_visit_blocks", "pipp", VisitsHeap)

// oneTBB. Its containers call the last four, which pass on to the scalable
// allocator if that is installed, and else to `malloc`.
LIKE_LIBC("scalable_")
OWN_FUNCTION("scalable_aligned_malloc", "ni", Usual)
OWN_FUNCTION("scalable_aligned_realloc", "fni", Usual)
OWN_FUNCTION("scalable_aligned_free", "f", Usual)
OWN_FUNCTION("_ZN3tbb6detail2r115allocate_memoryEm", "n", Usual)
OWN_FUNCTION("_ZN3tbb6detail2r117deallocate_memoryEPv", "f", Usual)
OWN_FUNCTION("_ZN3tbb6detail2r122cache_aligned_allocateEm", "n", Usual)
OWN_FUNCTION("_ZN3tbb6detail2r124cache_aligned_deallocateEPv", "f", Usual)

#undef LIKE_LIBC
#undef LIKE_GLIBC
#undef JEMALLOC
#undef TCMALLOC_OPERATORS
#undef MIMALLOC
#undef MIMALLOC_ALIGNED
#undef LIBC_FUNCTION
#undef OWN_FUNCTION
