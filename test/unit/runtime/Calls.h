//===- Calls.h - What instrumented code does, by hand -----------*- C++ -*-===//

#ifndef MEMPROF_TEST_UNIT_RUNTIME_CALLS_H
#define MEMPROF_TEST_UNIT_RUNTIME_CALLS_H

#include "stack/ShadowStack.h"
#include "stack/Stacks.h"

#include <string>

namespace mprof::rt {

/// The descriptors that the pass would emit for one call.
struct Call {
  abi::Site Site;
  abi::Function In;
  char Name[16];

  void describe(const std::string &Function, uint32_t Line = 1) {
    *this = {};
    Function.copy(Name, sizeof Name - 1);
    In.Name.Offset = offsetof(Call, Name) - offsetof(Call, In.Name);
    Site.Innermost.In.Offset =
        offsetof(Call, In) - offsetof(Call, Site.Innermost.In);
    Site.Innermost.Line = Line;
  }
  Slot slot() const { return reinterpret_cast<Slot>(&Site); }
};

/// A function's entry, as in abi.h. It leaves by storing the result as the top.
inline Slot *enterFrame(Slot Value) {
  Slot *Own = __mprof_top;
  if (reinterpret_cast<uintptr_t>(Own) % abi::ChunkBytes == 0)
    Own = __mprof_next_chunk(Own);
  __mprof_top = Own + 1;
  *Own = Value;
  return Own;
}

/// At the end of a chunk, this moves the top to the start of the next.
inline void callAndReturn() { __mprof_top = enterFrame(0); }

/// The functions' names, outermost first.
inline std::string namesOn(const Stack *Innermost) {
  std::string Names;
  for (const Stack *S = Innermost; S; S = S->Caller)
    Names.insert(0, std::string(S->At->In->Name->Text) +
                        (S == Innermost ? "" : " "));
  return Names;
}

} // namespace mprof::rt

#endif // MEMPROF_TEST_UNIT_RUNTIME_CALLS_H
