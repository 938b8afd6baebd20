//===- HintEncoding.h - Hints on their way to the pass ----------*- C++ -*-===//
//
// The front end puts the hints of a function in an annotation on it. Hints and
// types travel as the very bytes that the runtime will read.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_HINTENCODING_H
#define MEMPROF_PASS_HINTENCODING_H

#include "memprof/hint_abi.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mprof::pass {

using FieldLayout = BasicField<std::string>;
/// `Holds` is an encoded type.
using TypeLayout =
    BasicType<std::string, std::string, std::vector<FieldLayout>>;

/// An abi::Type with all that it points to.
std::string encodeType(const TypeLayout &Layout);
llvm::StringRef nameOfEncodedType(llvm::StringRef Encoded);

/// An abi::Hint and its arguments. Until it is emitted, each reference to a
/// type holds a position in `Types`, counted from one.
struct Hint {
  abi::Hint Head = {};
  std::vector<abi::Argument> Arguments = {};
  std::vector<std::string> Types = {};

  /// The reference to an encoded type.
  abi::Relative<abi::Type> refer(llvm::StringRef Type);
};

/// The hint of a call whose blocks are all of one type. `Bytes` is as in
/// abi::Argument.
Hint hintForBlocksOf(llvm::StringRef Type, abi::Shape Form, uint32_t Bytes);

std::string encodeHint(const Hint &Plain);
Hint decodeHint(llvm::StringRef Encoded);

enum class CalleeKind : uint8_t {
  Indirect, ///< Through a pointer, or virtual.
  Named,    ///< `Callee` is its identifier or its assembler name.
  Operator, ///< `Callee` is a part of its mangled name.
};

/// One call in the source, and what tells it from others in the IR.
struct SourceCall {
  uint32_t Line = 0;
  uint32_t Column = 0;
  CalleeKind Kind = CalleeKind::Indirect;
  std::string Callee;
  bool ReturnsPointer = false;
  /// Encoded. Empty for a call that only shares the location of a hinted one.
  std::string Hint;
  /// For the user: why an allocation has no type.
  std::string WhyUntyped;
};

inline constexpr llvm::StringLiteral AnnotationPrefix = "mprof.hints:";

/// `Calls` are in the order in which Clang emits them.
std::string encodeAnnotation(llvm::ArrayRef<SourceCall> Calls);
/// Gives nothing for the annotation of another version of MemProf.
std::vector<SourceCall> decodeAnnotation(llvm::StringRef Annotation);

} // namespace mprof::pass

#endif // MEMPROF_PASS_HINTENCODING_H
