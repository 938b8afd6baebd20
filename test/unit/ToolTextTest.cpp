//===- ToolTextTest.cpp - Units, names and safe text ----------------------===//

#include "analysis/Suppressions.h"
#include "model/Demangler.h"
#include "model/InlineNamespaces.h"
#include "text/Names.h"
#include "text/Text.h"
#include "text/Units.h"

#include "memprof/sizes.h"

#include <gtest/gtest.h>

using namespace mprof;

namespace {

template <class Result>
using Cases = std::initializer_list<std::pair<const char *, Result>>;

TEST(Units, SizesParseAsPeopleTypeThem) {
  for (const auto &[Text, Bytes] : Cases<uint64_t>{{"0", 0},
                                                   {"4,096", 4096},
                                                   {"12 bytes", 12},
                                                   {"512k", 524288},
                                                   {"64M", 64 << 20},
                                                   {" 64 MiB ", 64 << 20},
                                                   {"64mb", 64 << 20},
                                                   {"1.5g", 3U << 29},
                                                   {".5K", 512}})
    EXPECT_EQ(parseBytes(Text), Bytes) << Text;
  for (const char *Text : {"", "M", "-1", "1,5M", "1.5", "1..2k", "64X", "1e3",
                           "5%", "1 2", "1ib", "99999999T"})
    EXPECT_EQ(parseBytes(Text), std::nullopt) << Text;
}

TEST(Units, SizesAreExactToTheirLimit) {
  EXPECT_EQ(parseBytes("18,446,744,073,709,551,615"), UINT64_MAX);
  EXPECT_EQ(parseBytes("18446744073709551616"), std::nullopt);
  EXPECT_EQ(parseBytes("16383.999999999999999p"), UINT64_MAX);
  EXPECT_EQ(parseBytes("16383.9999999999999999p"), std::nullopt);
  EXPECT_EQ(parseBytes("16384p"), std::nullopt);
  EXPECT_EQ(parseBytes("1.7k"), 1741U);
  EXPECT_EQ(sizes::parseBytes("1.7k", sizes::Rounding::Down), 1740U);
}

TEST(Units, CountsAreDecimal) {
  EXPECT_EQ(parseCount("1.5M"), 1500000U);
  EXPECT_EQ(parseCount("10kB"), std::nullopt);
}

TEST(Units, RoundingCarriesIntoTheNextUnit) {
  for (const auto &[Text, Bytes] : Cases<uint64_t>{{"1023 B", 1023},
                                                   {"1.00 KiB", 1024},
                                                   {"10.0 KiB", 10239},
                                                   {"1.00 MiB", (1 << 20) - 1},
                                                   {"16.0 EiB", UINT64_MAX}})
    EXPECT_EQ(formatBytes(Bytes), Text);
  EXPECT_EQ(formatMicros(999999), "1.00 s");
  EXPECT_EQ(formatShare(99999, 100000), "99.9%");
  EXPECT_EQ(formatShare(1, 100000), "<0.1%");
}

TEST(Text, ElidingCountsColumns) {
  EXPECT_EQ(elide("abcdefghij", 7), "ab...ij");
  EXPECT_EQ(elide("std::map<int, LongName> node", 23),
            "std::map<int, ...> node");
  EXPECT_EQ(elide("表表表表表表", 9), "表...表");
  EXPECT_EQ(printable("é\xc3\u202e\xc2\x9b"), R"(é\xc3\xe2\x80\xae\xc2\x9b)");
}

TEST(Names, TypesAreAbbreviated) {
  EXPECT_EQ(readableName("std::vector<std::basic_string<char>>"),
            "std::vector<std::string>");
  EXPECT_EQ(readableName("nonstd::basic_string<char>"),
            "nonstd::basic_string<char>");
}

TEST(Names, ShorteningKeepsTheUsersType) {
  const char *Map = "absl::flat_hash_map<std::pair<unsigned long, QString>, "
                    "shop::Trade, absl::Hash<int>> slot";
  EXPECT_EQ(fitName(Map, 200), Map);
  EXPECT_EQ(fitName(Map, 70), "flat_hash_map<pair<unsigned long, QString>, "
                              "Trade, Hash<int>> slot");
  EXPECT_EQ(fitName(Map, 37), "absl::flat_hash_map<...Trade...> slot");
  EXPECT_EQ(fitName(Map, 36), "flat_hash_map<...Trade...> slot");
  EXPECT_EQ(fitName(Map, 25), "fl...ap<...Trade...> slot");
  EXPECT_EQ(fitName("std::map<Key, std::string> node", 24),
            "std::map<Key, s...> node");
  for (const char *Odd : {"a<b<c<d<e<f<g", "abcdefgh<x::>", "a<::::::::::>"})
    for (size_t Width = 0; Width < 12; ++Width)
      EXPECT_LE(fitName(Odd, Width).size(), Width);
}

TEST(Names, InlineNamespacesGoOnlyFromTheirOwnScope) {
  for (const auto &[Long, Short] : Cases<const char *>{
           {"lib::v2::f(lib::v2::A const&)", "lib::f(lib::A const&)"},
           {"lib::v2::detail::abi::f()", "lib::detail::f()"},
           {"top::f<top::A>()", "f<A>()"},
           {"mylib::v2::f()", "mylib::v2::f()"},
           {"a::lib::v2::f()", "a::lib::v2::f()"},
           {"A<int>::top::f()", "A<int>::top::f()"},
           {"lib::v2()", "lib::v2()"},
           {"std::__cxx11::list<int>::f()", "std::list<int>::f()"},
           {"std::__detail::f()", "std::__detail::f()"},
           {"absl::lts_20240722::Cord::Append()", "absl::Cord::Append()"}})
    EXPECT_EQ(
        withoutInlineNamespaces(Long, {"lib::v2", "lib::detail::abi", "top"}),
        Short);
}

TEST(Names, PathsKeepWhatTellsThemApart) {
  using Paths = std::vector<std::string_view>;
  EXPECT_EQ(shortestEnds({"/a/net/util.c", "/a/main.c", "/a/db/util.c",
                          "/a/domain.c", ""}),
            (Paths{"net/util.c", "main.c", "db/util.c", "domain.c", ""}));
}

TEST(Names, FunctionsLoseAllButTheirScope) {
  for (const auto &[Long, Short] : Cases<const char *>{
           {"main", "main"},
           {"ns::Box<int>::put<long>(long) const", "ns::Box::put"},
           {"(anonymous namespace)::load[abi:cxx11](int)", "load"},
           {"main::$_0::operator()() const", "main::$_0::operator()"},
           {"A::f(int) const::'lambda'(int)::operator()(int) const",
            "A::f::'lambda'::operator()"},
           {"operator<<<int>(A&, int)", "operator<<"},
           {"operator<<int>(A, A)", "operator<"},
           {"A::operator->()", "A::operator->"},
           {"A::operator new[](unsigned long)", "A::operator new[]"},
           {"A::operator unsigned int() const", "A::operator unsigned int"},
           {"f<(1 > 2)>(int)", "f"},
           {"f() (.cold)", "f"},
           {"broken<(", "broken<("}})
    EXPECT_EQ(shortFunctionName(Long), Short);
}

TEST(Demangler, PrintsLongNamesPacksAndConversions) {
  const std::string Long(200000, 'x');
  EXPECT_EQ(Demangler().demangle("_Z200000" + Long + "v"), Long + "()");
  EXPECT_EQ(Demangler().demangle("_Z1fIJilEEvDpT_"), "f<int, long>(int, long)");
  EXPECT_EQ(Demangler().demangle("_ZN1AcvT_IiEEv"), "A::operator int<int>()");
  EXPECT_EQ(Demangler().demangle("_ZZ1fIiEPT_vEN1A1gEv"), "f<int>()::A::g()");
}

TEST(Demangler, LeavesNamesThatWouldExplode) {
  // Each parameter is a pair of the one before.
  std::string Doubling = "_Z1f1p1q";
  for (const char Last :
       std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    Doubling += std::string("S_IS") + Last + "_S" + Last + "_E";
  std::string Nested = "_ZN";
  for (int Level = 0; Level < 100000; ++Level)
    Nested += "1a";
  for (const std::string &Name :
       {Doubling, Nested + "Ev", "_Z1f" + std::string(100000, 'P') + "i",
        "_Z1fI" + std::string(100000, 'J'), "_Z" + std::string(100000, 'Z')})
    EXPECT_TRUE(Demangler().demangle(Name) == Name) << Name.substr(0, 20);
}

TEST(Suppression, MatchesAsLeakSanitizerDoes) {
  for (const auto &[Pattern, Matches] : Cases<bool>{{"load", true},
                                                    {"^ns::", true},
                                                    {"^load", false},
                                                    {"(int)$", true},
                                                    {"load$", false},
                                                    {"ns*(int", true},
                                                    {"int*ns", false},
                                                    {"*", true},
                                                    {"^ns::load(int)$", true},
                                                    {"^n*)$", true}})
    EXPECT_EQ(Suppression{Pattern}.matches("ns::load(int)"), Matches)
        << Pattern;
}

} // namespace
