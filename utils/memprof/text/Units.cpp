//===- Units.cpp - Figures as people read and type them -------------------===//

#include "text/Units.h"

#include "llvm/ADT/StringRef.h"

#include <cmath>
#include <cstdio>

namespace mprof {
namespace {

std::string fixed(double Value, int Decimals) {
  char Text[32];
  std::snprintf(Text, sizeof Text, "%.*f", Decimals, Value);
  return Text;
}

std::string threeDigits(double Value) {
  if (Value >= 99.95)
    return fixed(Value, 0);
  return fixed(Value, Value >= 9.995 ? 1 : 2);
}

/// Takes `12`, `1.5` or `1,000` off the text, and the spaces around it.
std::optional<long double> takeNumber(llvm::StringRef &Text) {
  Text = Text.trim();
  const llvm::StringRef Number =
      Text.take_front(Text.find_first_not_of("0123456789.,_"));
  Text = Text.drop_front(Number.size()).ltrim();

  const auto [Whole, Fraction] = Number.split('.');
  if ((Whole.empty() && Fraction.empty()) ||
      Fraction.find_first_of(".,_") != llvm::StringRef::npos)
    return std::nullopt;
  // A separator must precede three digits, so `1,5` is not read as 15.
  const bool IsGrouped = Whole.find_first_of(",_") != llvm::StringRef::npos;
  long double Value = 0;
  for (size_t At = 0; At < Whole.size(); ++At) {
    const bool IsSeparator = Whole[At] == ',' || Whole[At] == '_';
    if (IsSeparator != (IsGrouped && At > 0 && (Whole.size() - At) % 4 == 0))
      return std::nullopt;
    if (!IsSeparator)
      Value = Value * 10 + (Whole[At] - '0');
  }
  long double Divisor = 1;
  for (const char Digit : Fraction) {
    Value = Value * 10 + (Digit - '0');
    Divisor *= 10;
  }
  return Value / Divisor;
}

/// Takes `k`, `M` and so on off the text. Returns the power that it names.
int takePrefix(llvm::StringRef &Text) {
  int Power = 0;
  for (const char *Prefix : {"k", "m", "g", "t", "p"}) {
    ++Power;
    if (Text.consume_front_insensitive(Prefix))
      return Power;
  }
  return 0;
}

std::optional<uint64_t> scaled(long double Number, long double Base,
                               int Power) {
  const long double Value = std::round(Number * std::pow(Base, Power));
  if (!(Value < 0x1p64L) || (Power == 0 && Value != Number))
    return std::nullopt;
  return static_cast<uint64_t>(Value);
}

} // namespace

std::string formatBytes(uint64_t Bytes) {
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  auto Value = static_cast<double>(Bytes) / 1024;
  const char *Prefix = "KMGTPE";
  for (; Value >= 1023.5; ++Prefix)
    Value /= 1024;
  return threeDigits(Value) + ' ' + *Prefix + "iB";
}

std::string formatCount(uint64_t Count) {
  std::string Text = std::to_string(Count);
  for (size_t End = Text.size(); End > 3; End -= 3)
    Text.insert(End - 3, ",");
  return Text;
}

std::string formatCount(uint64_t Count, std::string_view Noun) {
  return (formatCount(Count) + ' ').append(Noun).append(Count == 1 ? "" : "s");
}

std::string formatMicros(uint64_t Micros) {
  const auto Value = static_cast<double>(Micros);
  if (Micros < 1000)
    return std::to_string(Micros) + " us";
  if (Value < 999.5e3)
    return threeDigits(Value / 1e3) + " ms";
  if (Value < 600e6)
    return threeDigits(Value / 1e6) + " s";
  if (Value < 7200e6)
    return threeDigits(Value / 60e6) + " min";
  return threeDigits(Value / 3600e6) + " h";
}

std::string formatShare(uint64_t Part, uint64_t Whole) {
  if (Part == 0 || Whole == 0)
    return "0%";
  if (Part == Whole)
    return "100%";
  const double Percent =
      100 * static_cast<double>(Part) / static_cast<double>(Whole);
  if (Percent < 0.05)
    return "<0.1%";
  return fixed(Part < Whole ? std::fmin(Percent, 99.9) : Percent, 1) + '%';
}

std::optional<uint64_t> parseBytes(std::string_view Text) {
  llvm::StringRef Rest = Text;
  const std::optional<long double> Number = takeNumber(Rest);
  const int Power = takePrefix(Rest);
  if (Power > 0)
    Rest.consume_front_insensitive("i");
  const std::string Unit = Rest.lower();
  if (!Number ||
      !(Unit.empty() || Unit == "b" || Unit == "byte" || Unit == "bytes"))
    return std::nullopt;
  return scaled(*Number, 1024, Power);
}

std::optional<uint64_t> parseCount(std::string_view Text) {
  llvm::StringRef Rest = Text;
  const std::optional<long double> Number = takeNumber(Rest);
  const int Power = takePrefix(Rest);
  if (!Number || !Rest.empty())
    return std::nullopt;
  return scaled(*Number, 1000, Power);
}

std::optional<double> parsePercent(std::string_view Text) {
  llvm::StringRef Rest = Text;
  const std::optional<long double> Number = takeNumber(Rest);
  if (!Number || Rest != "%")
    return std::nullopt;
  return static_cast<double>(*Number);
}

std::optional<double> parseSeconds(std::string_view Text) {
  llvm::StringRef Rest = Text;
  const long double Number = takeNumber(Rest).value_or(0);
  const auto Seconds =
      static_cast<double>(Rest == "ms" ? Number / 1000 : Number);
  if (!(Seconds > 0 && Seconds <= 24 * 60 * 60) ||
      !(Rest.empty() || Rest == "s" || Rest == "ms"))
    return std::nullopt;
  return Seconds;
}

} // namespace mprof
