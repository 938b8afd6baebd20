//===- ThreadLayouts.cpp - Where each thread's memory is ------------------===//

#include "capture/ThreadLayouts.h"

#include "capture/Peeking.h"

namespace mprof {
namespace {

#if defined(__x86_64__)
constexpr bool TlsIsBelowPointer = true;
constexpr uint64_t RedZoneBytes = 128, DtvOffset = 8, LinksOffset = 704;
#else
constexpr bool TlsIsBelowPointer = false;
constexpr uint64_t RedZoneBytes = 0, DtvOffset = 0, LinksOffset = 192;
#endif

/// It varies a little with glibc's version. Only a root's name depends on it.
constexpr uint64_t DescriptorBytes = TlsIsBelowPointer ? 2304 : 1856;
constexpr uint64_t MaxListHeadBytes = 64 << 10;

/// At LinksOffset in a descriptor.
struct ThreadLinks {
  uint64_t Next, Previous;
  int32_t Id; ///< Above zero until the thread has ended.
};

class ThreadFinder {
public:
  ThreadFinder(const Target &From, const anchor::Anchor &Anchor,
               std::span<const ModuleLayout> Modules)
      : From(From), Anchor(Anchor), Modules(Modules) {
    if (const MemoryArea *Area = rangeHolding(From.areas(), Anchor.InMainStack))
      MainStack = *Area;
  }

  std::vector<ThreadLayout> run() {
    for (const StoppedThread &Thread : From.threads())
      addRunning(Thread);
    // The main thread may have ended, but its stack has the environment.
    if (!KnownStacks.contains(MainStack.Start))
      Found.emplace_back().Stack = Found.back().Frames = MainStack;
    for (const ModuleLayout &Module : Modules)
      if (Module.IsLoader || Module.Name.starts_with("libpthread"))
        for (const AddressRange &Data : Module.Data)
          addListsIn(Data);
    return std::move(Found);
  }

private:
  void addRunning(const StoppedThread &Thread);
  void addLocals(ThreadLayout &To, uint64_t Pointer) const;
  AddressRange stackOfDescriptor(uint64_t Descriptor) const;
  void addListsIn(AddressRange Data);
  bool addList(uint64_t Head, uint64_t First, bool IsCache);

