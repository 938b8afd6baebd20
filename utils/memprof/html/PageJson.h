//===- PageJson.h - What the writers of the page's data share ---*- C++ -*-===//

#ifndef MEMPROF_TOOL_HTML_PAGEJSON_H
#define MEMPROF_TOOL_HTML_PAGEJSON_H

#include "html/Digest.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace mprof {

/// In the order of FRAME_KINDS in page/common.js.
enum class FrameKind : uint8_t { Own, Library, Cut, Lost };

/// The program's own text, as the page has it.
std::string shown(std::string_view Text);

class PageJson : public llvm::json::OStream {
public:
  using OStream::OStream;

  template <typename Range, typename Writer>
  void list(llvm::StringRef Key, const Range &Items, const Writer &Write) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        Write(Item);
    });
  }

  template <typename... Values> void tuple(const Values &...All) {
    array([&] { (value(All), ...); });
  }

  /// Writes [caller, function, file, line, kind].
  void frame(const Profile &P, const Digest::Frame &Frame,
             std::string_view CutName = "(smaller stacks)");

  /// Returns the text's index in `strings`.
  size_t intern(std::string_view Text);
  const std::vector<std::string> &strings() const { return Strings; }

private:
  llvm::StringMap<size_t> StringIndex;
  std::vector<std::string> Strings;
};

} // namespace mprof

#endif // MEMPROF_TOOL_HTML_PAGEJSON_H
