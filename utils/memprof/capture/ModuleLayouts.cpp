//===- ModuleLayouts.cpp - Where each module's parts are ------------------===//

#include "capture/ModuleLayouts.h"

#include "capture/BuildId.h"
#include "capture/Peeking.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

namespace mprof {
namespace {

using ProgramHeader = llvm::ELF::Elf64_Phdr;

constexpr uint64_t MaxProgramHeaders = 256, MaxNoteBytes = 4096;
constexpr uint64_t MaxDynamicEntries = 4096;

/// The public starts of the loader's `r_debug_extended` and `link_map`.
struct LoaderDebug {
  uint32_t Version;
  uint64_t FirstMap, Breakpoint, State, LoaderBase, NextNamespace;
};
struct LoaderMap {
  uint64_t Bias, Name, Dynamic, Next;
};

/// Tells a module from an ELF file that the program has mapped to read it.
bool isLoadedAt(const Target &From, uint64_t Address,
                const ProgramHeader &Segment, const std::string &File) {
  const MemoryArea *Area = rangeHolding(From.areas(), Address);
  return Segment.p_filesz == 0 ||
         (Area && Area->Name == File &&
          Area->FileOffset + (Address - Area->Start) == Segment.p_offset);
}

std::optional<ModuleLayout> moduleStartingAt(const Target &From,
                                             const MemoryArea &First) {
  const auto Header = peek<llvm::ELF::Elf64_Ehdr>(From, First.Start);
  if (!Header.checkMagic() || Header.getFileClass() != llvm::ELF::ELFCLASS64)
    return std::nullopt;
  const auto Segments = peekArray<ProgramHeader>(
      From, First.Start + Header.e_phoff,
      std::min<uint64_t>(Header.e_phnum, MaxProgramHeaders));
  const auto Lowest =
      std::ranges::find(Segments, llvm::ELF::PT_LOAD, &ProgramHeader::p_type);
  if (Lowest == Segments.end())
    return std::nullopt;

  ModuleLayout Module;
  Module.Bias = First.Start - (Lowest->p_vaddr - Lowest->p_offset);
  Module.Extent = {First.Start, First.Start};
  for (const ProgramHeader &Segment : Segments) {
    const uint64_t Start = Module.Bias + Segment.p_vaddr;
    const AddressRange Pages =
        pagesOf(rangeAt(Start, Segment.p_memsz), From.pageBytes());
    if (Segment.p_type == llvm::ELF::PT_LOAD) {
      Module.Extent.End = std::max(Module.Extent.End, Pages.End);
      if (!(Segment.p_flags & llvm::ELF::PF_W))
        continue;
      if (!isLoadedAt(From, Start, Segment, First.Name))
        return std::nullopt;
      Module.Data.push_back(Pages);
    } else if (Segment.p_type == llvm::ELF::PT_DYNAMIC) {
      Module.Dynamic = Start;
    } else if (Segment.p_type == llvm::ELF::PT_TLS) {
      Module.Tls.Image = rangeAt(Start, Segment.p_filesz);
      Module.Tls.Bytes = Segment.p_memsz;
    } else if (Segment.p_type == llvm::ELF::PT_NOTE && Module.BuildId.empty()) {
      const auto Notes = peekArray<char>(
          From, Start, std::min(Segment.p_filesz, MaxNoteBytes));
      Module.BuildId =
          buildIdInNotes({Notes.data(), Notes.size()}, Segment.p_align);
    }
  }
  if (Module.Data.empty())
    return std::nullopt;
  llvm::StringRef File = First.Name;
  File.consume_back(" (deleted)");
  Module.Name = llvm::sys::path::filename(File);
  Module.Path = From.pathOf(First);
  Module.IsExecutable = Header.e_type == llvm::ELF::ET_EXEC;
  return Module;
}

/// The loader leaves this address in the executable, for debuggers.
uint64_t loaderDebugOf(const Target &From, const ModuleLayout &Module) {
  for (const auto &Entry : peekArray<llvm::ELF::Elf64_Dyn>(From, Module.Dynamic,
                                                           MaxDynamicEntries)) {
    if (Entry.d_tag == llvm::ELF::DT_NULL)
      break;
    if (Entry.d_tag == llvm::ELF::DT_DEBUG)
      return Entry.d_un.d_ptr;
  }
  return 0;
}

/// These fields of a `link_map` move from one glibc to the next, but have
/// always been in this order, and the first three are known.
void readTlsPlace(const Target &From, ModuleLayout &Module) {
  enum { Image, ImageBytes, Bytes, Alignment, FirstByte, Offset, Id };
  constexpr uint64_t MaxMapWords = 256, MaxStaticOffset = uint64_t{1} << 40;
  const auto Words = peekArray(From, Module.LinkMap, MaxMapWords);
  auto &Tls = Module.Tls;
  for (size_t At = 0; At + Id < Words.size(); ++At) {
    const uint64_t *Field = &Words[At];
    // An empty image at address 0 of its file is not relocated.
    if ((Field[Image] == Tls.Image.Start || Tls.Image.size() == 0) &&
        Field[ImageBytes] == Tls.Image.size() && Field[Bytes] == Tls.Bytes &&
        llvm::isPowerOf2_64(Field[Alignment]) &&
        Field[FirstByte] < Field[Alignment] && Field[Id] != 0) {
      Tls.StaticOffset = Field[Offset] < MaxStaticOffset ? Field[Offset] : 0;
      Tls.Id = Field[Id];
      return;
    }
  }
}

void readLinkMaps(const Target &From, uint64_t FirstDebug,
                  std::span<ModuleLayout> Modules) {
  std::unordered_set<uint64_t> Seen;
  walkList(FirstDebug, [&](uint64_t DebugAt) {
    const auto Debug = peek<LoaderDebug>(From, DebugAt);
    walkList(Debug.FirstMap, [&](uint64_t MapAt) {
      const auto Map = peek<LoaderMap>(From, MapAt);
      const auto Index = moduleHolding(Modules, Map.Dynamic);
      if (Index && Modules[*Index].LinkMap == 0) {
        Modules[*Index].LinkMap = MapAt;
        if (Modules[*Index].Tls.Bytes != 0)
          readTlsPlace(From, Modules[*Index]);
      }
      return Seen.insert(MapAt).second ? Map.Next : 0;
    });
    if (const auto Loader = moduleHolding(Modules, Debug.Breakpoint))
      Modules[*Loader].IsLoader = true;
    return Debug.Version >= 2 ? Debug.NextNamespace : 0;
  });
}

} // namespace

std::vector<ModuleLayout> findModules(const Target &From) {
  std::vector<ModuleLayout> Modules;
  for (const MemoryArea &Area : From.areas())
    if (mapsFile(Area) && Area.FileOffset == 0 && Area.IsReadable &&
        !Area.IsShared &&
        (Modules.empty() || Modules.back().Extent.End <= Area.Start))
      if (auto Found = moduleStartingAt(From, Area))
        Modules.push_back(std::move(*Found));
  for (ModuleLayout &Module : Modules)
    if (const uint64_t Debug = loaderDebugOf(From, Module)) {
      Module.IsExecutable = true;
      readLinkMaps(From, Debug, Modules);
      break;
    }
  return Modules;
}

std::optional<uint32_t> moduleHolding(std::span<const ModuleLayout> Modules,
                                      uint64_t Address) {
  const auto Found = std::ranges::partition_point(
      Modules, [=](const ModuleLayout &M) { return M.Extent.End <= Address; });
  if (Found == Modules.end() || !Found->Extent.contains(Address))
    return std::nullopt;
  return Found - Modules.begin();
}

} // namespace mprof
