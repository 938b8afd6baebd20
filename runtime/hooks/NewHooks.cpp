//===- NewHooks.cpp - The runtime's operator new and delete ---------------===//
//
// The C++ library's forms change the size that they pass to `malloc`, and those
// of jemalloc and its kin do not call it. So the runtime serves these itself,
// which also counts each block once and needs no shared C++ library.
// A form that the program or another library replaced, or that defaults to one
// that was replaced, is passed on, to a binding.
//
//===----------------------------------------------------------------------===//

#include "hooks/NewHooks.h"

#include "allocators/Bindings.h"
#include "allocators/Rebinding.h"
#include "recorder/Heap.h"
#include "recorder/OwnHooks.h"
#include "system/NextSymbol.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <new>

namespace mprof::rt {

/// Weak, since a C program has no C++ library.
[[gnu::weak, gnu::visibility("default")]] std::new_handler
getNewHandler() __asm__("_ZSt15get_new_handlerv");
[[gnu::weak, gnu::visibility("default")]] void
throwBadAlloc() __asm__("_ZSt17__throw_bad_allocv");

namespace {

using Nothrow = const std::nothrow_t &;
using Alignment = std::align_val_t;

enum Form : uint8_t {
#define OPERATOR(Symbol, Roles, EntryPoint, Id, ...) Id,
#include "memprof/allocators.inc"
};

struct FormInfo {
  const char *Symbol;
  Form Default; ///< What the standard has it call. For a basic form, itself.
};

constexpr FormInfo Forms[] = {
#define OPERATOR(Symbol, Roles, EntryPoint, Id, Default, ...) {Symbol, Default},
#include "memprof/allocators.inc"
};

void *PassOnTo[NewFormCount];
bool Serves[NewFormCount];
bool Decided, HasNextForms;

void decideForms();

/// For a C++ library that was loaded privately, or linked statically.
void *findInCxxLibrary(const char *Symbol) {
  const BusyScope Running;
  if (void *Found = findNextSymbol(Symbol))
    return Found;
  // By name, or a static link would warn of it.
  auto *Open = nextSymbol<void *(const char *, int)>("dlopen", nullptr);
  for (const int Flags : {RTLD_LAZY | RTLD_NOLOAD, RTLD_LAZY})
    for (const char *Name : {"libstdc++.so.6", "libc++abi.so.1"})
      if (void *Library = Open ? Open(Name, Flags) : nullptr)
        return dlsym(Library, Symbol);
  return nullptr;
}

void *allocate(SiteArgument Site, size_t Size) {
  return heapMalloc(Size, Site);
}

void *allocate(SiteArgument Site, size_t Size, Alignment To) {
  void *Block = nullptr;
  const size_t Bytes = std::max(static_cast<size_t>(To), sizeof(void *));
  return callNext(Next.PosixMemalign, &Block, Bytes, Size)
             ? nullptr
             : counted(Block, Size, Site);
}

template <class... Arguments>
MEMPROF_COLD void *retryOrThrow(Form Which, SiteArgument Site,
                                Arguments... Argument) {
  while (const std::new_handler Handler =
             getNewHandler ? getNewHandler() : nullptr) {
    Handler();
    if (void *Block = allocate(Site, Argument...))
      return Block;
  }
  if (getNewHandler && throwBadAlloc)
    throwBadAlloc();
  if (void *Library = findInCxxLibrary(Forms[Which].Symbol))
    return reinterpret_cast<void *(*)(Arguments...)>(Library)(Argument...);
  abort();
}

void *handleFailedNew(size_t Size, SiteArgument Site) {
  const SiteOnStack Frame(Site);
  return retryOrThrow(New, SiteArgument::ofNewHook(__builtin_return_address(0)),
                      Size);
}

/// Only the C++ library can catch what a new-handler throws.
template <class... Arguments>
MEMPROF_COLD void *retryWithoutThrowing(Form Which, Arguments... Argument) {
  void *Library = findInCxxLibrary(Forms[Which].Symbol);
  return Library ? reinterpret_cast<void *(*)(Arguments..., Nothrow)>(Library)(
                       Argument..., std::nothrow_t())
                 : nullptr;
}

template <class... Arguments>
MEMPROF_INLINE void *serveNew(Form Which, SiteArgument Site,
                              Arguments... Argument) {
  void *Block = allocate(Site, Argument...);
  return Block ? Block : retryOrThrow(Which, Site, Argument...);
}

template <class... Arguments>
MEMPROF_INLINE void *serveNothrowNew(Form Which, SiteArgument Site,
                                     Arguments... Argument) {
  void *Block = allocate(Site, Argument...);
  return Block ? Block : retryWithoutThrowing(Which, Argument...);
}

// A form's parameters tell what it does.
template <Form Which, class... Aligned>
MEMPROF_INLINE void *serve(SiteArgument Site, size_t Size, Aligned... To) {
  return serveNew(Which, Site, Size, To...);
}
template <Form Which>
MEMPROF_INLINE void *serve(SiteArgument Site, size_t Size, Nothrow) {
  return serveNothrowNew(Which, Site, Size);
}
template <Form Which>
MEMPROF_INLINE void *serve(SiteArgument Site, size_t Size, Alignment To,
                           Nothrow) {
  return serveNothrowNew(Which, Site, Size, To);
}
template <Form, class... Ignored>
MEMPROF_INLINE void serve(SiteArgument, void *Block, Ignored...) {
  heapFree(Block);
}

template <Form Which> MEMPROF_INLINE auto serverFor(const void *Caller) {
  return [Caller](auto... Argument) MEMPROF_INLINE_LAMBDA {
    return serve<Which>(SiteArgument::ofNewHook(Caller), Argument...);
  };
}

/// A library's constructor may allocate before ours has run.
template <Form Which, auto Hook, class... Arguments>
[[gnu::noinline]] auto passOn(Arguments... Argument) {
  if (!Decided)
    decideForms();
  return (Serves[Which]
              ? Hook
              : reinterpret_cast<decltype(Hook)>(PassOnTo[Which]))(Argument...);
}

} // namespace

// Each form is a hidden function, and a weak alias under the standard's name.
#define OPERATOR(Symbol, Roles, EntryPoint, Id, Default, Result, Parameters,   \
                 Arguments)                                                    \
  extern "C" MEMPROF_ALLOCATOR Result mprof##Id Parameters {                   \
    if (!Serves[Id]) [[unlikely]]                                              \
      return passOn<Id, mprof##Id> Arguments;                                  \
    return serverFor<Id>(__builtin_return_address(0)) Arguments;               \
  }                                                                            \
  MEMPROF_EXPORT                                                               \
  [[gnu::weak, gnu::alias("mprof" #Id)]] Result linked##Id Parameters __asm__( \
      Symbol);
#include "memprof/allocators.inc"

namespace {

struct Addresses {
  void *Hook, *Linked;
};

Addresses addressesOf(Form Which) {
  switch (Which) {
#define OPERATOR(Symbol, Roles, EntryPoint, Id, ...)                           \
  case Id:                                                                     \
    return {reinterpret_cast<void *>(mprof##Id),                               \
            reinterpret_cast<void *>(linked##Id)};
#include "memprof/allocators.inc"
  default:
    return {};
  }
}

/// Whether calls of a form end up being served here.
bool reachesRuntime(Form Which) {
  const volatile Addresses At = addressesOf(Which);
  return Serves[Which] && (At.Linked == At.Hook || isCallStub(At.Linked));
}

[[gnu::constructor]] void decideForms() {
  if (Decided)
    return;
  const BusyScope Running;
  findNextAllocator();
  rebindExports();
  HasNextForms = findNextSymbol(Forms[New].Symbol);
  for (uint8_t I = 0; I < NewFormCount; ++I) {
    const Form Default = Forms[I].Default;
    void *Found = HasNextForms ? findNextSymbol(Forms[I].Symbol) : nullptr;
    const LoadedObject In = Found ? objectHolding(Found) : LoadedObject();
    if (Found && isMallocRebound() && !bindingAt(Found))
      // The program's `malloc` is not the one that the runtime would call.
      Found = bind(*findAllocatorFunction(Forms[I].Symbol), Found);
    else if (Found && !isCxxLibrary(In.Path))
      Serves[I] = isInNextAllocator(Found);
    else
      Serves[I] = Default == I || reachesRuntime(Default);
    // Any extra arguments mean nothing to the form that this defaults to.
    PassOnTo[I] = Found ? Found : addressesOf(Default).Linked;
  }
  OwnHook.NewFailed = handleFailedNew;
  OwnHook.New = Serves[New] ? mprofNew : nullptr;
  OwnHook.NewArray = Serves[NewArray] ? mprofNewArray : nullptr;
  OwnHook.ServesCxxLibrary =
      HasNextForms && reachesRuntime(New) && reachesRuntime(NewArray);
  Decided = true;
}

} // namespace

void *newHook(size_t Which) {
  return addressesOf(static_cast<Form>(Which)).Hook;
}

bool isNewForm(const char *Symbol) {
  return std::any_of(Forms, Forms + NewFormCount, [Symbol](const FormInfo &F) {
    return strcmp(F.Symbol, Symbol) == 0;
  });
}

bool hasOtherOperatorNew() {
  decideForms();
  return HasNextForms;
}

} // namespace mprof::rt
