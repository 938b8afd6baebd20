//===- Names.cpp - Shorter names for people -------------------------------===//

#include "text/Names.h"

#include "text/Text.h"

#include "memprof/typed_report.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>

namespace mprof {
namespace {

constexpr std::string_view AnonymousNamespace = "(anonymous namespace)::";

/// Applied in this order.
constexpr std::pair<std::string_view, std::string_view> Abbreviations[] = {
    {"std::__cxx11::", "std::"},
    {"std::__1::", "std::"},
    {AnonymousNamespace, ""},
    {"std::basic_string<char, std::char_traits<char>, std::allocator<char>>",
     "std::string"},
    {"std::basic_string<char>", "std::string"},
    {"std::basic_string<wchar_t>", "std::wstring"},
    {"std::basic_string<char8_t>", "std::u8string"},
    {"std::basic_string<char16_t>", "std::u16string"},
    {"std::basic_string<char32_t>", "std::u32string"},
    {"std::basic_string_view<char, std::char_traits<char>>",
     "std::string_view"},
    {"std::basic_string_view<char>", "std::string_view"},
    {"std::basic_stringstream<char>", "std::stringstream"},
    {"std::basic_istringstream<char>", "std::istringstream"},
    {"std::basic_ostringstream<char>", "std::ostringstream"},
    {"std::basic_ifstream<char>", "std::ifstream"},
    {"std::basic_ofstream<char>", "std::ofstream"},
};

bool isWordCharacter(char C) {
  return std::isalnum(static_cast<unsigned char>(C)) || C == '_' || C == '$';
}

std::string replaceAll(std::string_view Text, std::string_view From,
                       std::string_view To) {
  std::string Result;
  for (size_t At = 0; (At = Text.find(From)) != std::string_view::npos;
       Text.remove_prefix(At + From.size())) {
    const bool IsInsideName =
        At > 0 && From != AnonymousNamespace && isWordCharacter(Text[At - 1]);
    Result.append(Text.substr(0, At)).append(IsInsideName ? From : To);
  }
  return Result.append(Text);
}

bool consume(std::string_view &Text, std::string_view Prefix) {
  if (!Text.starts_with(Prefix))
    return false;
  Text.remove_prefix(Prefix.size());
  return true;
}

/// Takes a word off `Text`, with its symbol if it is `operator`. Takes one
/// character if no word starts there.
std::string_view takeToken(std::string_view &Text) {
  static constexpr std::string_view Symbols[] = {
      "()", "[]", " new[]", " delete[]", "<=>", "<<=", ">>=", "->*",
      "<<", ">>", "<=",     ">=",        "->",  "<",   ">",   " "};
  const std::string_view Whole = Text;
  const auto WordEnd = std::ranges::find_if_not(Text, isWordCharacter);
  const size_t Length = std::max<size_t>(WordEnd - Text.begin(), 1);
  Text.remove_prefix(Length);
  if (Whole.substr(0, Length) == "operator") {
    const auto *Symbol = std::ranges::find_if(
        Symbols, [&](std::string_view S) { return Text.starts_with(S); });
    if (Symbol != std::end(Symbols)) {
      // In `operator<<T>`, the second bracket opens the template arguments.
      const bool OpensArguments =
          *Symbol == "<<" && Text.size() > 2 && isWordCharacter(Text[2]);
      Text.remove_prefix(OpensArguments ? 1 : Symbol->size());
    }
  }
  return Whole.substr(0, Whole.size() - Text.size());
}

/// Takes `<...>` or `(...)` off `Text`. False if it never closes.
bool skipBrackets(std::string_view &Text) {
  size_t Angles = 0, Parentheses = 0;
  while (!Text.empty()) {
    const std::string_view Token = takeToken(Text);
    if (Token == "(")
      ++Parentheses;
    else if (Token == ")")
      --Parentheses;
    else if (Parentheses == 0 && Token == "<")
      ++Angles;
    else if (Parentheses == 0 && Token == ">")
      --Angles;
    if (Angles == 0 && Parentheses == 0)
      return true;
  }
  return false;
}

void skipQualifiers(std::string_view &Text) {
  for (const char *Qualifier : {" const", " volatile", " &&", " &"})
    consume(Text, Qualifier);
}

/// Whether a name that starts with this word is the language's or a library's.
bool isForeignWord(std::string_view Word) {
  static constexpr std::string_view Words[] = {
      "absl",     "boost",   "folly",    "google",  "llvm",     "std",
      "tbb",      "bool",    "char",     "char8_t", "char16_t", "char32_t",
      "const",    "double",  "false",    "float",   "int",      "long",
      "nullptr",  "short",   "signed",   "true",    "unsigned", "void",
      "volatile", "wchar_t", "QtPrivate"};
  const auto Is = [&](size_t At, int (*Kind)(int)) {
    return At < Word.size() && Kind(static_cast<unsigned char>(Word[At]));
  };
  const bool IsQts = Word.starts_with('Q') && Is(1, std::isupper);
  return IsQts || Is(0, std::isdigit) || Word.starts_with("__") ||
         std::ranges::count(Words, Word) != 0;
}

/// A template argument that is the user's, and the outermost list around it.
struct OwnType {
  std::string_view Head, Name, Tail;
};

/// The first one, by the last part of its name.
std::optional<OwnType> findOwnType(std::string_view Text) {
  const size_t Open = Text.find('<');
  if (Open == 0 || Open == std::string_view::npos ||
      !isWordCharacter(Text[Open - 1]))
    return std::nullopt;
  std::string_view Tail = Text.substr(Open);
  if (!skipBrackets(Tail))
    return std::nullopt;
  std::string_view Rest = Text.substr(Open, Text.size() - Tail.size() - Open);
  for (bool IsMember = false; !Rest.empty();) {
    std::string_view Word = takeToken(Rest);
    if (!IsMember && isWordCharacter(Word[0]) && !isForeignWord(Word)) {
      while (consume(Rest, "::") && !Rest.empty())
        Word = takeToken(Rest);
      return OwnType{Text.substr(0, Open), Word, Tail};
    }
    IsMember = Word == ":";
  }
  return std::nullopt;
}

} // namespace

std::string readableName(std::string_view CanonicalName) {
  std::string Name(CanonicalName);
  for (const auto &[From, To] : Abbreviations)
    if (Name.find(From) != std::string::npos)
      Name = replaceAll(Name, From, To);
  return Name;
}

std::string readableName(const Type &T) {
  if (T.Name.empty())
    return std::string(typed_report::UnknownType);
  return readableName(T.DisplayName.empty() ? T.Name : T.DisplayName);
}

std::string readableName(const Field &F) {
  if (F.Flags & format::VtablePointer)
    return "(vtable pointer)";
  if (F.Flags & format::BaseClass)
    return "(base)";
  return F.Name.empty() ? "(unnamed)" : std::string(F.Name);
}

std::string shortFunctionName(std::string_view Demangled) {
  std::string Whole = readableName(Demangled);
  if (Whole.find('(') == std::string::npos)
    return Whole;

  std::string Name;
  for (std::string_view Rest = Whole; !Rest.empty();) {
    if (consume(Rest, "[abi:")) {
      Rest.remove_prefix(std::min(Rest.find(']'), Rest.size() - 1) + 1);
    } else if (Rest.front() == '<' || Rest.front() == '(') {
      const bool AreParameters = Rest.front() == '(' && !Name.ends_with(' ');
      if (Name.empty() || !skipBrackets(Rest))
        return Whole;
      if (!AreParameters)
        continue;
      skipQualifiers(Rest);
      if (!Rest.starts_with("::"))
        break;
    } else {
      Name += takeToken(Rest);
    }
  }
  return Name.empty() ? Whole : Name;
}

std::string withoutArguments(std::string_view Name) {
  std::string Short;
  for (std::string_view Rest = Name; !Rest.empty();)
    if (Rest.front() != '<' || Short.empty() || !isWordCharacter(Short.back()))
      Short += takeToken(Rest);
    else if (!skipBrackets(Rest))
      return std::string(Name);
  return Short;
}

std::string withoutScopes(std::string Name, size_t Kept) {
  for (size_t End = Name.size(), At = 0;
       End != 0 && (At = Name.rfind("::", End - 1)) != std::string::npos;) {
    End = At;
    if (Kept != 0) {
      --Kept;
      continue;
    }
    while (End != 0 && isWordCharacter(Name[End - 1]))
      --End;
    if (End != At)
      Name.erase(End, At + 2 - End);
  }
  return Name;
}

std::string shortenAroundOwnType(std::string_view Name, size_t Width) {
  const std::optional<OwnType> Own =
      displayWidth(Name) > Width ? findOwnType(Name) : std::nullopt;
  if (!Own ||
      elide(Name, Width).find(Own->Name, Own->Head.size()) != std::string::npos)
    return std::string(Name);
  // Dropping each scope moves the rest.
  constexpr size_t MaxLength = 4096;
  if (Name.size() <= MaxLength)
    if (std::string Bare = withoutScopes(std::string(Name), 0);
        displayWidth(Bare) <= Width)
      return Bare;
  const std::string End =
      "<..." + std::string(Own->Name) + "...>" + std::string(Own->Tail);
  std::string Head(Own->Head);
  const size_t Room = Width - std::min(Width, displayWidth(End));
  constexpr size_t LeastLegibleHead = 5;
  if (Room < std::min(Head.size(), LeastLegibleHead))
    return std::string(Name);
  if (displayWidth(Head) > Room && Head.size() <= MaxLength)
    Head = withoutScopes(Head, 0);
  return elide(Head, Room) + End;
}

std::string fitName(std::string_view Name, size_t Width) {
  return elide(shortenAroundOwnType(Name, Width), Width);
}

std::vector<std::string_view>
shortestEnds(const std::vector<std::string_view> &Paths) {
  // Sorted by their ends, the path most like each one is next to it.
  std::vector<size_t> Order(Paths.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::ranges::sort(Order, [&](size_t A, size_t B) {
    return std::lexicographical_compare(Paths[A].rbegin(), Paths[A].rend(),
                                        Paths[B].rbegin(), Paths[B].rend());
  });
  std::vector<size_t> Shared(Paths.size());
  for (size_t At = 1; At < Order.size(); ++At) {
    const std::string_view A = Paths[Order[At - 1]], B = Paths[Order[At]];
    const size_t Length =
        std::mismatch(A.rbegin(), A.rend(), B.rbegin(), B.rend()).first -
        A.rbegin();
    Shared[Order[At - 1]] = std::max(Shared[Order[At - 1]], Length);
    Shared[Order[At]] = Length;
  }

  std::vector<std::string_view> Ends;
  Ends.reserve(Paths.size());
  for (size_t At = 0; At < Paths.size(); ++At) {
    const std::string_view Path = Paths[At];
    Ends.push_back(
        Path.substr(Path.substr(0, Path.size() - Shared[At]).rfind('/') + 1));
  }
  return Ends;
}

} // namespace mprof
