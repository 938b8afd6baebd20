//===- Text.cpp - Printing the program's own text safely ------------------===//

#include "text/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

#include <algorithm>

namespace mprof {
namespace {

constexpr llvm::UTF32 Invalid = UINT32_MAX;

struct Character {
  llvm::UTF32 Code;
  std::string_view Bytes;
};

/// Takes one character off `Text`, or one byte if it is not valid UTF-8.
Character takeCharacter(std::string_view &Text) {
  const auto *const Begin = reinterpret_cast<const llvm::UTF8 *>(Text.data());
  llvm::UTF32 Code = *Begin;
  size_t Length = 1;
  if (Code >= 0x80) {
    const llvm::UTF8 *End = Begin;
    if (llvm::convertUTF8Sequence(&End, Begin + Text.size(), &Code,
                                  llvm::strictConversion) == llvm::conversionOK)
      Length = End - Begin;
    else
      Code = Invalid;
  }
  const Character Taken = {Code, Text.substr(0, Length)};
  Text.remove_prefix(Length);
  return Taken;
}

/// Includes those that break a line or change the direction of text.
bool isControl(llvm::UTF32 Code) {
  return Code < 0x20 || (Code >= 0x7f && Code < 0xa0) ||
         (Code >= 0x2028 && Code <= 0x202e) ||
         (Code >= 0x2066 && Code <= 0x2069);
}

size_t widthOf(const Character &C) {
  if (C.Code < 0x80)
    return 1;
  const int Width = llvm::sys::unicode::columnWidthUTF8(C.Bytes);
  return Width < 0 ? 1 : Width;
}

/// Takes as many characters off `Text` as fit in `Width` columns.
std::string_view takeColumns(std::string_view &Text, size_t Width) {
  const std::string_view Whole = Text;
  for (std::string_view Rest = Text; !Rest.empty(); Text = Rest) {
    const size_t Next = widthOf(takeCharacter(Rest));
    if (Next > Width)
      break;
    Width -= Next;
  }
  return Whole.substr(0, Whole.size() - Text.size());
}

} // namespace

std::string printable(std::string_view Text) {
  // Nearly every name is plain ASCII.
  if (llvm::all_of(Text, llvm::isPrint))
    return std::string(Text);
  std::string Result;
  while (!Text.empty()) {
    const Character C = takeCharacter(Text);
    if (C.Code != Invalid && !isControl(C.Code)) {
      Result += C.Bytes;
      continue;
    }
    for (const unsigned char Byte : C.Bytes)
      Result += "\\x" + llvm::utohexstr(Byte, /*LowerCase=*/true, 2);
  }
  return Result;
}

std::string quoteJson(std::string_view Text) {
  std::string Result = "\"";
  while (!Text.empty()) {
    const Character C = takeCharacter(Text);
    if (C.Code == Invalid) {
      Result += "\\ufffd";
    } else if (isControl(C.Code)) {
      Result += "\\u" + llvm::utohexstr(C.Code, /*LowerCase=*/true, 4);
    } else {
      if (C.Code == '"' || C.Code == '\\')
        Result += '\\';
      Result += C.Bytes;
    }
  }
  return Result + '"';
}

size_t displayWidth(std::string_view Text) {
  size_t Width = 0;
  while (!Text.empty())
    Width += widthOf(takeCharacter(Text));
  return Width;
}

std::string elide(std::string_view Text, size_t Width) {
  constexpr std::string_view Gap = "...";
  const size_t Whole = displayWidth(Text);
  if (Whole <= Width)
    return std::string(Text);
  if (Width <= Gap.size())
    return std::string(Gap.substr(0, Width));

  size_t TailWidth = (Width - Gap.size()) / 2;
  // Of template arguments, the first say more than the last.
  if (const size_t Close = Text.rfind('>');
      Close != std::string_view::npos && Close > 0 && Text[Close - 1] != '-')
    TailWidth = std::min(TailWidth, displayWidth(Text.substr(Close)));
  std::string_view Tail = Text;
  takeColumns(Tail, Whole - TailWidth);
  if (displayWidth(Tail) > TailWidth)
    takeCharacter(Tail);
  std::string Result(takeColumns(Text, Width - Gap.size() - TailWidth));
  return Result.append(Gap).append(Tail);
}

} // namespace mprof
