//===- FrameText.cpp - Frames as the exports spell them -------------------===//

#include "export/FrameText.h"

#include "text/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace mprof {

std::vector<LocationId> exportedFrames(const Profile &P, StackId Stack) {
  if (Stack == EmptyStack)
    return {NoStack};
  return framesOf(P.Stacks, Stack);
}

std::string functionText(const Profile &P, FunctionId Id) {
  const std::string_view Name = P.Functions[Id].Name;
  return Name.empty() ? "<no stack>" : printable(Name);
}

std::string frameText(const Profile &P, LocationId Id) {
  const Location &Where = P.Locations[Id];
  std::string Text = functionText(P, Where.Function);
  if (!Where.File.empty())
    Text += " (" + printable(Where.File) + ':' + llvm::utostr(Where.Line) + ')';
  return Text;
}

std::string typeFrameText(const Type &T) {
  return T.Name.empty() ? "[unknown type]" : '[' + printable(T.Name) + ']';
}

std::string escapeCharacter(std::string_view Text, char Reserved) {
  std::string Escaped;
  for (const char C : Text) {
    if (C == Reserved)
      Escaped +=
          "\\x" + llvm::toHex(llvm::StringRef(&C, 1), /*LowerCase=*/true);
    else
      Escaped += C;
  }
  return Escaped;
}

} // namespace mprof
