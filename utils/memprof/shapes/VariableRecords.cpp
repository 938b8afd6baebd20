//===- VariableRecords.cpp - Which record a symbol has --------------------===//

#include "shapes/VariableRecords.h"

#include <cstring>

namespace mprof {
namespace {

/// Without a version, or what ThinLTO adds to share a static among files.
llvm::StringRef symbolAsCompiled(llvm::StringRef Symbol) {
  return Symbol.split('@').first.split(".llvm.").first;
}

} // namespace

void VariableRecords::add(uint32_t Module, std::string_view Record) {
  const auto Read = shapes::decode<shapes::VariableRecord>(Record);
  if (!Read)
    return;
  const shapes::VariableRecord &Kept =
      ByHash.try_emplace(shapes::hashOf(Record), *Read).first->second;
  // An executable may have a copy of a library's variable.
  for (const uint32_t Scope : {Module, Kept.IsLocal ? Module : AnyModule}) {
    const auto *&Known =
        BySymbol.try_emplace({Scope, Kept.Symbol, Kept.Size}, &Kept)
            .first->second;
    if (Known != &Kept)
      Known = nullptr;
  }
}

std::vector<DescribedSymbol>
VariableRecords::variablesIn(uint32_t Module, const ElfFile &File) const {
  std::vector<DescribedSymbol> Found;
  for (DataSymbol &Symbol : File.dataSymbols())
    Found.push_back({std::move(Symbol)});

  // Statics of several files may have one symbol, which LTO numbers.
  std::map<Key, unsigned> Namesakes;
  for (const DescribedSymbol &Symbol : Found) {
    const llvm::StringRef Name = symbolAsCompiled(Symbol.Name);
    if (BySymbol.contains({Module, Name, Symbol.Size}))
      ++Namesakes[{Module, Name, Symbol.Size}];
    else if (const auto [Stem, Number] = Name.rsplit('.'); !Number.empty())
      ++Namesakes[{Module, Stem, Symbol.Size}];
  }
  // gold drops all addresses under --gc-sections.
  const bool HasAddresses = !File.sectionsNamed(shapes::AddressSection).empty();
  for (DescribedSymbol &Symbol : Found) {
    const llvm::StringRef Name = symbolAsCompiled(Symbol.Name);
    auto Known = BySymbol.find({Module, Name, Symbol.Size});
    if (Known == BySymbol.end() && !Symbol.IsLocal)
      Known = BySymbol.find({AnyModule, Name, Symbol.Size});
    const shapes::VariableRecord *Record =
        Known == BySymbol.end() ? nullptr : Known->second;
    if (Record && Namesakes[{Module, Name, Symbol.Size}] <= 1 &&
        !(HasAddresses && Record->HasAddress && Record->IsLocal))
      Symbol.Record = Record;
  }
  addAddressed(File, Found);
  return Found;
}

void VariableRecords::addAddressed(const ElfFile &File,
                                   std::vector<DescribedSymbol> &Into) const {
  for (const Elf64_Shdr &Section : File.sectionsNamed(shapes::AddressSection)) {
    const std::string Bytes = File.contentsOf(Section);
    shapes::VariableAddress Address = {};
    for (size_t At = 0; At + sizeof Address <= Bytes.size();
         At += sizeof Address) {
      std::memcpy(&Address, &Bytes[At], sizeof Address);
      const auto Known = ByHash.find(Address.Record);
      if (Known == ByHash.end() ||
          Known->second.Symbol.size() > ElfFile::MaxSymbolLength)
        continue;
      const shapes::VariableRecord &Record = Known->second;
      Into.push_back({{std::string(Record.Symbol),
                       Section.sh_addr + At + Address.FromHere, Record.Size},
                      &Record});
    }
  }
}

} // namespace mprof
