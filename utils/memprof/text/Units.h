//===- Units.h - Figures as people read and type them -----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TEXT_UNITS_H
#define MEMPROF_TOOL_TEXT_UNITS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mprof {

std::string formatBytes(uint64_t Bytes);   ///< `96 B`, `1.50 KiB`, `128 MiB`.
std::string formatCount(uint64_t Count);   ///< `131,071`.
std::string formatMicros(uint64_t Micros); ///< `12 us`, `3.40 ms`, `1.25 s`.
/// `1 call`, `2 calls`.
std::string formatCount(uint64_t Count, std::string_view Noun);
/// `12.5%`. Only all of it is `100%`, and only none of it `0%`.
std::string formatShare(uint64_t Part, uint64_t Whole);

/// `4096`, `64M`, `64 MiB`, `1.5g`. Every unit is a power of 1024.
std::optional<uint64_t> parseBytes(std::string_view Text);
/// `1000`, `1,000`, `10k`, `1.5M`. Every unit is a power of 1000.
std::optional<uint64_t> parseCount(std::string_view Text);
/// `5%` or `2.5 %`, as the number before the sign.
std::optional<double> parsePercent(std::string_view Text);
/// `2`, `0.5s` or `100ms`: more than none, and at most a day.
std::optional<double> parseSeconds(std::string_view Text);

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_UNITS_H
