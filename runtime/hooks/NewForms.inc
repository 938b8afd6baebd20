//===- NewForms.inc - Every replaceable operator ----------------*- C++ -*-===//
//
// FORM(Id, Symbol, Default, Result, Parameters, Arguments, Serve)
//
// A form comes after the one that it defaults to.
//
//===----------------------------------------------------------------------===//

FORM(New, "_Znwm", New, void *, (size_t Size), (Size), serveNew(New, Size))
FORM(NewArray, "_Znam", New, void *, (size_t Size), (Size), serveNew(NewArray, Size))
FORM(NewNothrow, "_ZnwmRKSt9nothrow_t", New, void *, (size_t Size, Nothrow Tag), (Size, Tag), serveNothrowNew(NewNothrow, Size))
FORM(NewArrayNothrow, "_ZnamRKSt9nothrow_t", NewArray, void *, (size_t Size, Nothrow Tag), (Size, Tag), serveNothrowNew(NewArrayNothrow, Size))
FORM(AlignedNew, "_ZnwmSt11align_val_t", AlignedNew, void *, (size_t Size, Alignment To), (Size, To), serveNew(AlignedNew, Size, To))
FORM(AlignedNewArray, "_ZnamSt11align_val_t", AlignedNew, void *, (size_t Size, Alignment To), (Size, To), serveNew(AlignedNewArray, Size, To))
FORM(AlignedNewNothrow, "_ZnwmSt11align_val_tRKSt9nothrow_t", AlignedNew, void *, (size_t Size, Alignment To, Nothrow Tag), (Size, To, Tag), serveNothrowNew(AlignedNewNothrow, Size, To))
FORM(AlignedNewArrayNothrow, "_ZnamSt11align_val_tRKSt9nothrow_t", AlignedNewArray, void *, (size_t Size, Alignment To, Nothrow Tag), (Size, To, Tag), serveNothrowNew(AlignedNewArrayNothrow, Size, To))
FORM(Delete, "_ZdlPv", Delete, void, (void *Block), (Block), heapFree(Block))
FORM(DeleteSized, "_ZdlPvm", Delete, void, (void *Block, size_t Size), (Block, Size), heapFree(Block))
FORM(DeleteNothrow, "_ZdlPvRKSt9nothrow_t", Delete, void, (void *Block, Nothrow Tag), (Block, Tag), heapFree(Block))
FORM(DeleteArray, "_ZdaPv", Delete, void, (void *Block), (Block), heapFree(Block))
FORM(DeleteArraySized, "_ZdaPvm", DeleteArray, void, (void *Block, size_t Size), (Block, Size), heapFree(Block))
FORM(DeleteArrayNothrow, "_ZdaPvRKSt9nothrow_t", DeleteArray, void, (void *Block, Nothrow Tag), (Block, Tag), heapFree(Block))
FORM(AlignedDelete, "_ZdlPvSt11align_val_t", AlignedDelete, void, (void *Block, Alignment To), (Block, To), heapFree(Block))
FORM(AlignedDeleteSized, "_ZdlPvmSt11align_val_t", AlignedDelete, void, (void *Block, size_t Size, Alignment To), (Block, Size, To), heapFree(Block))
FORM(AlignedDeleteNothrow, "_ZdlPvSt11align_val_tRKSt9nothrow_t", AlignedDelete, void, (void *Block, Alignment To, Nothrow Tag), (Block, To, Tag), heapFree(Block))
FORM(AlignedDeleteArray, "_ZdaPvSt11align_val_t", AlignedDelete, void, (void *Block, Alignment To), (Block, To), heapFree(Block))
FORM(AlignedDeleteArraySized, "_ZdaPvmSt11align_val_t", AlignedDeleteArray, void, (void *Block, size_t Size, Alignment To), (Block, Size, To), heapFree(Block))
FORM(AlignedDeleteArrayNothrow, "_ZdaPvSt11align_val_tRKSt9nothrow_t", AlignedDeleteArray, void, (void *Block, Alignment To, Nothrow Tag), (Block, To, Tag), heapFree(Block))

#undef FORM
