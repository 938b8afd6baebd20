//===- ShapeCatalog.cpp - A process's types and variables -----------------===//

#include "shapes/ShapeCatalog.h"

#include "shapes/ShapeTable.h"
#include "shapes/VariableNames.h"
#include "shapes/VariableRecords.h"
#include "text/Failure.h"

#include <algorithm>
#include <mutex>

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
  /// Runs `Step` on the module's file. Warns and returns false if that fails.
  bool withFileOf(const LoadedModule &Module,
                  llvm::function_ref<void(const ElfFile &)> Step);
  void readRecords(uint32_t Module, const std::string &Name,
                   const ElfFile &File);
  void readVariables(uint32_t Module, uint64_t Bias, const ElfFile &File);

  std::deque<std::string> Sections;
  VariableRecords Records;
  std::mutex ShapesLock;
  ShapeTable Shapes;
  std::vector<ModuleVariables> Variables;
  std::vector<std::string> Warnings;
  Demangler Names;
};

bool ShapeCatalog::Contents::withFileOf(
    const LoadedModule &Module,
    llvm::function_ref<void(const ElfFile &)> Step) {
  // The kernel's own module has no file.
  if (Module.Path.empty())
    return false;
  try {
    Step(ElfFile(Module));
    return true;
  } catch (const Failure &Why) {
    Warnings.push_back("the variables and members of " + Module.Name +
                       " have no names: " + Why.what());
    return false;
  }
}

void ShapeCatalog::Contents::readRecords(uint32_t Module,
                                         const std::string &Name,
                                         const ElfFile &File) {
  const auto Found = File.sectionsNamed(shapes::RecordSection);
  if (Found.empty() && !File.sectionsNamed(shapes::AddressSection).empty())
    Warnings.push_back("the variables and members of " + Name +
                       " have no names: strip it with --keep-section=" +
                       std::string(shapes::RecordSection));
  for (const Elf64_Shdr &Section : Found)
    shapes::forEachRecord(Sections.emplace_back(File.contentsOf(Section)),
                          [&](std::string_view Record) {
                            Shapes.add(Record);
                            Records.add(Module, Record);
                          });
}

void ShapeCatalog::Contents::readVariables(uint32_t Module, uint64_t Bias,
                                           const ElfFile &File) {
  ModuleVariables &Found = Variables[Module];
  for (const DescribedSymbol &Symbol : Records.variablesIn(Module, File)) {
    const uint64_t Start = Symbol.Value + (Symbol.IsThreadLocal ? 0 : Bias);
    std::string Name = variableNameOf(Symbol.Name, Names);
    if (!Name.empty() && Start + Symbol.Size > Start)
      (Symbol.IsThreadLocal ? Found.ThreadLocals : Found.Globals)
          .push_back(
              {{Start, Start + Symbol.Size},
               std::move(Name),
               Symbol.Record ? Shapes.ofVariable(*Symbol.Record) : nullptr});
  }
  keepDisjointVariables(Found.Globals);
  keepDisjointVariables(Found.ThreadLocals);
}

ShapeCatalog::ShapeCatalog(std::span<const LoadedModule> Modules)
    : Read(std::make_unique<Contents>()) {
  // One module may complete another's shapes, so all records come first.
  std::vector<uint32_t> Readable;
  for (uint32_t Index = 0; Index < Modules.size(); ++Index)
    if (Read->withFileOf(Modules[Index], [&](const ElfFile &File) {
          Read->readRecords(Index, Modules[Index].Name, File);
        }))
      Readable.push_back(Index);
  Read->Variables.resize(Modules.size());
  for (const uint32_t Index : Readable)
    Read->withFileOf(Modules[Index], [&](const ElfFile &File) {
      Read->readVariables(Index, Modules[Index].Bias, File);
    });
}

ShapeCatalog::~ShapeCatalog() = default;

const Shape *ShapeCatalog::shapeOf(const Type &OfBlock) const {
  const std::scoped_lock Held(Read->ShapesLock);
  return Read->Shapes.ofBlock(OfBlock.Name, OfBlock.Size);
}

const ModuleVariables &ShapeCatalog::variablesOf(uint32_t Module) const {
  return Read->Variables.at(Module);
}

const std::vector<std::string> &ShapeCatalog::warnings() const {
  return Read->Warnings;
}

} // namespace mprof
