//===- PoolEncoding.h - A pool's function, for the pass ---------*- C++ -*-===//
//
// The front end matches the lines of a pools file with declarations, and leaves
// each function that fits an annotation with all that the pass must know.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_POOLENCODING_H
#define MEMPROF_PASS_POOLENCODING_H

#include "memprof/pool_abi.h"

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace mprof::pass {

enum class PoolVerb : uint8_t { Alloc, Realloc, Free, Reset, Destroy, Create };

inline bool yieldsBlock(PoolVerb Verb) {
  return Verb == PoolVerb::Alloc || Verb == PoolVerb::Realloc;
}

enum class PoolRole : uint8_t {
  Ignored,
  Pool,
  Size,
  Count,
  Block,
  Parent,
  PoolOutput, ///< Where `create` stores the new pool.
};

/// A parameter of the source, or `this`. A struct may become no argument of the
/// IR, or two, by rules that only code generation knows. So this gives bounds,
/// and the number of arguments that the IR does have settles them.
struct PoolParameter {
  PoolRole Role = PoolRole::Ignored;
  uint8_t LeastArguments = 1;
  uint8_t MostArguments = 1;
};

struct PoolFunction {
  std::string Origin; ///< As in `app.pools:3`.
  std::string Section;
  uint32_t SectionFlags = 0;
  PoolVerb Verb = PoolVerb::Alloc;
  /// Encoded. That of the note in the function's body, if it yields a block.
  std::string Hint = {};
  std::vector<PoolParameter> Parameters = {};

  abi::PoolId id() const { return abi::poolIdOf(Section); }
};

inline constexpr llvm::StringLiteral PoolAnnotationPrefix = "mprof.pool:";

std::string encodePoolFunction(const PoolFunction &Function);
/// Gives nothing for the bare prefix, or for another version of MemProf.
std::optional<PoolFunction> decodePoolFunction(llvm::StringRef Annotation);

} // namespace mprof::pass

#endif // MEMPROF_PASS_POOLENCODING_H
