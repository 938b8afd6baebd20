//===- EntryPoints.cpp - What rewritten allocation calls reach ------------===//
//
// If the call would have reached the runtime's own hook, its work is done here,
// with the site at hand. Any other callee is called as the program meant to.
//
//===----------------------------------------------------------------------===//

#include "recorder/Heap.h"
#include "recorder/OwnHooks.h"

using namespace mprof;
using namespace mprof::rt;

namespace {

template <class... Arguments>
[[gnu::noinline]] void *callOther(Arguments... Argument, const abi::Site *Site,
                                  void *(*Callee)(Arguments...)) {
  const SiteOnStack Frame((SiteArgument(Site)));
  return Callee(Argument...);
}

} // namespace

void *__mprof_malloc(size_t Size, const abi::Site *Site,
                     void *(*Callee)(size_t)) {
  if (Callee != OwnHook.Malloc) [[unlikely]]
    return callOther<size_t>(Size, Site, Callee);
  return heapMalloc(Size, SiteArgument(Site));
}

void *__mprof_calloc(size_t Count, size_t Size, const abi::Site *Site,
                     void *(*Callee)(size_t, size_t)) {
  if (Callee != OwnHook.Calloc) [[unlikely]]
    return callOther<size_t, size_t>(Count, Size, Site, Callee);
  return heapCalloc(Count, Size, SiteArgument(Site));
}

void *__mprof_realloc(void *Block, size_t Size, const abi::Site *Site,
                      void *(*Callee)(void *, size_t)) {
  if (Callee != OwnHook.Realloc) [[unlikely]]
    return callOther<void *, size_t>(Block, Size, Site, Callee);
  return heapRealloc(Block, Size, SiteArgument(Site));
}

void *__mprof_new(size_t Size, const abi::Site *Site, void *(*Callee)(size_t)) {
  if (Callee != OwnHook.New) [[unlikely]]
    return callOther<size_t>(Size, Site, Callee);
  return heapNew(Size, SiteArgument(Site));
}

void *__mprof_new_array(size_t Size, const abi::Site *Site,
                        void *(*Callee)(size_t)) {
  if (Callee != OwnHook.NewArray) [[unlikely]]
    return callOther<size_t>(Size, Site, Callee);
  return heapNew(Size, SiteArgument(Site));
}
