//===- Places.cpp - From a tree of blocks to one of paths -----------------===//

#include "scan/Places.h"

#include <map>

namespace mprof {

namespace {

struct Folding {
  bool AtFirstRepeat;
  size_t MaxDepth; ///< In blocks below a root.
};
constexpr Folding GentlestFirst[] = {{false, SIZE_MAX}, {true, SIZE_MAX},
                                     {true, 16},        {true, 8},
                                     {true, 4},         {true, 1}};

/// What the blocks of one place have in common: a type, and if they are not
/// reachable a stack.
using BlockKind = uint64_t;
constexpr BlockKind NoKind = UINT64_MAX - 2;

class PlaceTree {
public:
  PlaceTree(const Routes &AllRoutes, Folding Rule)
      : AllRoutes(AllRoutes), Rule(Rule) {}

  PlaceId root(std::string_view Name) { return child(NoPlace, Name, NoKind); }

  /// No other block folds back to this one's place.
  PlaceId lost(PlaceId Root, BlockKind Kind) { return child(Root, "", Kind); }

  PlaceId follow(PlaceId From, RouteId Route, BlockKind Kind) {
    const std::tuple Move(From, Route, Kind);
    if (const auto Found = Moves.find(Move); Found != Moves.end())
      return Found->second;
    const PlaceId To = choose(From, Route, Kind);
    Moves[Move] = To;
    return To;
  }

  std::vector<Place> Places = {{}};

private:
  /// How the blocks of a place were reached.
  struct Hop {
    PlaceId From = NoPlace; ///< None for a root or a lost block.
    RouteId Route = NoSteps;
    BlockKind Kind = NoKind;
    size_t Depth = 0;
  };

  PlaceId child(PlaceId Parent, std::string_view Step, BlockKind Kind) {
    const auto [Found, IsNew] =
        Children.try_emplace({Parent, Step, Kind}, Places.size());
    if (IsNew) {
      Places.push_back({Parent, std::string(Step)});
      Hops.emplace_back();
    }
    return Found->second;
  }

  PlaceId choose(PlaceId From, RouteId Route, BlockKind Kind) {
    if (Hops[From].Depth > Rule.MaxDepth)
      From = Hops[From].From;
    if (Hops[From].Depth == Rule.MaxDepth)
      return add(From, child(From, OmittedSteps, NoKind), Route, Kind);

    if (Route == NoSteps) {
      for (PlaceId At = From; Hops[At].From != NoPlace; At = Hops[At].From) {
        if (Hops[At].Kind == Kind)
          return At;
        if (Hops[At].Route != NoSteps)
          break;
      }
    } else if (const PlaceId Earlier = repeated(From, Route)) {
      // Another type goes just below, since it is part of that one's cost.
      return choose(Earlier, NoSteps, Kind);
    }
    return add(From, From, Route, Kind);
  }

  PlaceId add(PlaceId From, PlaceId Parent, RouteId Route, BlockKind Kind) {
    const std::vector<std::string_view> Steps = AllRoutes.stepsOf(Route);
    for (size_t At = 0; At + 1 < Steps.size(); ++At)
      Parent = child(Parent, Steps[At], NoKind);
    const PlaceId Added =
        child(Parent, Steps.empty() ? "" : Steps.back(), Kind);
    Hops[Added] = {From, Route, Kind, Hops[From].Depth + 1};
    return Added;
  }

  /// The place that `Route` goes back to, if any.
  PlaceId repeated(PlaceId From, RouteId Route) const {
    std::vector<PlaceId> Named; // Latest first.
    for (PlaceId At = From; At != NoPlace; At = Hops[At].From)
      if (Hops[At].Route != NoSteps)
        Named.push_back(At);
    const auto RouteOf = [this](PlaceId At) { return Hops[At].Route; };
    // The first node of a list may be a member of its holder.
    const auto Last = std::ranges::find_if(Named, [&](PlaceId At) {
      return AllRoutes.endsWith(RouteOf(At), Route);
    });
    if (Last == Named.end())
      return NoPlace;

    const std::span Since(Named.begin(), Last), Before(Last + 1, Named.end());
    const bool IsSecondRound =
        Before.size() >= Since.size() &&
        std::ranges::equal(Since, Before.first(Since.size()), {}, RouteOf,
                           RouteOf);
    const bool IsWithinOneType = std::ranges::all_of(
        Since, [&](PlaceId At) { return Hops[At].Kind == Hops[*Last].Kind; });
    const bool IsThirdTime = std::ranges::count(Before, Route, RouteOf) != 0;
    return Rule.AtFirstRepeat || IsSecondRound || IsWithinOneType || IsThirdTime
               ? *Last
               : NoPlace;
  }

  const Routes &AllRoutes;
  const Folding Rule;
  std::vector<Hop> Hops = {Hop{}}; ///< For each place.
  std::map<std::tuple<PlaceId, std::string_view, BlockKind>, PlaceId> Children;
  llvm::DenseMap<std::tuple<PlaceId, RouteId, BlockKind>, PlaceId> Moves;
};

} // namespace

Placement placeBlocks(const HeapGraph &Graph, const Ownership &Owners,
                      const Capture &From, std::string_view UnreachedRoot,
                      size_t MaxPlaces) {
  std::vector<PlaceId> PlaceOf(Graph.Nodes.size());
  const auto KindOf = [&](size_t Position) {
    const RecordKey &Key = From.Keys[From.Blocks[Owners.Order[Position]].Key];
    const StackId Stack = Position < Owners.ReachableCount ? 0 : Key.Stack;
    return BlockKind{Stack} << 32 | Key.Type;
  };
  for (const Folding &Rule : GentlestFirst) {
    PlaceTree Tree(Graph.AllRoutes, Rule);
    const bool IsLastResort = &Rule == std::end(GentlestFirst) - 1;
    size_t Allowed = MaxPlaces;
    const auto Fits = [&] {
      return IsLastResort || Tree.Places.size() <= Allowed;
    };
    std::ranges::fill(std::span(PlaceOf).subspan(Graph.BlockCount), NoPlace);
    for (size_t Position = 0; Position < Owners.Order.size() && Fits();
         ++Position) {
      if (Position + Lookahead < Owners.Order.size()) {
        const NodeId Later = Owners.Order[Position + Lookahead];
        __builtin_prefetch(&Owners.Holders[Later]);
        __builtin_prefetch(&From.Blocks[Later]);
        __builtin_prefetch(&PlaceOf[Later]);
      }
      const NodeId Block = Owners.Order[Position];
      const Holder &By = Owners.Holders[Block];
      const size_t PlacesBefore = Tree.Places.size();
      if (By.Source == NoNode) {
        PlaceOf[Block] = Tree.lost(Tree.root(UnreachedRoot), KindOf(Position));
      } else {
        PlaceId &Above = PlaceOf[By.Source];
        if (Above == NoPlace)
          Above = Tree.root(Graph.RootNames[By.Source - Graph.BlockCount]);
        PlaceOf[Block] = Tree.follow(Above, By.Route, KindOf(Position));
      }
      // No folding would save these.
      if (!Graph.isBlock(By.Source))
        Allowed += Tree.Places.size() - PlacesBefore;
    }
    if (Fits()) {
      PlaceOf.resize(Graph.BlockCount);
      return {std::move(Tree.Places), std::move(PlaceOf)};
    }
  }
  llvm_unreachable("the last resort places every block");
}

} // namespace mprof
