//===- ShapeCatalog.h - A process's types and variables ---------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SHAPES_SHAPECATALOG_H
#define MEMPROF_TOOL_SHAPES_SHAPECATALOG_H

#include "capture/Capture.h"
#include "shapes/Shape.h"

namespace mprof {

struct Variable {
  /// An address, or for a thread-local one an offset in its module's PT_TLS.
  AddressRange Where;
  std::string Name; ///< Qualified. A function's static has its own name alone.
  /// Repeats to fill an array. Null in code that was not rebuilt.
  const Shape *Of = nullptr;
};

/// By address, and disjoint.
struct ModuleVariables {
  std::vector<Variable> Globals, ThreadLocals;
};

/// What the files of a process's modules say of their types and variables.
class ShapeCatalog {
public:
  explicit ShapeCatalog(std::span<const LoadedModule> Modules);
  ~ShapeCatalog();

  /// Null if the type holds no pointer, or no module describes it.
  const Shape *shapeOf(const Type &OfBlock) const;
  const ModuleVariables &variablesOf(uint32_t Module) const;
  /// What could not be read, and so has no names.
  const std::vector<std::string> &warnings() const;

private:
  struct Contents;
  std::unique_ptr<Contents> Read;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_SHAPECATALOG_H
