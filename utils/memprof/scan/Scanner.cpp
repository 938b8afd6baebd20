//===- Scanner.cpp - From a capture to a scan -----------------------------===//

#include "scan/Scanner.h"

#include "model/ProfileBuilder.h"
#include "scan/Cycles.h"
#include "scan/EdgeFinder.h"
#include "scan/PageAccount.h"
#include "scan/Places.h"
#include "shapes/FunctionModules.h"

#include <map>

namespace mprof {

/// Fills the holdings, and gives the index of each block's.
static std::vector<uint32_t> sumHoldings(const Capture &From,
                                         const HeapGraph &Graph,
                                         const Ownership &Owners,
                                         std::span<const PlaceId> PlaceOf,
                                         Scan &Into) {
  std::vector<Reach> States(From.Blocks.size(), Reach::Reachable);
  if (Into.HasVerdict) {
    for (const NodeId Block : Owners.lost())
      States[Block] = Reach::Lost;
    for (const NodeId Block : Owners.indirect())
      States[Block] = Reach::Indirect;
  }
  // Keys also differ by thread and size, which holdings do not.
  std::map<std::tuple<TypeId, StackId, LabelSetId>, uint32_t> Origins;
  std::vector<uint32_t> OriginOfKey;
  for (const RecordKey &Key : From.Keys)
    OriginOfKey.push_back(
        Origins.try_emplace({Key.Type, Key.Stack, Key.Labels}, Origins.size())
            .first->second);

  llvm::DenseMap<std::pair<PlaceId, uint32_t>, uint32_t> Ids;
  std::vector<uint32_t> HoldingOf(From.Blocks.size());
  for (NodeId Id = 0; Id < From.Blocks.size(); ++Id) {
    const HeapBlock &Block = From.Blocks[Id];
    const RecordKey &Key = From.Keys[Block.Key];
    const Holder &By = Owners.Holders[Id];
    const auto [Found, IsNew] = Ids.try_emplace(
        {PlaceOf[Id], OriginOfKey[Block.Key] * 2 + By.IsShared}, Ids.size());
    if (IsNew)
      Into.Holdings.push_back({PlaceOf[Id], States[Id], By.IsShared, Key.Type,
                               Key.Stack, Key.Labels});
    Holding &Sum = Into.Holdings[HoldingOf[Id] = Found->second];
    ++Sum.Calls;
    Sum.Objects +=
        objectsIn({1, 0, Block.Size}, Key, From.Snapshot.Types[Key.Type].Size);
    Sum.Bytes += Block.Size;
    if (By.Rank == Claim::Owner)
      Sum.UnusedBytes += Graph.UnusedBytes[Id];
  }
  return HoldingOf;
}

static std::vector<uint32_t> findHoldings(Capture &From, Scan &Into) {
  Progress Shown;
  const ShapeCatalog Catalog(From.Modules);
  const HeapGraph Graph = findEdges(From, Catalog, Shown);
  From.Memory.reset();
  llvm::append_range(Into.Warnings, Catalog.warnings());

  if (Shown.isDue())
    Shown.show("choosing owners");
  const Ownership Owners = chooseOwners(Graph, From.Blocks);
  Placement Where = placeBlocks(Graph, Owners, From,
                                Into.HasVerdict ? LostRoot : UnknownRoot);
  Into.Places = std::move(Where.Places);
  if (Into.HasVerdict)
    Into.Cycles = findCycles(Graph, Owners, From.Blocks, Where.PlaceOf);
  return sumHoldings(From, Graph, Owners, Where.PlaceOf, Into);
}

/// With no blocks to place on them, the allocator's pages only seem free.
static void estimateHeapPages(const Profile &Sampled, MemoryAccount &Account) {
  const uint64_t Pages = std::exchange(Account[MemoryPart::Free], 0);
  Account[MemoryPart::Live] = std::min(Sampled.totals().live().Bytes, Pages);
  Account[MemoryPart::Other] += Pages - Account[MemoryPart::Live];
}

Profile scanCapture(Capture From, std::string Name) {
  const RunInfo &Run = From.Snapshot.Run;
  Scan Result;
  Result.Name = std::move(Name);
  Result.Pid = Run.Pid;
  Result.Micros = Run.DurationMicros;
  Result.HasVerdict = From.Doubts.empty();
  Result.Warnings = From.Doubts;
  llvm::append_range(Result.Warnings, From.Warnings);
  std::vector<uint32_t> HoldingOf;
  if (!From.Blocks.empty())
    HoldingOf = findHoldings(From, Result);

  if (From.Rss) {
    Result.Memory = accountForPages(From, [&](size_t Block, uint64_t Bytes) {
      Result.Holdings[HoldingOf[Block]].PinnedBytes += Bytes;
    });
    if (From.Blocks.empty() && !Result.HasVerdict) {
      estimateHeapPages(From.Snapshot, *Result.Memory);
      Result.Warnings.push_back(
          "without the blocks' addresses, the resident set's `live` is an "
          "estimate, and the rest of the heap counts as `other`");
    }
  }
  findFunctionModules(From.Modules, From.Snapshot);
  From.Snapshot.Scans.push_back(std::move(Result));
  return std::move(From.Snapshot);
}

} // namespace mprof
