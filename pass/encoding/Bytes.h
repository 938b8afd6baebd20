//===- Bytes.h - Values in the text of an annotation ------------*- C++ -*-===//

#ifndef MEMPROF_PASS_BYTES_H
#define MEMPROF_PASS_BYTES_H

#include "llvm/ADT/StringRef.h"

#include <cstring>
#include <string>

namespace mprof::pass {

template <class T> void put(std::string &Out, const T &Value) {
  Out.append(reinterpret_cast<const char *>(&Value), sizeof Value);
}

inline void putString(std::string &Out, llvm::StringRef Text) {
  put(Out, static_cast<uint32_t>(Text.size()));
  Out += Text;
}

/// Reads zeros past the end.
template <class T> T take(llvm::StringRef &In) {
  T Value = {};
  if (In.size() >= sizeof Value)
    std::memcpy(&Value, In.data(), sizeof Value);
  In = In.substr(sizeof Value);
  return Value;
}

inline std::string takeString(llvm::StringRef &In) {
  const auto Length = take<uint32_t>(In);
  const llvm::StringRef Text = In.take_front(Length);
  In = In.substr(Length);
  return Text.str();
}

} // namespace mprof::pass

#endif // MEMPROF_PASS_BYTES_H
