//===- EdgeFinder.cpp - From memory to a graph ----------------------------===//

#include "scan/EdgeFinder.h"

#include "scan/BlockIndex.h"
#include "scan/BlockViews.h"
#include "scan/NamedRoots.h"
#include "scan/Slots.h"
#include "text/Failure.h"
#include "text/Units.h"

#include "llvm/Support/MathExtras.h"

namespace mprof {

namespace {

constexpr uint64_t WordBytes = sizeof(uint64_t);
/// A scan mostly waits for the cache, so it first asks for what a batch of
/// blocks, or a stretch of a large one, points to.
constexpr size_t BlocksInBatch = 32;
constexpr uint64_t StretchBytes = 512;

class EdgeFinder {
public:
  EdgeFinder(const Capture &From, const ShapeCatalog &Catalog, Progress &Shown)
      : From(From), Blocks(From.Blocks), Shown(Shown), Image(*From.Memory),
        Index(Blocks), Views(From, Catalog, Image),
        Pointers(From.Snapshot, Graph.AllRoutes), Notes(Blocks.size()) {
    Graph.BlockCount = Blocks.size();
    Graph.UnusedBytes.resize(Blocks.size());
  }

  HeapGraph run(const std::vector<NamedRoot> &Roots) {
    Graph.Nodes.reserve(Blocks.size() + Roots.size() + 1);
    Graph.Nodes.resize(Blocks.size());
    Graph.Edges.reserve(2 * Blocks.size());
    scanRoots(Roots);
    // Each round may give views to blocks that a later one would guess at.
    scanBlocksIf([&](const HeapBlock &B) { return Views.isCertain(B); });
    scanBlocksIf([&](const HeapBlock &B) { return Views.byType(B).Of; });
    scanBlocksIf([](const HeapBlock &) { return true; });
    for (NodeId Block = 0; Block < Blocks.size(); ++Block)
      if (Graph.UnusedBytes[Block] != 0 && !Graph.edgesOf(Block).empty())
        dropUnusedEdges(Block);
    return std::move(Graph);
  }

private:
  struct BlockNotes {
    bool HasView : 1, HasInnerView : 1;
    bool IsSeenAtStart : 1, IsSeenAfterSlack : 1;
    bool HasUsage : 1;
    /// Something but its container points to it. That may be a thread that is
    /// filling it, or its real owner if the container is a stale copy.
    bool MayUseAll : 1;
  };

  /// The memory being scanned.
  struct Source : View {
    NodeId Block = NoNode;
    uint64_t EndPointersAt = 0; ///< Of the latest vector, which are no edges.
  };

  void scanRoots(const std::vector<NamedRoot> &Roots) {
    const auto IsStack = [](const NamedRoot &R) {
      return R.Kind == RootKind::Stack;
    };
    for (const NamedRoot &Root : Roots)
      if (!IsStack(Root))
        addRoot(Root.Name, [&] { scanRoot(Root); });
    addRoot(std::string(StackRoot), [&] {
      const size_t First = Graph.Edges.size();
      Source Registers;
      for (const uint64_t Value : From.Registers)
        follow(Registers, 0, Value);
      for (const NamedRoot &Root : Roots)
        if (IsStack(Root))
          scanRoot(Root);
      // Outer frames hold what inner ones only work on.
      std::reverse(Graph.Edges.begin() + First, Graph.Edges.end());
    });
  }

  void addRoot(const std::string &Name, auto Scan) {
    const uint32_t Begin = edgeCount();
    Scan();
    if (edgeCount() != Begin) {
      Graph.Nodes.push_back({Begin, edgeCount()});
      Graph.RootNames.push_back(Name);
    }
  }

  void scanRoot(const NamedRoot &Root) {
    Source In = {{.Of = Root.Of, .Base = Root.Base}};
    scan(In, Root);
  }

