//===- JsonWriter.h - Streams JSON that holds any bytes ---------*- C++ -*-===//
//
// LLVM's writer, but for strings: it requires valid UTF-8, and lets some
// control characters through.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TEXT_JSONWRITER_H
#define MEMPROF_TOOL_TEXT_JSONWRITER_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <memory>
#include <string_view>

namespace llvm {
class raw_ostream;
namespace json {
class OStream;
} // namespace json
} // namespace llvm

namespace mprof {

/// Writes one object on one line, from construction to destruction.
class JsonWriter {
public:
  using Body = llvm::function_ref<void()>;

  explicit JsonWriter(llvm::raw_ostream &Out);
  ~JsonWriter();

  void number(std::string_view Key, uint64_t Value);
  /// `New - Old`, which may be negative.
  void difference(std::string_view Key, uint64_t New, uint64_t Old);
  void boolean(std::string_view Key, bool Value);
  void text(std::string_view Key, std::string_view Value);
  void null(std::string_view Key);
  /// `Value` is JSON already.
  void raw(std::string_view Key, std::string_view Value);
  void object(std::string_view Key, Body Members);
  void array(std::string_view Key, Body Elements);

  void element(Body Members);
  void element(std::string_view Text);

private:
  llvm::raw_ostream &Out;
  std::unique_ptr<llvm::json::OStream> Stream;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_JSONWRITER_H
