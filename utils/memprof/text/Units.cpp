//===- Units.cpp - Figures as people read and type them -------------------===//

#include "text/Units.h"

#include "memprof/sizes.h"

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

long double valueOf(sizes::Number Number) {
  long double Value = Number.Whole, Divisor = 1;
  for (const char Digit : Number.Fraction) {
    Value = Value * 10 + (Digit - '0');
    Divisor *= 10;
  }
  return Value / Divisor;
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
  return sizes::parseBytes(Text, sizes::Rounding::Nearest);
}

std::optional<uint64_t> parseCount(std::string_view Text) {
  const std::optional<sizes::Number> Number = sizes::takeNumber(Text);
  const uint64_t Unit = sizes::takePrefix(Text, 1000);
  if (!Number || !Text.empty())
    return std::nullopt;
  return sizes::scale(*Number, Unit, sizes::Rounding::Nearest);
}

std::optional<double> parsePercent(std::string_view Text) {
  const std::optional<sizes::Number> Number = sizes::takeNumber(Text);
  if (!Number || Text != "%")
    return std::nullopt;
  return static_cast<double>(valueOf(*Number));
}

std::optional<double> parseSeconds(std::string_view Text) {
  const long double Number =
      valueOf(sizes::takeNumber(Text).value_or(sizes::Number()));
  const auto Seconds =
      static_cast<double>(Text == "ms" ? Number / 1000 : Number);
  if (!(Seconds > 0 && Seconds <= 24 * 60 * 60) ||
      !(Text.empty() || Text == "s" || Text == "ms"))
    return std::nullopt;
  return Seconds;
}

} // namespace mprof
