//===- FunctionModules.cpp - Which module has each function ---------------===//

#include "shapes/FunctionModules.h"

#include "model/TrimCalls.h"
#include "shapes/ElfFile.h"
#include "text/Failure.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mprof {
namespace {

/// The modules that have a symbol of one name.
struct Definers {
  std::vector<const LoadedModule *> All, Exporting;
};

void forEachFunctionIn(
    const ElfFile &File,
    llvm::function_ref<void(llvm::StringRef Name, bool IsExported)> Visit) {
  const bool IsStripped = File.sectionsNamed(".symtab").empty();
  const auto Tables = File.sectionsNamed(IsStripped ? ".dynsym" : ".symtab"),
             Texts = File.sectionsNamed(IsStripped ? ".dynstr" : ".strtab");
  if (Tables.empty() || Texts.empty())
    return;
  constexpr size_t MaxName = 4096;
  const std::string Symbols = File.contentsOf(Tables.front()),
                    Names = File.contentsOf(Texts.front());
  Elf64_Sym Symbol;
  for (size_t At = 0; At + sizeof Symbol <= Symbols.size();
       At += sizeof Symbol) {
    std::memcpy(&Symbol, &Symbols[At], sizeof Symbol);
    const unsigned Kind = ELF64_ST_TYPE(Symbol.st_info);
    if ((Kind != STT_FUNC && Kind != STT_GNU_IFUNC) ||
        Symbol.st_shndx == SHN_UNDEF)
      continue;
    // A name may go on with a version, or as the optimiser's `parse.llvm.12`.
    Visit(llvm::StringRef(Names)
              .substr(Symbol.st_name, MaxName)
              .take_until(
                  [](char C) { return C == '\0' || C == '@' || C == '.'; }),
          ELF64_ST_BIND(Symbol.st_info) != STB_LOCAL);
  }
}

void findDefiners(const LoadedModule &Module,
                  llvm::StringMap<Definers> &Wanted) {
  const ElfFile File(Module.Path);
  if (!Module.BuildId.empty() && File.buildId() != Module.BuildId)
    return;
  const auto AddOnce = [&](std::vector<const LoadedModule *> &List) {
    if (List.empty() || List.back() != &Module)
      List.push_back(&Module);
  };
  forEachFunctionIn(File, [&](llvm::StringRef Name, bool IsExported) {
    const auto Found = Wanted.find(Name);
    if (Found == Wanted.end())
      return;
    AddOnce(Found->second.All);
    if (IsExported)
      AddOnce(Found->second.Exporting);
  });
}

/// The path as the process knows it.
std::string ownPathOf(const LoadedModule &Module) {
  llvm::StringRef Path = Module.Path;
  if (Path.starts_with("/proc/"))
    Path = Path.split("/root").second;
  return Path.ends_with(Module.Name) ? Path.str() : Module.Name;
}

} // namespace

void findFunctionModules(std::span<const LoadedModule> Modules, Profile &P) {
  llvm::StringMap<Definers> Wanted;
  for (const Function &F : llvm::drop_begin(P.Functions))
    Wanted[F.LinkageName];
  std::vector<std::string_view> Trims;
  for (const TrimCall &Trim : TrimCalls)
    if (Wanted.try_emplace(Trim.Function).second)
      Trims.push_back(Trim.Function);

  for (const LoadedModule &Module : Modules) {
    // The runtime's functions only stand in for others.
    if (Module.Path.empty() || Module.Name.starts_with("libmemprof"))
      continue;
    try {
      findDefiners(Module, Wanted);
    } catch (const Failure &) { // NOLINT(bugprone-empty-catch)
      // The ShapeCatalog warns of a module that cannot be read.
    }
  }
  for (const std::string_view Name : Trims)
    if (!Wanted[Name].All.empty())
      P.Functions.push_back({Name, Name});

  std::vector<bool> IsRebuilt(P.Functions.size());
  for (const Location &Where : P.Locations)
    if (!Where.File.empty())
      IsRebuilt[Where.Function] = true;
  std::vector<std::string_view> Paths;
  for (const LoadedModule &Module : Modules)
    Paths.push_back(P.Strings.emplace_back(ownPathOf(Module)));

  for (FunctionId Id = 1; Id < P.Functions.size(); ++Id) {
    // A function that was not rebuilt is known by a call from another file.
    const Definers &Found = Wanted[P.Functions[Id].LinkageName];
    const auto &Candidates =
        IsRebuilt[Id] || Found.Exporting.empty() ? Found.All : Found.Exporting;
    if (Candidates.size() == 1)
      P.Functions[Id].Module = Paths[Candidates.front() - Modules.data()];
  }
}

} // namespace mprof
