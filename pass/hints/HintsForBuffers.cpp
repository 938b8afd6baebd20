//===- HintsForBuffers.cpp - Containers that are no templates -------------===//
//
// Their code is all in a prebuilt library, so only its symbols say what a call
// makes. A function that may also make other blocks, as `QString::split` makes
// a list, is left out.
//
//===----------------------------------------------------------------------===//

#include "hints/HintSources.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mprof::pass {
namespace {

struct Buffer {
  StringRef Name, Unit;
  uint32_t UnitBytes;
};

constexpr Buffer QtText = {"QString data", "char16_t", 2};
constexpr Buffer QtBytes = {"QByteArray data", "char", 1};
constexpr Buffer CordData = {"absl::Cord data", "char", 1};

struct BufferMakers {
  StringRef Namespace, Class;
  /// `C` is any constructor, `aS` is `operator=` and `pL` is `operator+=`.
  StringRef Members;
  const Buffer &Made;
};

constexpr BufferMakers AllBufferMakers[] = {
    {"", "QString",
     "C|aS|pL|append|insert|resize|reallocData|expand|fill|left|right|mid|"
     "repeated|leftJustified|rightJustified|setUnicode|fromRawData|"
     "fromAscii_helper|fromLatin1_helper|fromUtf8_helper|fromUtf16|fromUcs4|"
     "toLower_helper|toUpper_helper|toCaseFolded_helper|trimmed_helper|"
     "simplified_helper|toHtmlEscaped|number|setNum|arg|multiArg",
     QtText},
    {"", "QStringRef", "toString", QtText},
    {"", "QtPrivate", "argToQString|QStringList_join", QtText},
    {"", "QString", "toUtf8_helper|toLatin1_helper|toLatin1_helper_inplace",
     QtBytes},
    {"", "QByteArray",
     "C|aS|append|prepend|insert|replace|resize|reallocData|expand|fill|left|"
     "right|mid|repeated|leftJustified|rightJustified|fromRawData|number|"
     "setNum|toHex|fromHex|toBase64|fromBase64|toPercentEncoding|"
     "toLower_helper|toUpper_helper|trimmed_helper|simplified_helper",
     QtBytes},
    {"absl", "Cord",
     "C|aS|Append|Prepend|AppendPrecise|PrependPrecise|PrependArray|"
     "AssignLargeString|FlattenSlowPath|GetAppendBufferSlowPath|RemovePrefix|"
     "RemoveSuffix|Subcord|InlineRep",
     CordData}};

/// Takes a name with its length in front, or an operator's two letters.
StringRef consumeName(StringRef &Symbol) {
  size_t Length = 0;
  if (Symbol.consumeInteger(10, Length))
    Length = Symbol.starts_with("C") ? 1 : 2;
  const StringRef Name = Symbol.take_front(Length);
  Symbol = Symbol.substr(Length);
  return Name;
}

bool isMadeBy(const BufferMakers &Makers, StringRef Symbol) {
  StringRef Class = consumeName(Symbol);
  if (!Makers.Namespace.empty()) {
    if (Class != Makers.Namespace)
      return false;
    Class = consumeName(Symbol);
    // An inline namespace may name the release.
    if (Class != Makers.Class && !Class.ends_with("internal"))
      Class = consumeName(Symbol);
  }
  return Class == Makers.Class &&
         is_contained(split(Makers.Members, '|'), consumeName(Symbol));
}

} // namespace

std::optional<Hint> hintOfBufferMaker(StringRef Symbol) {
  if (!Symbol.consume_front("_ZN"))
    return std::nullopt;
  for (const BufferMakers &Makers : AllBufferMakers) {
    if (!isMadeBy(Makers, Symbol.ltrim("KRO")))
      continue;
    const Buffer &Made = Makers.Made;
    return hintForBlocksOf(
        encodeType({.Name = Made.Name.str(),
                    .Holds = encodeType({.Name = Made.Unit.str(),
                                         .Size = Made.UnitBytes,
                                         .Alignment = Made.UnitBytes})}),
        abi::Shape::Header, 0);
  }
  return std::nullopt;
}

} // namespace mprof::pass