  void scanBlocksIf(auto IsChosen) {
    scanPending();
    for (NodeId Next = 0; Next < Blocks.size();) {
      llvm::SmallVector<NodeId, BlocksInBatch> Batch;
      for (; Next < Blocks.size() && Batch.size() < BlocksInBatch; ++Next)
        if (!Notes[Next].HasView && IsChosen(Blocks[Next])) {
          Batch.push_back(Next);
          gatherTargets({Blocks[Next].Start, Blocks[Next].end()});
        }
      prefetchTargets();
      for (const NodeId Block : Batch)
        if (!Notes[Block].HasView) {
          Notes[Block].HasView = true;
          scanBlock(Block, likeliestView(Block));
          scanPending();
        }
    }
  }

  /// Of the first stretch of `Range`.
  void gatherTargets(AddressRange Range) {
    const uint64_t End = std::min(Range.End, Range.Start + StretchBytes);
    for (uint64_t At = Range.Start; At + WordBytes <= End; At += WordBytes)
      if (const auto Value = Image.read<uint64_t>(At); Index.isInRange(Value))
        Targets.push_back(Value);
  }

  void prefetchTargets() {
    for (const uint64_t Value : Targets) {
      const NodeId Near = Index.near(Value);
      __builtin_prefetch(Blocks.data() + Near);
      __builtin_prefetch(Notes.data() + Near);
    }
    Targets.clear();
  }

  void scanPending() {
    while (!Pending.empty()) {
      const auto [Block, How] = Pending.back();
      Pending.pop_back();
      scanBlock(Block, How);
    }
  }

  /// Behind a wrapper's header, no pointer is to the start of the block.
  View likeliestView(NodeId Block) {
    View How = Views.byType(Blocks[Block]);
    if (Notes[Block].IsSeenAfterSlack && !Notes[Block].IsSeenAtStart)
      How.Base = Blocks[Block].Start + Views.slackOf(Blocks[Block]);
    return How;
  }

  void scanBlock(NodeId Block, const View &How) {
    if (++ScannedBlocks % 4096 == 0 && Shown.isDue())
      Shown.show(
          "finding pointers: " +
          formatShare(std::min(ScannedBlocks, Blocks.size()), Blocks.size()));
    const uint32_t Begin = edgeCount();
    Source In = {How, Block};
    scan(In, {Blocks[Block].Start, Blocks[Block].end()});
    Graph.Nodes[Block] = {Begin, edgeCount()};
  }

  /// A block's edges are by address, so those of its used part come first.
  void dropUnusedEdges(NodeId Block) {
    const auto Given = ContainersViews.find(Block);
    Source In = {Given != ContainersViews.end() ? Given->second
                                                : likeliestView(Block),
                 Block};
    const uint32_t Before = edgeCount();
    scan(In,
         {Blocks[Block].Start, Blocks[Block].end() - Graph.UnusedBytes[Block]});
    auto &[Begin, End] = Graph.Nodes[Block];
    const uint32_t UsedEnd = std::min(End, Begin + (edgeCount() - Before));
    Graph.Edges.resize(Before);
    if (!Notes[Block].MayUseAll)
      End = UsedEnd;
    for (uint32_t At = UsedEnd; At < End; ++At)
      Graph.Edges[At] = {Graph.Edges[At].Target, NoSteps, Claim::Link};
  }

  void scan(Source &In, AddressRange Range) {
    const bool IsPacked =
        In.Of && (In.Base % WordBytes != 0 || Pointers.isPacked(*In.Of));
    Image.forEachPiece(Range, [&](const ImagePiece &Piece) {
      if (IsPacked) {
        for (uint64_t At = Piece.Start;
             At < Piece.End && At + WordBytes <= Range.End; ++At)
          if (At % WordBytes == 0 || slotAt(In, At))
            follow(In, At, Image.read<uint64_t>(At));
        return;
      }
      // A word that straddles two variables goes with the first.
      for (uint64_t At = llvm::alignTo(Piece.Start, WordBytes);
           In.Block == NoNode ? At < Piece.End : At + WordBytes <= Piece.End;
           At += WordBytes) {
        if (At % StretchBytes == 0 && Range.size() > StretchBytes) {
          gatherTargets({At, Piece.End});
          prefetchTargets();
        }
        uint64_t Value = 0;
        std::memcpy(&Value, Piece.Bytes + (At - Piece.Start), WordBytes);
        if (Index.isInRange(Value))
          follow(In, At, Value);
      }
    });
  }

