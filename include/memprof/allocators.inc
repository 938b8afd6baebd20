//===- allocators.inc - Every function that allocates or frees --*- C++ -*-===//
//
// The front end, the pass and the runtime all read this table. Not for users.
// Every row starts with these three, which is all that the plugin needs:
//
//   Symbol      The name that the linker sees.
//   Roles       A letter for each parameter:
//                 n  a factor of the new block's size; without one, it only frees
//                 f  a block that is freed or resized
//                 o  receives the new block
//                 i  another integer, such as an alignment
//                 p  another pointer
//   EntryPoint  The function in abi.h that a direct call becomes, if any. Other
//               calls reach the hook, with their site on the shadow stack.
//
// A new C function needs a row here and a hook in runtime/hooks/MallocHooks.cpp.
// Those that the runtime must not export are in other_allocators.inc.
//
// Define the macros that you need, and include this file. The other kinds of row
// default to ALLOCATOR, and that to nothing.
//
//===----------------------------------------------------------------------===//

#ifndef ALLOCATOR
#define ALLOCATOR(Symbol, Roles, EntryPoint)
#endif

// The hook of such a function passes the call on through `Next.Id`, a pointer to
// `Type`. One whose hook calls another hook is a plain ALLOCATOR. `Fallback`
// serves where the symbol cannot be looked up, as in a static link: glibc's
// second name for it, or a stand-in in runtime/system/NextAllocator.cpp.
#ifndef NEXT_ALLOCATOR
#define NEXT_ALLOCATOR(Symbol, Roles, EntryPoint, Id, Type, Fallback)          \
  ALLOCATOR(Symbol, Roles, EntryPoint)
#endif

// The replaceable forms of `operator new` and `delete`. `Default` is the form
// that the standard has this one call, or itself, and is in no later row.
#ifndef OPERATOR
#define OPERATOR(Symbol, Roles, EntryPoint, Id, Default, Result, Parameters,   \
                 Arguments)                                                    \
  ALLOCATOR(Symbol, Roles, EntryPoint)
#endif

NEXT_ALLOCATOR("malloc", "n", "__mprof_malloc", Malloc, void *(size_t), __libc_malloc)
NEXT_ALLOCATOR("free", "f", "", Free, void(void *), __libc_free)
NEXT_ALLOCATOR("calloc", "nn", "__mprof_calloc", Calloc, void *(size_t, size_t), __libc_calloc)
NEXT_ALLOCATOR("realloc", "fn", "__mprof_realloc", Realloc, void *(void *, size_t), __libc_realloc)
NEXT_ALLOCATOR("memalign", "in", "", Memalign, void *(size_t, size_t), __libc_memalign)
NEXT_ALLOCATOR("aligned_alloc", "in", "", AlignedAlloc, void *(size_t, size_t), __libc_memalign)
NEXT_ALLOCATOR("posix_memalign", "oin", "", PosixMemalign, int(void **, size_t, size_t), glibcPosixMemalign)
NEXT_ALLOCATOR("valloc", "n", "", Valloc, void *(size_t), __libc_valloc)
NEXT_ALLOCATOR("pvalloc", "n", "", Pvalloc, void *(size_t), __libc_pvalloc)

// The hooks of these call `realloc` and `free`.
ALLOCATOR("reallocarray", "fnn", "")
ALLOCATOR("free_sized", "fi", "")
ALLOCATOR("free_aligned_sized", "fii", "")

OPERATOR("_Znwm", "n", "__mprof_new", New, New, void *, (size_t Size), (Size))
OPERATOR("_Znam", "n", "__mprof_new_array", NewArray, New, void *, (size_t Size), (Size))
OPERATOR("_ZnwmRKSt9nothrow_t", "np", "", NewNothrow, New, void *, (size_t Size, Nothrow Tag), (Size, Tag))
OPERATOR("_ZnamRKSt9nothrow_t", "np", "", NewArrayNothrow, NewArray, void *, (size_t Size, Nothrow Tag), (Size, Tag))
OPERATOR("_ZnwmSt11align_val_t", "ni", "", AlignedNew, AlignedNew, void *, (size_t Size, Alignment To), (Size, To))
OPERATOR("_ZnamSt11align_val_t", "ni", "", AlignedNewArray, AlignedNew, void *, (size_t Size, Alignment To), (Size, To))
OPERATOR("_ZnwmSt11align_val_tRKSt9nothrow_t", "nip", "", AlignedNewNothrow, AlignedNew, void *, (size_t Size, Alignment To, Nothrow Tag), (Size, To, Tag))
OPERATOR("_ZnamSt11align_val_tRKSt9nothrow_t", "nip", "", AlignedNewArrayNothrow, AlignedNewArray, void *, (size_t Size, Alignment To, Nothrow Tag), (Size, To, Tag))
OPERATOR("_ZdlPv", "f", "", Delete, Delete, void, (void *Block), (Block))
OPERATOR("_ZdlPvm", "fi", "", DeleteSized, Delete, void, (void *Block, size_t Size), (Block, Size))
OPERATOR("_ZdlPvRKSt9nothrow_t", "fp", "", DeleteNothrow, Delete, void, (void *Block, Nothrow Tag), (Block, Tag))
OPERATOR("_ZdaPv", "f", "", DeleteArray, Delete, void, (void *Block), (Block))
OPERATOR("_ZdaPvm", "fi", "", DeleteArraySized, DeleteArray, void, (void *Block, size_t Size), (Block, Size))
OPERATOR("_ZdaPvRKSt9nothrow_t", "fp", "", DeleteArrayNothrow, DeleteArray, void, (void *Block, Nothrow Tag), (Block, Tag))
OPERATOR("_ZdlPvSt11align_val_t", "fi", "", AlignedDelete, AlignedDelete, void, (void *Block, Alignment To), (Block, To))
OPERATOR("_ZdlPvmSt11align_val_t", "fii", "", AlignedDeleteSized, AlignedDelete, void, (void *Block, size_t Size, Alignment To), (Block, Size, To))
OPERATOR("_ZdlPvSt11align_val_tRKSt9nothrow_t", "fip", "", AlignedDeleteNothrow, AlignedDelete, void, (void *Block, Alignment To, Nothrow Tag), (Block, To, Tag))
OPERATOR("_ZdaPvSt11align_val_t", "fi", "", AlignedDeleteArray, AlignedDelete, void, (void *Block, Alignment To), (Block, To))
OPERATOR("_ZdaPvmSt11align_val_t", "fii", "", AlignedDeleteArraySized, AlignedDeleteArray, void, (void *Block, size_t Size, Alignment To), (Block, Size, To))
OPERATOR("_ZdaPvSt11align_val_tRKSt9nothrow_t", "fip", "", AlignedDeleteArrayNothrow, AlignedDeleteArray, void, (void *Block, Alignment To, Nothrow Tag), (Block, To, Tag))

#undef ALLOCATOR
#undef NEXT_ALLOCATOR
#undef OPERATOR
