//===- VariableRecords.h - Which record a symbol has ------------*- C++ -*-===//
//
// Most variables have their address written beside their record. The others
// are found by symbol: thread-locals, an executable's copy of a library's, and
// all under link-time optimisation. In doubt, a symbol has no record.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SHAPES_VARIABLERECORDS_H
#define MEMPROF_TOOL_SHAPES_VARIABLERECORDS_H

#include "shapes/ElfFile.h"

#include "memprof/shape_format.h"

#include <map>
#include <unordered_map>

namespace mprof {

struct DescribedSymbol : DataSymbol {
  const shapes::VariableRecord *Record = nullptr;
};

class VariableRecords {
public:
  /// Takes a record of any kind, which must outlive this.
  void add(uint32_t Module, std::string_view Record);

  /// The variables of `File`, once all modules' records are in. One may be
  /// there twice, with a record and without.
  std::vector<DescribedSymbol> variablesIn(uint32_t Module,
                                           const ElfFile &File) const;

private:
  /// A module, or AnyModule, with a symbol and its size.
  using Key = std::tuple<uint32_t, std::string_view, uint64_t>;
  static constexpr uint32_t AnyModule = UINT32_MAX;

  void addAddressed(const ElfFile &File,
                    std::vector<DescribedSymbol> &Into) const;

  std::unordered_map<shapes::Id, shapes::VariableRecord> ByHash;
  /// Null where records disagree.
  std::map<Key, const shapes::VariableRecord *> BySymbol;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_VARIABLERECORDS_H
