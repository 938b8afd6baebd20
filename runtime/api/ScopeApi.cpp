//===- ScopeApi.cpp - Heap assertions -------------------------------------===//

#include "api/ApiCall.h"
#include "api/ApiFrames.h"
#include "counting/Sampler.h"
#include "recorder/Process.h"
#include "recorder/Scopes.h"
#include "stack/Contexts.h"
#include "support/Text.h"
#include "tables/HandleTable.h"

using namespace mprof::rt;

namespace {

HandleTable<Scope, memprof_scope> Scopes;

/// Spaces do not matter: `Node *` is `Node*`.
bool isNamed(const Name *Type, const char *Wanted) {
  if (!Type || !Wanted)
    return !Wanted;
  for (const char *Has = Type->Text.data();; ++Has, ++Wanted) {
    while (*Has == ' ')
      ++Has;
    while (*Wanted == ' ')
      ++Wanted;
    if (*Has != *Wanted || !*Has)
      return *Has == *Wanted;
  }
}

void describe(Text &Out, const Source &From, uint64_t Calls, uint64_t Bytes) {
  Out << Bytes << " bytes in " << Calls << (Calls == 1 ? " block" : " blocks");
  if (From.Of)
    Out << " of " << From.Of->Name->Text;
  Out << "\n";
  for (const memprof_frame *F = framesOf(From.At); F; F = F->caller) {
    Out << "    " << F->function;
    if (*F->file)
      Out << " " << F->file << ":" << F->line;
    Out << "\n";
  }
}

} // namespace

memprof_scope *memprof_scope_begin() {
  const ProfileCall Call;
  if (!Call || isSamplingStopped())
    return nullptr;
  memprof_scope *Handle = Scopes.open();
  if (Scope *Begun = Scopes.find(Handle))
    beginScope(*Begun);
  return Handle;
}

int memprof_scope_read(const memprof_scope *Handle, const char *Type,
                       memprof_usage *Out) {
  const LockedCall Call;
  const Scope *Found = Scopes.find(Handle);
  if (Out)
    *Out = Found && !Type ? Found->Total : memprof_usage();
  if (!Found || !Out)
    return EINVAL;
  if (Type)
    Found->ByType.forEach([=](const Name *Named, const memprof_usage &Usage) {
      if (isNamed(Named, Type))
        *Out = Usage;
    });
  return 0;
}

size_t memprof_scope_describe(const memprof_scope *Handle, const char *Type,
                              int OnlyLive, char *Buffer, size_t Capacity) {
  const LockedCall Call;
  Text Out(Buffer, Capacity);
  const Scope *Found = Scopes.find(Handle);
  if (!Found)
    return 0;

  struct Finding {
    uint64_t Bytes, Calls;
    Source From;
  };
  const size_t Bytes = Found->BySource.size() * sizeof(Finding);
  Finding *const Findings = static_cast<Finding *>(mapPages(Bytes));
  Finding *End = Findings;
  Found->BySource.forEach([&](const Source &From, const memprof_usage &Usage) {
    const Finding F = OnlyLive
                          ? Finding{Usage.live_bytes, Usage.live_calls, From}
                          : Finding{Usage.bytes, Usage.calls, From};
    if (Findings && F.Calls > 0 && isNamed(From.typeName(), Type))
      *End++ = F;
  });
  std::sort(Findings, End,
            [](const auto &A, const auto &B) { return A.Bytes > B.Bytes; });
  for (const Finding &F : std::span(Findings, End))
    describe(Out, F.From, F.Calls, F.Bytes);
  unmapPages(Findings, Bytes);
  return Out.wholeLength();
}

int memprof_scope_end(memprof_scope *Handle) {
  const LockedCall Call;
  Scope *Found = Scopes.find(Handle);
  if (!Found)
    return EINVAL;
  endScope(*Found);
  Scopes.close(Handle);
  return 0;
}

const void *memprof_typed_name() {
  const BusyScope Running;
  if (!startProcess() || isSamplingStopped())
    return nullptr;
  const Type *Named =
      typeNamedByUser(contextAt(contextBelow(topOutside({})), 0).Typing);
  return Named ? Named->Name->Text.data() : nullptr;
}
