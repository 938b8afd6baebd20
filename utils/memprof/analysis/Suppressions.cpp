//===- Suppressions.cpp - LeakSanitizer's suppression files ---------------===//

#include "analysis/Suppressions.h"

#include "text/Failure.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ConvertUTF.h"

#include <algorithm>

namespace mprof {
namespace {

constexpr llvm::StringLiteral ByteOrderMark = "\xef\xbb\xbf";

std::string toUtf8(std::string_view Bytes, const std::string &Path) {
  const llvm::ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  std::string Text;
  if (!llvm::hasUTF16ByteOrderMark(Raw))
    Text = Bytes;
  else if (!llvm::convertUTF16ToUTF8String(Raw, Text))
    throw Failure(Path, "not valid UTF-16");
  if (Text.find('\0') != std::string::npos)
    throw Failure(Path, "not a text file; save it as UTF-8");
  return Text;
}

llvm::StringRef takeLine(llvm::StringRef &Text) {
  const llvm::StringRef Line = Text.take_front(Text.find_first_of("\r\n"));
  Text = Text.drop_front(Line.size());
  Text.consume_front("\r");
  Text.consume_front("\n");
  return Line;
}

/// A `#` inside a word, as in `{lambda()#1}`, starts no comment.
llvm::StringRef withoutComment(llvm::StringRef Line) {
  // Files that were joined have a mark at the start of each.
  Line.consume_front(ByteOrderMark);
  if (Line.starts_with("#"))
    return {};
  return Line.take_front(std::min(Line.find(" #"), Line.find("\t#"))).trim();
}

} // namespace

bool Suppression::matches(std::string_view Whole) const {
  llvm::StringRef Rest = Pattern, Text = Whole;
  bool AtStart = Rest.consume_front("^");
  const bool AtEnd = Rest.consume_back("$");
  for (; !Whole.empty(); AtStart = false) {
    const size_t Star = Rest.find('*');
    const llvm::StringRef Piece = Rest.take_front(Star);
    if (Star == llvm::StringRef::npos && AtEnd)
      return AtStart ? Text == Piece : Text.ends_with(Piece);
    const size_t Found = Text.find(Piece);
    if (Found == llvm::StringRef::npos || (AtStart && Found != 0))
      return false;
    if (Star == llvm::StringRef::npos)
      return true;
    Text = Text.drop_front(Found + Piece.size());
    Rest = Rest.drop_front(Star + 1);
  }
  return false;
}

std::vector<Suppression> parseSuppressions(std::string_view Bytes,
                                           const std::string &Path) {
  const std::string Text = toUtf8(Bytes, Path);
  std::vector<Suppression> Rules;
  size_t Number = 0;
  for (llvm::StringRef Rest = Text; !Rest.empty();) {
    ++Number;
    const llvm::StringRef Line = withoutComment(takeLine(Rest));
    if (Line.empty())
      continue;
    const auto [Kind, Pattern] = Line.split(':');
    if (!Kind.rtrim().equals_insensitive("leak") || Pattern.empty())
      throw Failure(Path + ':' + std::to_string(Number),
                    "expected 'leak:PATTERN', found '" +
                        elide(printable(Line), 60) + "'");
    Rules.push_back({Pattern.ltrim().str()});
  }
  return Rules;
}

std::vector<uint32_t> matchStacks(const Profile &P,
                                  const std::vector<Suppression> &Rules) {
  llvm::DenseMap<const char *, uint32_t> Known;
  const auto RuleFor = [&](std::string_view Text) {
    const auto [Entry, IsNew] = Known.try_emplace(Text.data(), NotSuppressed);
    for (uint32_t At = IsNew ? Rules.size() : 0; At-- > 0;)
      if (Rules[At].matches(Text))
        Entry->second = At;
    return Entry->second;
  };

  std::vector<uint32_t> RuleOf(P.Stacks.size(), NotSuppressed);
  for (StackId Id = 1; Id < P.Stacks.size() && !Rules.empty(); ++Id) {
    const Location &Where = P.innermost(Id);
    RuleOf[Id] =
        std::min({RuleOf[P.Stacks[Id].Caller], RuleFor(P.functionName(Where)),
                  RuleFor(Where.File)});
  }
  return RuleOf;
}

} // namespace mprof
