//===- sizes.h - Sizes as people type them ----------------------*- C++ -*-===//
//
// The one grammar of the runtime's variables and the tool's options. Letters
// have either case, and blanks may stand around the number and at the end:
//
//   size    = number [prefix ["i"]] ["b" | "byte" | "bytes"]
//   number  = 1000 | 1,000 | 1_000 | 1.5 | .5
//   prefix  = "k" | "m" | "g" | "t" | "p"
//
// This runs inside malloc, so it uses only integers and nothing that throws.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_SIZES_H
#define MEMPROF_SIZES_H

#include <stdint.h>

#include <optional>
#include <string_view>

namespace mprof::sizes {

struct Number {
  uint64_t Whole = 0;
  std::string_view Fraction; ///< The digits after the point.
};

/// What becomes of the part of a byte in `1.7k`.
enum class Rounding { Down, Nearest };

/// Takes the longest run of the characters in `Set` off the text.
constexpr std::string_view takeRun(std::string_view &Text,
                                   std::string_view Set) {
  size_t Length = 0;
  while (Length < Text.size() && Set.find(Text[Length]) != Set.npos)
    ++Length;
  const std::string_view Run(Text.data(), Length);
  Text.remove_prefix(Length);
  return Run;
}

/// Takes a lower-case `Word` off the text, whatever case it has there.
constexpr bool takeWord(std::string_view &Text, std::string_view Word) {
  if (Text.size() < Word.size())
    return false;
  for (size_t At = 0; At < Word.size(); ++At)
    if (Text[At] != Word[At] && Text[At] != Word[At] - 'a' + 'A')
      return false;
  Text.remove_prefix(Word.size());
  return true;
}

/// Takes a number off the text, and leaves its unit without blanks around it.
constexpr std::optional<Number> takeNumber(std::string_view &Text) {
  constexpr std::string_view Blanks = " \t\n\v\f\r";
  while (!Text.empty() && Blanks.find(Text.back()) != Blanks.npos)
    Text.remove_suffix(1);
  takeRun(Text, Blanks);
  const std::string_view Whole = takeRun(Text, "0123456789,_");
  Number Read;
  if (Text.starts_with('.')) {
    Text.remove_prefix(1);
    Read.Fraction = takeRun(Text, "0123456789");
  }
  takeRun(Text, Blanks);
  if (Whole.empty() && Read.Fraction.empty())
    return std::nullopt;

  // A separator must precede three digits, so `1,5` is not read as 15.
  const bool IsGrouped = Whole.find_first_of(",_") != Whole.npos;
  for (size_t At = 0; At < Whole.size(); ++At) {
    const bool IsSeparator = Whole[At] == ',' || Whole[At] == '_';
    if (IsSeparator != (IsGrouped && At > 0 && (Whole.size() - At) % 4 == 0))
      return std::nullopt;
    if (!IsSeparator &&
        (__builtin_mul_overflow(Read.Whole, 10, &Read.Whole) ||
         __builtin_add_overflow(Read.Whole, Whole[At] - '0', &Read.Whole)))
      return std::nullopt;
  }
  return Read;
}

/// Takes `k`, `M` and so on off the text, and returns that power of `Base`.
constexpr uint64_t takePrefix(std::string_view &Text, uint64_t Base) {
  uint64_t Unit = 1;
  for (const char Prefix : std::string_view("kmgtp")) {
    Unit *= Base;
    if (takeWord(Text, {&Prefix, 1}))
      return Unit;
  }
  return 1;
}

/// `Count` times `Unit`. None if that is too large, or is a fraction of 1.
constexpr std::optional<uint64_t> scale(Number Count, uint64_t Unit,
                                        Rounding Round) {
  if (Unit == 1 &&
      Count.Fraction.find_first_not_of('0') != std::string_view::npos)
    return std::nullopt;
  // Long multiplication from the last digit, in halves so that it can round.
  uint64_t Halves = 0;
  for (size_t At = Count.Fraction.size(); At-- > 0;)
    Halves = (Halves + 2 * Unit * (Count.Fraction[At] - '0')) / 10;
  const uint64_t Part = (Halves + (Round == Rounding::Nearest ? 1 : 0)) / 2;
  uint64_t Product = 0;
  if (__builtin_mul_overflow(Count.Whole, Unit, &Product) ||
      __builtin_add_overflow(Product, Part, &Product))
    return std::nullopt;
  return Product;
}

/// `4096`, `1,000`, `512k`, `64 MiB`, `1.5g`. Every unit is a power of 1024.
constexpr std::optional<uint64_t> parseBytes(std::string_view Text,
                                             Rounding Round) {
  const std::optional<Number> Count = takeNumber(Text);
  const uint64_t Unit = takePrefix(Text, 1024);
  if (Unit > 1)
    takeWord(Text, "i");
  if (takeWord(Text, "b") && takeWord(Text, "yte"))
    takeWord(Text, "s");
  if (!Count || !Text.empty())
    return std::nullopt;
  return scale(*Count, Unit, Round);
}

} // namespace mprof::sizes

#endif // MEMPROF_SIZES_H