  const Target &From;
  const anchor::Anchor &Anchor;
  std::span<const ModuleLayout> Modules;
  AddressRange MainStack;
  std::vector<ThreadLayout> Found;
  std::unordered_set<uint64_t> KnownStacks, KnownLinks;
};

/// Its fields `stackblock` and `stackblock_size` move from one glibc to the
/// next, but no other pair describes memory with the descriptor at its top. The
/// main thread has none.
AddressRange ThreadFinder::stackOfDescriptor(uint64_t Descriptor) const {
  constexpr uint64_t LeastStackBytes = 8 << 10, LowestAddress = 64 << 10;
  constexpr uint64_t MaxStackBytes = uint64_t{1} << 40;
  // The TLS may ask for any alignment, and on AArch64 it lies above.
  constexpr uint64_t MaxBytesAbove = TlsIsBelowPointer ? 1 << 20 : 1 << 30;
  const auto Words =
      peekArray(From, Descriptor + LinksOffset, (2304 - LinksOffset) / 8);
  // They come after the values of the keys, which could be anything.
  for (size_t At = Words.size(); At-- > 1;) {
    const AddressRange Stack = rangeAt(Words[At - 1], Words[At]);
    if (Stack.Start >= LowestAddress && Stack.size() < MaxStackBytes &&
        Stack.Start + LeastStackBytes <= Descriptor &&
        Stack.contains(Descriptor + LinksOffset) &&
        Stack.End - Descriptor <= MaxBytesAbove &&
        rangeHolding(From.areas(), Stack.End - 1))
      return Stack;
  }
  return {};
}

void ThreadFinder::addLocals(ThreadLayout &To, uint64_t Pointer) const {
  constexpr uint64_t DtvEntryBytes = 16;
  const uint64_t Dtv = peek(From, Pointer + DtvOffset);
  const uint64_t DtvLength = peek(From, Dtv - DtvEntryBytes);
  for (uint32_t Index = 0; Index < Modules.size(); ++Index) {
    const auto &Tls = Modules[Index].Tls;
    uint64_t Start = 0;
    if (Tls.StaticOffset != 0)
      Start = TlsIsBelowPointer ? Pointer - Tls.StaticOffset
                                : Pointer + Tls.StaticOffset;
    else if (Tls.Id != 0 && Tls.Id <= DtvLength)
      Start = peek(From, Dtv + Tls.Id * DtvEntryBytes);
    if (rangeHolding(From.areas(), Start))
      To.Locals.push_back(
          {rangeAt(Start, Tls.Bytes), RootKind::ThreadLocal, Index});
  }
}

void ThreadFinder::addRunning(const StoppedThread &Thread) {
  ThreadLayout &Added = Found.emplace_back();
  Added.Registers = Thread.Registers;
  Added.StackPointer = Thread.StackPointer;
  const uint64_t Pointer = Thread.ThreadPointer;
  if (!rangeHolding(From.areas(), Pointer))
    return;
  addLocals(Added, Pointer);
  Added.ResizedBlock = peek(From, Pointer + Anchor.ResizedBlockOffset);
  const uint64_t Descriptor =
      TlsIsBelowPointer ? Pointer : Pointer - DescriptorBytes;
  Added.Stack = stackOfDescriptor(Descriptor);
  if (Added.Stack.size() != 0) {
    Added.Descriptor = {Descriptor, Added.Stack.End};
    Added.Frames = {Added.Stack.Start, Descriptor};
  } else {
    Added.Descriptor = rangeAt(Descriptor, DescriptorBytes);
    // It may be the main thread, on a fiber's stack.
    if (MainStack.contains(Thread.StackPointer))
      Added.Stack = Added.Frames = MainStack;
  }
  KnownStacks.insert(Added.Stack.Start);
  // On another stack, there is no telling how much of its own it has in use.
  if (Added.Frames.contains(Thread.StackPointer))
    Added.Frames.Start +=
        std::max(Thread.StackPointer - Added.Frames.Start, RedZoneBytes) -
        RedZoneBytes;
}

/// Returns whether the main thread is on it.
bool ThreadFinder::addList(uint64_t Head, uint64_t First, bool IsCache) {
  bool HasMain = false;
  uint64_t Previous = Head;
  for (uint64_t At = First; At != Head && At < AddressLimit;) {
    const auto Links = peek<ThreadLinks>(From, At);
    if (Links.Previous != Previous || !KnownLinks.insert(At).second)
      break;
    const uint64_t Descriptor = At - LinksOffset;
    const AddressRange Stack = stackOfDescriptor(Descriptor);
    HasMain |= Stack.size() == 0;
    if (Stack.size() != 0 && KnownStacks.insert(Stack.Start).second) {
      ThreadLayout &Added = Found.emplace_back();
      Added.Stack = Stack;
      // A cached one keeps its DTV. Its argument and its result are history.
      Added.Descriptor = {Descriptor,
                          IsCache && TlsIsBelowPointer ? At : Stack.End};
      if (!IsCache && Links.Id > 0)
        Added.Frames = Stack;
    }
    Previous = std::exchange(At, Links.Next);
  }
  return HasMain;
}

/// libc has three rings of descriptors: of the stacks that it made, of the
/// others, and of those that wait to be used again. Their heads are neighbours.
void ThreadFinder::addListsIn(AddressRange Data) {
  for (const MemoryArea &Area : overlapping(From.areas(), Data)) {
    const AddressRange Part = commonPart(Area, Data);
    if (!Area.IsWritable)
      continue;
    const auto Words = peekArray(From, Part.Start,
                                 std::min(Part.size(), MaxListHeadBytes) / 8);
    const auto MayBeLinks = [this](uint64_t Address) {
      return (Address - LinksOffset) % 16 == 0 &&
             rangeHolding(From.areas(), Address);
    };
    size_t CacheAt = SIZE_MAX;
    for (size_t At = 0; At + 1 < Words.size(); ++At)
      if (MayBeLinks(Words[At]) && MayBeLinks(Words[At + 1]) &&
          addList(Part.Start + 8 * At, Words[At], At == CacheAt))
        CacheAt = At + 2;
  }
}

} // namespace

std::vector<ThreadLayout> findThreads(const Target &From,
                                      const anchor::Anchor &Anchor,
                                      std::span<const ModuleLayout> Modules) {
  return ThreadFinder(From, Anchor, Modules).run();
}

} // namespace mprof