  /// Of an empty block or array, the program has only the address of its end.
  NodeId blockAt(uint64_t Address) {
    const NodeId Block = Index.lastFrom(Address);
    if (Block == NoNode || Address < Blocks[Block].end())
      return Block;
    if (Address > Blocks[Block].end())
      return NoNode;
    const RecordKey &Key = From.Keys[Blocks[Block].Key];
    return Blocks[Block].Size == (Key.IsArray ? Key.Overhead : 0) ? Block
                                                                  : NoNode;
  }

  const Slot *slotAt(const Source &In, uint64_t Address) {
    if (!In.Of || Address < In.Base || Address >= In.End)
      return nullptr;
    const uint64_t Offset = Address - In.Base;
    if (In.ControlBytes &&
        Image.read<int8_t>(In.ControlBytes + Offset / In.Of->Size) < 0)
      return nullptr;
    for (const Slot &S : Pointers.at(*In.Of, In.Repeats && Offset >= In.Of->Size
                                                 ? Offset % In.Of->Size
                                                 : Offset))
      if (Views.isInUse(S, Address))
        return &S;
    return nullptr;
  }

  void follow(Source &In, uint64_t Address, uint64_t Value) {
    if (In.EndPointersAt && Address - In.EndPointersAt <= WordBytes)
      return;
    const NodeId Target = blockAt(Value);
    if (In.Block == NoNode && !In.Of && Value != 0)
      if (const NodeId Before = blockAt(Value - 1); Before != NoNode)
        Notes[Before].MayUseAll = true;
    if (Target == NoNode)
      return;

    const HeapBlock &Block = Blocks[Target];
    const Slot *Typed = slotAt(In, Address);
    const Claim Rank =
        Typed ? claimOf(*Typed->Of, In, Block, Value) : Claim::Word;
    // A short string or an empty list points into itself, and holds nothing.
    if (Target == In.Block && (Rank != Claim::Owner || Value != Block.Start ||
                               Typed->Of->MayPointInward))
      return;
    if (Typed && Typed->Of->IsTwin && Target != In.Block &&
        Image.read<uint64_t>(Address - WordBytes) - Block.Start < Block.Size)
      return;

    if (Value == Block.Start)
      Notes[Target].IsSeenAtStart = true;
    else if (Value == Block.Start + Views.slackOf(Block))
      Notes[Target].IsSeenAfterSlack = true;
    if (!Typed || !noteUsage(In, *Typed, Address, Value, Target))
      Notes[Target].MayUseAll = true;
    if (Typed && Typed->Of->Of && Rank != Claim::Link)
      offerView(*Typed, Address, Value, Target);
    Graph.Edges.push_back(
        {Target, Typed ? Typed->Route : routeToWord(In, Address), Rank});
  }

  RouteId routeToWord(const Source &In, uint64_t Address) {
    const uint64_t Size = From.Snapshot.Types[In.Type].Size;
    const uint64_t Offset = Address - In.Base;
    return Pointers.routeToWord(In.Type,
                                In.Repeats && Size ? Offset % Size : Offset);
  }

