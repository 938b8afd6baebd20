//===- Advice.cpp - Finds changes that would save memory or calls ---------===//

#include "analysis/Advice.h"

#include "analysis/Mappings.h"
#include "text/Names.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <tuple>
#include <utility>

namespace mprof {
namespace {

/// Smaller savings are not worth a reader's time.
constexpr uint64_t MinPaddingBytes = 64, MinSlackBytes = 1024;
constexpr uint64_t MinTemporaries = 10, MinRegrowthCalls = 2;

/// The blocks of one type from one line of the user's code.
struct SiteBlocks {
  TypeId Type = UnknownType;
  LocationId Site = 0;
  Counts Sum;
  std::map<uint32_t, Counts> BySize;
  bool GrowsContainer = false;
};

uint64_t meanSize(const Amount &A) { return A.Calls ? A.Bytes / A.Calls : 0; }

/// What the library frames at the inner end of a stack amount to. The later
/// outranks the earlier.
enum class LibraryCall : uint8_t { Standard, GrowsContainer, OtherLibrary };

LibraryCall classify(const Function &F) {
  static constexpr std::string_view Marks[] = {
      "_M_realloc_",   "_M_default_append", "_M_range_insert", "_M_fill_insert",
      "_M_insert_aux", "_M_mutate",         "_M_append",       "_M_rehash",
      "_slow_path",    "__grow_by",         "__append",        "__rehash",
      "::push_back",   "::append"};
  const std::string Name = shortFunctionName(F.Name);
  // A function that the C++ library does not export has that library's name.
  if (!Name.starts_with("std::") && !Name.starts_with("__gnu_cxx::") &&
      !Name.starts_with("libstdc++.so") && !Name.starts_with("libc++.so"))
    return LibraryCall::OtherLibrary;
  const bool Grows = Name.find("deque") == std::string::npos &&
                     std::ranges::any_of(Marks, [&](std::string_view Mark) {
                       return Name.find(Mark) != std::string::npos;
                     });
  return Grows ? LibraryCall::GrowsContainer : LibraryCall::Standard;
}

/// For each stack. A container inside another library is not the user's to
/// size.
std::vector<LibraryCall> classifyStacks(const Profile &P) {
  std::vector<LibraryCall> ByFunction, ByStack(P.Stacks.size());
  ByFunction.reserve(P.Functions.size());
  for (const Function &F : P.Functions)
    ByFunction.push_back(classify(F));
  const std::vector<bool> IsLibrary = findLibraryFrames(P);
  for (StackId Id = 1; Id < P.Stacks.size(); ++Id)
    if (isInOtherLibrary(P.innermost(Id)))
      ByStack[Id] = LibraryCall::OtherLibrary;
    else if (IsLibrary[P.Stacks[Id].Location])
      ByStack[Id] = std::max(ByFunction[P.innermost(Id).Function],
                             ByStack[P.Stacks[Id].Caller]);
  return ByStack;
}

/// Whether the sizes rise by one factor while the calls do not rise, as when
/// buffers start small and are multiplied.
bool isLadder(const std::map<uint32_t, Counts> &BySize) {
  constexpr size_t MinRungs = 4;
  if (BySize.size() < MinRungs)
    return false;
  double LastFactor = 0;
  for (auto Low = BySize.begin(), High = std::next(Low); High != BySize.end();
       Low = High++) {
    const Amount &Small = Low->second.Allocated,
                 &Large = High->second.Allocated;
    const double Factor =
        static_cast<double>(meanSize(Large)) /
        static_cast<double>(std::max<uint64_t>(meanSize(Small), 1));
    if (Factor < 1.2 || Factor > 4.1 || Large.Calls > Low->second.Freed.Calls ||
        (LastFactor != 0 && std::abs(Factor / LastFactor - 1) > 0.25))
      return false;
    LastFactor = Factor;
  }
  return true;
}

std::optional<Finding> findRegrowth(const SiteBlocks &Blocks) {
  if (!Blocks.GrowsContainer && !isLadder(Blocks.BySize))
    return std::nullopt;
  // A block is taken as outgrown when one of the next size can be its heir.
  Regrowth Found = {meanSize(Blocks.BySize.begin()->second.Allocated),
                    meanSize(Blocks.BySize.rbegin()->second.Allocated), 0,
                    Blocks.GrowsContainer};
  uint64_t Calls = 0;
  for (auto Low = Blocks.BySize.begin(), High = std::next(Low);
       High != Blocks.BySize.end(); Low = High++) {
    const Amount &Freed = Low->second.Freed;
    const uint64_t Outgrown =
        std::min(Freed.Calls, High->second.Allocated.Calls);
    Calls = saturatingAdd(Calls, Outgrown);
    // Parts of live mappings are among the freed bytes.
    const uint64_t Each =
        std::min(meanSize(Freed), format::largestSizeIn(Low->first));
    Found.OutgrownBytes = saturatingAdd(Found.OutgrownBytes, Outgrown * Each);
  }
  if (Calls < MinRegrowthCalls)
    return std::nullopt;
  return Finding{Found, Blocks.Type, Blocks.Site, 0, Calls};
}

std::optional<Finding> findTemporaries(const SiteBlocks &Blocks,
                                       bool AreMappings) {
  const Counts &Sum = Blocks.Sum;
  if (Sum.Temporaries < std::max(MinTemporaries, Sum.Allocated.Calls / 4))
    return std::nullopt;
  return Finding{Temporaries{meanSize(Sum.Allocated), AreMappings}, Blocks.Type,
                 Blocks.Site, 0, Sum.Temporaries};
}

/// What glibc takes for a block: an 8-byte header, in steps of 16, at least 32.
uint64_t glibcChunkSize(uint64_t Size) {
  return std::max<uint64_t>(llvm::alignTo(Size + 8, 16), 32);
}

std::optional<Finding> findSlack(const SiteBlocks &Blocks) {
  Slack Found;
  uint64_t Taken = 0;
  for (const auto &[SizeClass, Sum] : Blocks.BySize) {
    // Up to here, all the sizes of a class take the same chunk.
    if (SizeClass > format::sizeClassOf(128))
      break;
    Found.Blocks = saturatingAdd(Found.Blocks, Sum.AtPeak.Calls);
    Found.RequestedBytes =
        saturatingAdd(Found.RequestedBytes, Sum.AtPeak.Bytes);
    Taken = llvm::SaturatingMultiplyAdd(
        Sum.AtPeak.Calls, glibcChunkSize(format::largestSizeIn(SizeClass)),
        Taken);
  }
  const uint64_t Wasted = Taken - std::min(Taken, Found.RequestedBytes);
  if (Wasted < std::max(MinSlackBytes, Found.RequestedBytes / 4))
    return std::nullopt;
  return Finding{Found, Blocks.Type, Blocks.Site, Wasted, 0};
}

/// Adds up each type's objects over the sites, then looks at its layout.
class PaddingFinder {
public:
  explicit PaddingFinder(const Profile &P) : P(P), Uses(P.Types.size()) {}

