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

void findDefiners(const LoadedModule &Module,
                  llvm::StringMap<Definers> &Wanted) {
  const auto AddOnce = [&](std::vector<const LoadedModule *> &List) {
    if (List.empty() || List.back() != &Module)
      List.push_back(&Module);
  };
  ElfFile(Module).forEachSymbol([&](std::string_view Name,
                                    const Elf64_Sym &Symbol) {
    const unsigned Kind = ELF64_ST_TYPE(Symbol.st_info);
    if (Kind != STT_FUNC && Kind != STT_GNU_IFUNC)
      return;
    // A name may go on with a version, or as the optimiser's `parse.llvm.12`.
    const auto Found = Wanted.find(Name.substr(0, Name.find_first_of("@.")));
    if (Found == Wanted.end())
      return;
    AddOnce(Found->second.All);
    if (ELF64_ST_BIND(Symbol.st_info) != STB_LOCAL)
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
