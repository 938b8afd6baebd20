//===- Callers.cpp - One frame inside code that was not rebuilt -----------===//

#include "stack/Callers.h"

#include "support/Lock.h"
#include "system/FunctionIndex.h"
#include "system/NextSymbol.h"
#include "system/ProcessInfo.h"

#include <string.h>
#include <sys/auxv.h>

#include <utility>

namespace mprof::rt {
namespace {

struct CallingModule {
  CallingModule *Next;
  /// With `Exports` it is whole while `Symbols` is set, and otherwise spare.
  LoadedObject Place;
  const Elf64_Sym *Symbols;
  const Name *Path;
  bool HasRebuiltCode;
  FunctionIndex Exports;

  bool isAt(const LoadedObject &Other) const {
    return Place.Start == Other.Start && Place.End == Other.End &&
           Place.Link == Other.Link;
  }
};

CallingModule *CallingModules;

LoadedObject objectAt(uintptr_t Address) {
  return objectHoldingWithNoLock(reinterpret_cast<const void *>(Address));
}

bool hasRebuiltCode(const LoadedObject &Place, const LinkedImage &Image) {
  return Place.Link == objectHoldingWithNoLock(&CallingModules).Link ||
         Image.anyReference([](void *, const char *Name, bool IsImport) {
           return IsImport && strcmp(Name, "__mprof_module_loaded") == 0;
         });
}

void findLoader() {
  const LoadedObject Loader = objectAt(getauxval(AT_BASE));
  storeRelaxed(LoaderStart, Loader.Start);
  storeRelease(LoaderBytes, Loader.End - Loader.Start);
}

const CallingModule *moduleAt(const LoadedObject &Place,
                              const LinkedImage &Image) {
  CallingModule *Fresh = nullptr;
  for (CallingModule *Known = CallingModules; Known; Known = Known->Next) {
    if (Known->isAt(Place) && Known->Symbols == Image.symbolTable())
      return Known;
    if (!Known->Symbols && !Fresh && Known->Exports.hasRoomFor(Image))
      Fresh = Known;
  }
  if (!Fresh) {
    if (!(Fresh = makeForever<CallingModule>()))
      return nullptr;
    pushAtomically(CallingModules, Fresh);
    findLoader();
  }
  Fresh->Place = Place;
  Fresh->Path = internName(*Place.Path ? Place.Path : programName());
  Fresh->HasRebuiltCode = hasRebuiltCode(Place, Image);
  Fresh->Exports.fill(Image);
  storeRelease(Fresh->Symbols, Image.symbolTable());
  return Fresh->Path ? Fresh : nullptr;
}

/// Allocators and thunks are no frames.
bool isLeftOut(std::string_view Symbol) {
  static constexpr const char *Allocators[] = {
#define ALLOCATOR(Symbol, ...) Symbol,
#include "memprof/allocators.inc"
  };
  return Symbol.starts_with("_ZTh") || Symbol.starts_with("_ZTv") ||
         std::ranges::count(Allocators, Symbol) != 0;
}

bool isOnStack(std::string_view Symbol, const Stack *Frame) {
  while (Frame && Frame->At->In->Name->Text != Symbol)
    Frame = Frame->Caller;
  return Frame;
}

/// Of one function's names, `strdup` is better known than `__strdup`.
bool isPlainer(std::string_view A, std::string_view B) {
  return std::pair(A.find_first_not_of('_'), A) <
         std::pair(B.find_first_not_of('_'), B);
}

} // namespace

const Stack *stackOfCaller(const Context &At, uintptr_t Address) {
  const LoadedObject Place = objectAt(Address);
  if (!Place.Link)
    return At.StackInCallee;
  const LinkedImage Image(*Place.Link);
  const CallingModule *In =
      Image.symbolTable() ? moduleAt(Place, Image) : nullptr;
  if (!In || (In->HasRebuiltCode && !At.Callee))
    return At.StackInCallee;

  std::string_view Symbol;
  bool IsCallee = false, IsNoFrame = false;
  In->Exports.forEachNameAt(Image, Address, [&](std::string_view Alias) {
    IsCallee |= At.Callee && At.Callee->Text == Alias;
    IsNoFrame |=
        isLeftOut(Alias) || (In->HasRebuiltCode && isOnStack(Alias, At.Stack));
    if (Symbol.empty() || isPlainer(Alias, Symbol))
      Symbol = Alias;
  });
  if (IsNoFrame || (In->HasRebuiltCode && Symbol.empty()))
    return At.StackInCallee;
  if (IsCallee)
    return pushFrame(At.Stack, internFunction(At.Callee, nullptr, In->Path), 0);
  if (Symbol.empty()) {
    Symbol = In->Path->Text;
    Symbol.remove_prefix(Symbol.rfind('/') + 1);
  }
  return pushFrame(At.StackInCallee,
                   internFunction(internName(Symbol), nullptr, In->Path), 0);
}

void dropUnloadedCallers(void (*Forget)(uintptr_t Start, uintptr_t End)) {
  MEMPROF_ASSERT(RuntimeLock::isHeldByThisThread());
  for (CallingModule *Known = CallingModules; Known; Known = Known->Next)
    if (Known->Symbols && !Known->isAt(objectAt(Known->Place.Start))) {
      Forget(Known->Place.Start, Known->Place.End);
      Known->Symbols = nullptr;
    }
}

} // namespace mprof::rt