  void add(const SiteBlocks &Blocks) {
    for (const TypeId Id : {Blocks.Type, P.Types[Blocks.Type].Holds}) {
      Use &U = Uses[Id];
      const uint64_t Objects = Blocks.Sum.AtPeak.Objects;
      U.Objects = saturatingAdd(U.Objects, Objects);
      if (Objects > U.ObjectsAtSite)
        U = {U.Objects, Objects, Blocks.Site};
    }
  }

  void finish(std::vector<Finding> &Findings) const {
    for (TypeId Id = 1; Id < P.Types.size(); ++Id) {
      const Type &T = P.Types[Id];
      if (Uses[Id].Objects == 0 || T.Name.starts_with("std::"))
        continue;
      std::optional<FieldOrder> Order = tighterOrder(T);
      const uint64_t Saved =
          Order
              ? llvm::SaturatingMultiply(T.Size - Order->Size, Uses[Id].Objects)
              : 0;
      if (Saved >= MinPaddingBytes)
        Findings.push_back({Padding{std::move(*Order), Uses[Id].Objects}, Id,
                            Uses[Id].Site, Saved, 0});
    }
  }

private:
  struct Use {
    uint64_t Objects = 0, ObjectsAtSite = 0;
    LocationId Site = 0; ///< The one with the most objects.
  };

  const Profile &P;
  std::vector<Use> Uses;
};

/// Its size and layout are the file's, and no other mapping can stand in for
/// it.
bool mapsFile(const Profile &P, const Record &R) {
  return P.Allocators[R.Allocator].isMappings() &&
         mappingKindOf(P, R) == MappingKind::File;
}

template <class Visitor> void forEachSite(const Selection &S, Visitor Visit) {
  const std::vector<LibraryCall> Calls = classifyStacks(S.profile());
  std::vector<std::tuple<LocationId, TypeId, const Record *>> Sorted;
  for (const Record *R : S.records())
    if (hasRebuiltFrame(S.profile(), R->Stack) && !mapsFile(S.profile(), *R))
      Sorted.emplace_back(S.siteOf(*R), R->Type, R);
  std::ranges::sort(Sorted);

  SiteBlocks Blocks;
  for (const auto &[Site, Type, R] : Sorted) {
    if (!Blocks.BySize.empty() && (Site != Blocks.Site || Type != Blocks.Type))
      Visit(std::exchange(Blocks, {}));
    Blocks.Site = Site;
    Blocks.Type = Type;
    Blocks.Sum += R->Figures;
    Blocks.BySize[R->SizeClass] += R->Figures;
    Blocks.GrowsContainer |= Calls[R->Stack] == LibraryCall::GrowsContainer;
  }
  if (!Blocks.BySize.empty())
    Visit(Blocks);
}

} // namespace

std::vector<Finding> findSavings(const Selection &S) {
  const Profile &P = S.profile();
  const bool OnGlibcHeap = P.Run.GlibcHeap && S.isOfHeap();
  std::vector<Finding> Findings;
  const auto Add = [&](std::optional<Finding> Found) {
    if (Found)
      Findings.push_back(std::move(*Found));
    return Found.has_value();
  };

  PaddingFinder Layouts(P);
  forEachSite(S, [&](const SiteBlocks &Blocks) {
    Layouts.add(Blocks);
    // A block that `realloc` outgrows is a temporary too; it is saved once.
    std::optional<Finding> Grown = findRegrowth(Blocks);
    std::optional<Finding> Brief = findTemporaries(Blocks, S.isOfMappings());
    Add(Grown && !(Brief && Brief->SavedCalls > 2 * Grown->SavedCalls) ? Grown
                                                                       : Brief);
    if (OnGlibcHeap)
      Add(findSlack(Blocks));
  });
  Layouts.finish(Findings);

  std::ranges::stable_sort(Findings, std::greater(), [](const Finding &F) {
    return std::pair(F.SavedBytes, F.SavedCalls);
  });
  return Findings;
}

} // namespace mprof
