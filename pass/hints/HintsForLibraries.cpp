//===- HintsForLibraries.cpp - What the standard libraries allocate -------===//
//
// The C and C++ libraries are not rebuilt. These are their functions that make
// nothing but buffers of characters, by the names that the linker sees.
//
//===----------------------------------------------------------------------===//

#include "hints/HintSources.h"

#include "support/AllocatorTable.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdio>

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral TextFunctions[] = {"strdup",
                                           "strndup",
                                           "__strdup",
                                           "__strndup",
                                           "asprintf",
                                           "vasprintf",
                                           "__asprintf_chk",
                                           "__vasprintf_chk",
                                           "getline",
                                           "getdelim",
                                           "__getdelim",
                                           "realpath",
                                           "__realpath_chk",
                                           "getcwd",
                                           "get_current_dir_name",
                                           "canonicalize_file_name",
                                           "tempnam"};

// The patterns below are the starts of mangled names in namespace std. A `?`
// stands for the character type; without one, it is `char`.

constexpr StringLiteral TextMembers[] = {
    "12basic_stringI?St11char_traitsI?ESaI?EE",
    "12basic_stringI?NS_11char_traitsI?EENS_9allocatorI?EEE",
    "15basic_stringbufI?St11char_traitsI?ESaI?EE",
    "15basic_stringbufI?NS_11char_traitsI?EENS_9allocatorI?EEE",
    "19basic_ostringstreamI?St11char_traitsI?ESaI?EE",
    "19basic_istringstreamI?St11char_traitsI?ESaI?EE",
    "18basic_stringstreamI?St11char_traitsI?ESaI?EE",
    "plI?St11char_traitsI?ESaI?EE",
    "plI?NS_11char_traitsI?EENS_9allocatorI?EEE",
    "7getlineI?St11char_traitsI?ESaI?EE",
    "rsI?St11char_traitsI?ESaI?EE",
    "9to_stringE",
    "16__ostream_insertI?",
    "lsISt11char_traitsIcEE",
    "lsI?St11char_traitsI?EE",
    "lsI?St11char_traitsI?ESaI?EE",
    "4endlI?",
    "4endsI?",
    "13basic_ostreamI?St11char_traitsI?EE3putE",
    "13basic_ostreamI?St11char_traitsI?EE5writeE",
    "13basic_ostreamI?NS_11char_traitsI?EEElsE",
    "13basic_ostreamI?NS_11char_traitsI?EEE3putE",
    "13basic_ostreamI?NS_11char_traitsI?EEE5writeE",
    "11logic_errorC",
    "12domain_errorC",
    "16invalid_argumentC",
    "12length_errorC",
    "12out_of_rangeC",
    "13runtime_errorC",
    "11range_errorC",
    "14overflow_errorC",
    "15underflow_errorC"};

/// Whole prefixes: std::ostream's unformatted output, which can only grow a
/// buffer, and the strings of libstdc++'s old ABI.
constexpr StringLiteral AbbreviatedMembers[] = {"_ZNSs", "_ZNKSs6substr",
                                                "_ZNSo5writeE", "_ZNSo3putE",
                                                "_ZNSolsEPSt15basic_streambuf"};

/// libstdc++'s output of numbers, and of manipulators such as `std::endl`.
constexpr StringLiteral NarrowFormatters[] = {"_ZNSolsE", "_ZNSo9_M_insertI"};
constexpr StringLiteral WideFormatters[] = {
    "13basic_ostreamIwSt11char_traitsIwEElsE",
    "13basic_ostreamIwSt11char_traitsIwEE9_M_insertI"};

/// Members of a string that allocate only to throw.
constexpr StringLiteral Checkers[] = {"2atE",    "7compareE",  "4copyE",
                                      "5eraseE", "20__throw_", "8_M_checkE"};

/// These open a file, with a buffer of BUFSIZ among other blocks.
constexpr StringLiteral FileOpeners[] = {
    "13basic_filebufIc", "14basic_ifstreamIc", "14basic_ofstreamIc",
    "13basic_fstreamIc"};

/// Strips `_Z`, `std::` and its inline namespace.
bool consumeStd(StringRef &Symbol) {
  if (Symbol.consume_front("_ZN"))
    Symbol = Symbol.ltrim("KRO"); // A member's `const`, `&` and `&&`.
  else if (!Symbol.consume_front("_Z"))
    return false;
  if (!Symbol.consume_front("St"))
    return false;
  if (!Symbol.consume_front("7__cxx11"))
    Symbol.consume_front("3__1");
  return true;
}

bool startsLike(StringRef Name, StringRef Pattern, char Character) {
  return Name.size() >= Pattern.size() &&
         (Character == 'c' || Pattern.contains('?')) &&
         std::equal(Pattern.begin(), Pattern.end(), Name.begin(),
                    [&](char Wanted, char Found) {
                      return Found == (Wanted == '?' ? Character : Wanted);
                    });
}

bool allocatesText(StringRef Name, char Character) {
  return any_of(TextMembers, [&](StringRef Pattern) {
    return startsLike(Name, Pattern, Character) &&
           none_of(Checkers, [&](StringRef Member) {
             return Name.substr(Pattern.size()).starts_with(Member);
           });
  });
}

Hint narrowText(uint32_t Bytes = 0) {
  return hintForBlocksOf(
      encodeType({.Name = "char", .Size = 1, .Alignment = 1}),
      abi::Shape::Array, Bytes);
}

Hint wideText() {
  return hintForBlocksOf(encodeType({.Name = "wchar_t",
                                     .Size = sizeof(wchar_t),
                                     .Alignment = alignof(wchar_t)}),
                         abi::Shape::Array, 0);
}

Hint onlyLarge(Hint Text) {
  Text.Head.MoreFlags |= abi::OnlyLargeBlocks;
  return Text;
}

std::optional<Hint> hintOfCxxFunction(StringRef Symbol) {
  const auto StartsSymbol = [&](StringRef Prefix) {
    return Symbol.starts_with(Prefix);
  };
  if (any_of(AbbreviatedMembers, StartsSymbol))
    return narrowText();
  if (any_of(NarrowFormatters, StartsSymbol))
    return onlyLarge(narrowText());
  if (!consumeStd(Symbol))
    return std::nullopt;
  if (any_of(WideFormatters, StartsSymbol))
    return onlyLarge(wideText());
  if (allocatesText(Symbol, 'c'))
    return narrowText();
  if (allocatesText(Symbol, 'w'))
    return wideText();
  if (any_of(FileOpeners, StartsSymbol))
    return narrowText(BUFSIZ);
  return std::nullopt;
}

Hint onlyThroughNew(Hint Text) {
  Text.Head.Flags |= abi::OnlyThroughNew;
  return Text;
}

} // namespace

std::optional<Hint> hintOfLibraryFunction(StringRef Symbol) {
  const KnownAllocator *Known = findAllocator(Symbol);
  if (is_contained(TextFunctions, Symbol) ||
      (Known && Known->How == Manner::Text))
    return narrowText();
  if (Symbol == "wcsdup")
    return wideText();
  if (const std::optional<Hint> Text = hintOfCxxFunction(Symbol))
    return onlyThroughNew(*Text);
  return hintOfBufferMaker(Symbol);
}

std::optional<Hint> hintInsideLibraryFunction(StringRef Symbol) {
  if (consumeStd(Symbol) && Symbol.starts_with("15basic_streambufIc") &&
      (Symbol.contains("5sputn") || Symbol.contains("5sputc")))
    return onlyThroughNew(narrowText());
  return std::nullopt;
}

} // namespace mprof::pass
