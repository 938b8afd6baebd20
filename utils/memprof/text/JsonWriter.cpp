//===- JsonWriter.cpp - Streams JSON that holds any bytes -----------------===//

#include "text/JsonWriter.h"

#include "text/Text.h"

#include "llvm/Support/JSON.h"

namespace mprof {

JsonWriter::JsonWriter(llvm::raw_ostream &Out)
    : Out(Out), Stream(std::make_unique<llvm::json::OStream>(Out)) {
  Stream->objectBegin();
}

JsonWriter::~JsonWriter() {
  Stream->objectEnd();
  Out << '\n';
}

void JsonWriter::number(std::string_view Key, uint64_t Value) {
  Stream->attribute(Key, Value);
}

void JsonWriter::difference(std::string_view Key, uint64_t New, uint64_t Old) {
  raw(Key,
      New >= Old ? std::to_string(New - Old) : '-' + std::to_string(Old - New));
}

void JsonWriter::boolean(std::string_view Key, bool Value) {
  Stream->attribute(Key, Value);
}

void JsonWriter::text(std::string_view Key, std::string_view Value) {
  raw(Key, quoteJson(Value));
}

void JsonWriter::null(std::string_view Key) { raw(Key, "null"); }

void JsonWriter::raw(std::string_view Key, std::string_view Value) {
  Stream->attributeBegin(Key);
  Stream->rawValue(llvm::StringRef(Value));
  Stream->attributeEnd();
}

void JsonWriter::object(std::string_view Key, Body Members) {
  Stream->attributeObject(Key, Members);
}

void JsonWriter::array(std::string_view Key, Body Elements) {
  Stream->attributeArray(Key, Elements);
}

void JsonWriter::element(Body Members) { Stream->object(Members); }

void JsonWriter::element(std::string_view Text) {
  Stream->rawValue(llvm::StringRef(quoteJson(Text)));
}

} // namespace mprof
