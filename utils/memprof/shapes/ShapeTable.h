//===- ShapeTable.h - Shapes, from their records ----------------*- C++ -*-===//
//
// A record is read when its shape is first wanted. None is trusted: a part that
// would break a promise of Shape.h is left out.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SHAPES_SHAPETABLE_H
#define MEMPROF_TOOL_SHAPES_SHAPETABLE_H

#include "shapes/Shape.h"

#include <deque>
#include <unordered_map>

namespace mprof {

class ShapeTable {
public:
  /// Takes a record of any kind, which must outlive the table. All come before
  /// the first question.
  void add(std::string_view Record);

  /// Null if it has no pointer, is unknown, or has a namesake of another shape.
  const Shape *ofBlock(std::string_view TypeName, uint64_t Size);
  const Shape *ofVariable(const shapes::VariableRecord &Described);

private:
  struct Entry {
    std::vector<std::string_view> Records;
    bool IsVisited = false;
    const Shape *Read = nullptr;
    unsigned Depth = 1;
    uint64_t Pointers = 0; ///< In all that it embeds, too.
  };

  const Shape *find(shapes::Id Self);
  Entry *read(shapes::Id Self, unsigned Depth);
  bool admit(Part &Next, shapes::Id Of, const Shape &Whole, Entry &Into,
             unsigned Depth);
  const Shape *slice(const Shape &Whole, uint64_t Offset, uint64_t Size);

  std::unordered_map<shapes::Id, Entry> Entries;
  std::unordered_map<shapes::Id, shapes::Id> Blocks;
  /// Pointers whose `Of` is still to be read.
  std::vector<std::pair<Part *, shapes::Id>> Unresolved;
  std::deque<Shape> Shapes;
  std::deque<std::string> Steps;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_SHAPETABLE_H
