//===- PageJson.cpp - What the writers of the page's data share -----------===//

#include "html/PageJson.h"

#include "model/LibraryFrames.h"
#include "text/Names.h"
#include "text/Text.h"

namespace mprof {

std::string shown(std::string_view Text) {
  constexpr size_t MaxNameWidth = 1000;
  return elide(printable(Text), MaxNameWidth);
}

size_t PageJson::intern(std::string_view Text) {
  const auto [Entry, IsNew] = StringIndex.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.push_back(shown(Text));
  return Entry->second;
}

void PageJson::frame(const Profile &P, const Digest::Frame &Frame,
                     std::string_view CutName) {
  const Location &Where = P.Locations[Frame.Location];
  std::string Name = shortFunctionName(P.functionName(Where));
  FrameKind Kind =
      isLibraryFrame(P, Where) ? FrameKind::Library : FrameKind::Own;
  if (Frame.IsCut) {
    Name = CutName;
    Kind = FrameKind::Cut;
  }
  const size_t NameIndex = intern(Name.empty() ? "<no stack>" : Name);
  tuple(Frame.Caller, NameIndex,
        intern(Where.File.empty() ? Where.Module : Where.File), Where.Line,
        static_cast<int>(Kind));
}

} // namespace mprof
