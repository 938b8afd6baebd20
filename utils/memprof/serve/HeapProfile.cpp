//===- HeapProfile.cpp - The ledger as Go's heap profile ------------------===//

#include "serve/HeapProfile.h"

#include "analysis/Selection.h"
#include "export/GzipStream.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <cmath>

namespace mprof {
namespace {

constexpr size_t ValueCount = std::tuple_size_v<HeapValues>;
/// The values that only grow come first.
constexpr size_t CumulativeCount = 2;

/// A last sample that needs more is taken back, at the cost of a second pass.
constexpr size_t RoomForLast = 16 << 10;

void addValue(int64_t &Sum, int64_t Value) {
  if (llvm::AddOverflow(Sum, Value, Sum))
    Sum = Value > 0 ? INT64_MAX : INT64_MIN;
}

/// The accounts that have a value, by their largest share of any total.
std::vector<uint32_t> rankAccounts(const AccountValues &Values) {
  const auto Size = [](int64_t V) { return std::abs(static_cast<double>(V)); };
  std::array<double, ValueCount> Totals = {};
  for (const HeapValues &Own : Values)
    for (size_t At = 0; At < ValueCount; ++At)
      Totals[At] += Size(Own[At]);
  std::vector<std::pair<double, uint32_t>> Shares;
  for (uint32_t Id = 0; Id < Values.size(); ++Id) {
    double Share = 0;
    for (size_t At = 0; At < ValueCount; ++At)
      if (Values[Id][At] != 0)
        Share = std::max(Share, Size(Values[Id][At]) / Totals[At]);
    if (Share > 0)
      Shares.emplace_back(-Share, Id);
  }
  std::ranges::sort(Shares);
  std::vector<uint32_t> Ranked;
  Ranked.reserve(Shares.size());
  for (const auto &[Share, Id] : Shares)
    Ranked.push_back(Id);
  return Ranked;
}

/// What is left when only the first `Kept` accounts have samples.
std::optional<HeapValues> restAfter(size_t Kept,
                                    const std::vector<uint32_t> &Ranked,
                                    const AccountValues &Values,
                                    const AccountValues &Folded) {
  HeapValues Rest = {};
  for (size_t Place = 0; Place < Ranked.size(); ++Place)
    for (size_t At = 0; At < ValueCount; ++At)
      addValue(Rest[At], (Place < Kept ? Folded : Values)[Ranked[Place]][At]);
  return Rest == HeapValues{} ? std::nullopt : std::optional(Rest);
}

} // namespace

AccountValues valuesOf(const Ledger &Books, const std::string &Allocator) {
  const std::vector<AllocatorId> Shown =
      findAllocators(Books.names(), Allocator);
  AccountValues Values;
  Values.reserve(Books.accounts().size());
  for (const Account &A : Books.accounts()) {
    HeapValues &Own = Values.emplace_back();
    if (std::ranges::binary_search(Shown, A.Allocator))
      Own = {signedValue(A.Allocated.Calls), signedValue(A.Allocated.Bytes),
             signedValue(A.Live.Calls), signedValue(A.Live.Bytes)};
  }
  return Values;
}

std::string renderHeapProfile(const Ledger &Books, HeapDescription Head,
                              const AccountValues &Values,
                              AccountValues &Folded) {
  if (Books.isEstimated())
    Head.Notes.emplace_back("Figures are estimates from sampling.");
  for (const std::string &Warning : Books.warnings())
    Head.Notes.push_back("Warning: " + Warning);

  Folded.resize(Values.size());
  const std::vector<uint32_t> Ranked = rankAccounts(Values);
  const bool HasRest = Ranked.size() > MaxPprofSamples ||
                       std::ranges::any_of(Ranked, [&](uint32_t Id) {
                         return Folded[Id] != HeapValues{};
                       });
  size_t Kept = std::min(Ranked.size(), MaxPprofSamples - HasRest);
  std::vector<HeapSample> Samples;
  for (const uint32_t Id : std::span(Ranked).first(Kept)) {
    const Account &A = Books.accounts()[Id];
    Samples.push_back({A.Stack, A.Type, A.Labels});
    std::ranges::transform(Values[Id], Folded[Id],
                           Samples.back().Values.begin(), std::minus());
  }

  std::string Encoded;
  for (;; --Kept) {
    Encoded =
        encodeHeapProfile(Books.names(), Head, std::span(Samples).first(Kept),
                          MaxPprofBytes - RoomForLast, [&](size_t Taken) {
                            Kept = Taken;
                            return restAfter(Kept, Ranked, Values, Folded);
                          });
    if (Encoded.size() <= MaxPprofBytes || Kept == 0)
      break;
  }
  for (const uint32_t Id : std::span(Ranked).subspan(Kept))
    std::copy_n(Values[Id].begin(), CumulativeCount, Folded[Id].begin());

  std::string Compressed;
  llvm::raw_string_ostream Out(Compressed);
  GzipStream(Out).write(Encoded);
  return Compressed;
}

} // namespace mprof
