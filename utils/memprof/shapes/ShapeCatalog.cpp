//===- ShapeCatalog.cpp - A process's types and variables -----------------===//

#include "shapes/ShapeCatalog.h"

#include "shapes/ElfFile.h"
#include "shapes/VariableNames.h"
#include "text/Failure.h"

#include <algorithm>

namespace mprof {
namespace {

/// Of names for one place, as `environ` and `__environ`, the plainest stays.
void keepDisjointVariables(std::vector<Variable> &Variables) {
  const auto Order = [](const Variable &V) {
    return std::tuple(V.Where.Start, !V.Of, ~V.Where.End, V.Name.size(),
                      std::string_view(V.Name));
  };
  std::ranges::sort(Variables, {}, Order);
  std::vector<Variable> Kept;
  for (Variable &Next : Variables)
    if (Kept.empty() || Kept.back().Where.End <= Next.Where.Start)
      Kept.push_back(std::move(Next));
  Variables = std::move(Kept);
}

} // namespace

struct ShapeCatalog::Contents {
  ModuleVariables read(const LoadedModule &Module);

  std::vector<ModuleVariables> Variables;
  std::vector<std::string> Warnings;
  Demangler Names;
};

ModuleVariables ShapeCatalog::Contents::read(const LoadedModule &Module) {
  const ElfFile File(Module.Path);
  if (!Module.BuildId.empty() && File.buildId() != Module.BuildId)
    throw Failure(Module.Path, "not the build that the process loaded");
  ModuleVariables Found;
  for (const DataSymbol &Symbol : File.dataSymbols()) {
    const uint64_t Start =
        Symbol.Value + (Symbol.IsThreadLocal ? 0 : Module.Bias);
    std::string Name = variableNameOf(Symbol.Name, Names);
    if (!Name.empty() && Start + Symbol.Size > Start)
      (Symbol.IsThreadLocal ? Found.ThreadLocals : Found.Globals)
          .push_back({{Start, Start + Symbol.Size}, std::move(Name)});
  }
  keepDisjointVariables(Found.Globals);
  keepDisjointVariables(Found.ThreadLocals);
  return Found;
}

ShapeCatalog::ShapeCatalog(std::span<const LoadedModule> Modules)
    : Read(std::make_unique<Contents>()) {
  for (const LoadedModule &Module : Modules) {
    ModuleVariables &Variables = Read->Variables.emplace_back();
    // The kernel's own module has no file.
    if (Module.Path.empty())
      continue;
    try {
      Variables = Read->read(Module);
    } catch (const Failure &Why) {
      Read->Warnings.push_back("the variables and members of " + Module.Name +
                               " have no names: " + Why.what());
    }
  }
}

ShapeCatalog::~ShapeCatalog() = default;

const Shape *ShapeCatalog::shapeOf(const Type &) const { return nullptr; }

const ModuleVariables &ShapeCatalog::variablesOf(uint32_t Module) const {
  return Read->Variables.at(Module);
}

const std::vector<std::string> &ShapeCatalog::warnings() const {
  return Read->Warnings;
}

} // namespace mprof