  Claim claimOf(const Part &Pointer, const Source &In, const HeapBlock &Target,
                uint64_t Value) const {
    if (Pointer.Kind == PartKind::Word)
      return Claim::Word;
    if (Pointer.Kind != PartKind::Owner)
      return Pointer.Kind == PartKind::Pointer ? Claim::Pointer : Claim::Link;
    if (!Pointer.IsInRing || In.Block == NoNode)
      return Claim::Owner;
    const HeapBlock &Own = Blocks[In.Block];
    const bool IsNextNode =
        Value == Target.Start && Target.Size == Own.Size &&
        From.Keys[Target.Key].Type == From.Keys[Own.Key].Type;
    return IsNextNode ? Claim::Owner : Claim::Link;
  }

  /// False unless the pointer is a container's, which agrees with its block.
  bool noteUsage(Source &In, const Slot &Typed, uint64_t Address,
                 uint64_t Value, NodeId Target) {
    const Part &Pointer = *Typed.Of;
    const HeapBlock &Block = Blocks[Target];
    const bool HasEnds = Pointer.Used == Usage::EndPointers;
    if ((!HasEnds && Pointer.Used != Usage::Length) || Value != Block.Start)
      return false;
    const uint64_t UsedAt = Address + Typed.UsedAt;
    const uint64_t Word = Image.read<uint64_t>(UsedAt);
    const uint64_t Limit = Image.read<uint64_t>(Address + Typed.LimitAt);
    const uint64_t Used =
        HasEnds ? Word - Block.Start
                : llvm::SaturatingMultiplyAdd<uint64_t>(Word, Pointer.UnitBytes,
                                                        Pointer.UnitBytes);
    // An arena's first string, or what only looks like one, fills no block.
    const uint64_t Units = Block.Size / std::max(Pointer.UnitBytes, 1U);
    if (Used > Block.Size ||
        (HasEnds ? Limit != Block.end() : (Limit & INT64_MAX) + 1 - Units > 2))
      return false;
    if (HasEnds)
      In.EndPointersAt = UsedAt;
    uint64_t &Unused = Graph.UnusedBytes[Target];
    Unused = std::min(Block.Size - Used,
                      Notes[Target].HasUsage ? Unused : UINT64_MAX);
    Notes[Target].HasUsage = true;
    return true;
  }

  void offerView(const Slot &Typed, uint64_t Address, uint64_t Value,
                 NodeId Target) {
    const Part &Pointer = *Typed.Of;
    BlockNotes &Known = Notes[Target];
    const HeapBlock &Block = Blocks[Target];
    std::optional<View> Given;
    if (!Known.HasInnerView && Pointer.Kind == PartKind::Owner &&
        (Pointer.Of->IsInner || Pointer.Used >= Usage::Array))
      Given = Views.byContainer(Block, Typed, Address, Value);
    if (Given)
      Known.HasInnerView = true;
    else if (!Known.HasView && !Views.isCertain(Block))
      Given = Views.byPointer(Block, Value, Pointer);
    if (!Given)
      return;
    Known.HasView = true;
    Pending.emplace_back(Target, *Given);
    if (Pointer.Used != Usage::Unknown)
      ContainersViews[Target] = *Given;
  }

  uint32_t edgeCount() const {
    if (Graph.Edges.size() >= UINT32_MAX)
      throw Failure("the heap has over 4 billion pointers, too many to scan");
    return Graph.Edges.size();
  }

  const Capture &From;
  std::span<const HeapBlock> Blocks;
  Progress &Shown;
  HeapGraph Graph;
  ImageReader Image;
  BlockIndex Index;
  BlockViews Views;
  Slots Pointers;
  std::vector<BlockNotes> Notes;
  std::vector<std::pair<NodeId, View>> Pending;
  std::vector<uint64_t> Targets;
  llvm::DenseMap<NodeId, View> ContainersViews;
  size_t ScannedBlocks = 0;
};

} // namespace

HeapGraph findEdges(const Capture &From, const ShapeCatalog &Catalog,
                    Progress &Shown) {
  return EdgeFinder(From, Catalog, Shown).run(nameRoots(From, Catalog));
}

} // namespace mprof
