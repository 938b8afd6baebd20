//===- Massif.cpp - Massif's snapshots ------------------------------------===//
//
// Every tree starts with the types. At the peak and at the end, each type goes
// on to its allocation sites and then their callers.
//
//===----------------------------------------------------------------------===//

#include "export/Formats.h"
#include "export/FrameText.h"
#include "export/FullTimeline.h"
#include "export/Notes.h"
#include "text/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace mprof {
namespace {

/// A branch under one part in this many is folded. ms_print folds at 1%, but
/// can be asked for more.
constexpr uint64_t SmallestPart = 1000;
/// At a hundred levels, ms_print warns of deep recursion.
constexpr unsigned MaxTreeDepth = 90;
/// As Massif does by default.
constexpr size_t DetailedEvery = 10;

constexpr std::string_view RootText =
    "(heap allocation functions) malloc/new/new[], --alloc-fns, etc.";

/// `#` starts a comment anywhere in a line.
std::string uncommented(std::string_view Text) {
  return escapeCharacter(Text, '#');
}

/// Bytes, and the part of their stack that the tree has yet to show.
struct RecordShare {
  StackId Rest;
  uint64_t Bytes;
};

struct SnapshotNode {
  std::string Text;
  uint64_t Bytes = 0;
  unsigned Depth = 0;
  std::vector<RecordShare> Holdings;

  void add(RecordShare H) {
    Bytes = saturatingAdd(Bytes, H.Bytes);
    Holdings.push_back(H);
  }
};

/// Branches by the id of their type or location.
using Branches = llvm::MapVector<uint32_t, SnapshotNode>;

void writeNode(unsigned Depth, size_t Children, uint64_t Bytes,
               std::string_view Text, llvm::raw_ostream &Out) {
  Out.indent(Depth) << 'n' << Children << ": " << Bytes << ' '
                    << uncommented(Text) << '\n';
}

/// Names and sorts the large branches, and folds the others into one.
std::vector<SnapshotNode>
largestFirst(Branches All, uint64_t Total,
             llvm::function_ref<std::string(uint32_t)> Name) {
  std::vector<SnapshotNode> Kept;
  SnapshotNode Small;
  size_t SmallCount = 0;
  for (auto &[Id, B] : All) {
    if (B.Bytes >= llvm::divideCeil(Total, SmallestPart)) {
      B.Text = Name(Id);
      Kept.push_back(std::move(B));
    } else {
      Small.Bytes = saturatingAdd(Small.Bytes, B.Bytes);
      ++SmallCount;
    }
  }
  std::ranges::stable_sort(Kept, std::greater{}, &SnapshotNode::Bytes);
  if (SmallCount != 0) {
    Small.Text = "in " + llvm::utostr(SmallCount) +
                 (SmallCount == 1 ? " place," : " places, all") +
                 " below massif's threshold (0.10%)";
    Kept.push_back(std::move(Small));
  }
  return Kept;
}

std::vector<SnapshotNode>
callersOf(const Profile &P, const SnapshotNode &Callee, uint64_t Total) {
  const auto HasEnded = [](const RecordShare &H) {
    return H.Rest == EmptyStack;
  };
  if (Callee.Depth > MaxTreeDepth || llvm::all_of(Callee.Holdings, HasEnded))
    return {};
  // Stacks that end here go under `NoStack`, so that the children add up.
  Branches Callers;
  for (const RecordShare &H : Callee.Holdings) {
    const StackNode &Node = P.Stacks[H.Rest];
    Callers[Node.Location].add({Node.Caller, H.Bytes});
  }
  return largestFirst(std::move(Callers), Total, [&](LocationId Id) {
    return "0x" + llvm::utohexstr(inventedAddress(Id)) + ": " +
           frameText(P, Id);
  });
}

void writeStackTree(const Profile &P, AllocatorId Allocator, Metric Which,
                    uint64_t Total, llvm::raw_ostream &Out) {
  Branches Types;
  for (const Record &R : P.Records) {
    const uint64_t Bytes = valueOf(R.Figures, Which);
    if (R.Allocator == Allocator && Bytes != 0)
      Types[R.Type].add({R.Stack, Bytes});
  }

  std::vector<SnapshotNode> Pending;
  const auto Visit = [&](const SnapshotNode &Parent,
                         std::vector<SnapshotNode> Children) {
    writeNode(Parent.Depth, Children.size(), Parent.Bytes, Parent.Text, Out);
    for (SnapshotNode &Child : llvm::reverse(Children)) {
      Child.Depth = Parent.Depth + 1;
      Pending.push_back(std::move(Child));
    }
  };
  Visit({std::string(RootText), Total, 0, {}},
        largestFirst(std::move(Types), Total,
                     [&](TypeId Id) { return typeFrameText(P.Types[Id]); }));
  while (!Pending.empty()) {
    const SnapshotNode Next = std::move(Pending.back());
    Pending.pop_back();
    Visit(Next, callersOf(P, Next, Total));
  }
}

/// But for the peak and the end, only the largest types are known.
void writeTypeTree(const Profile &P, const TimelinePoint &Point,
                   llvm::raw_ostream &Out) {
  std::vector<std::pair<uint64_t, std::string>> Children;
  uint64_t Rest = Point.LiveBytes;
  for (const TypeShare &Share : Point.Types) {
    Children.emplace_back(Share.Bytes, typeFrameText(P.Types[Share.Type]));
    Rest -= Share.Bytes;
  }
  if (Rest != 0)
    Children.emplace_back(Rest, "[other and unknown types]");
  llvm::sort(Children, std::greater{});

  writeNode(0, Children.size(), Point.LiveBytes, RootText, Out);
  for (const auto &[Bytes, Text] : Children)
    writeNode(1, 0, Bytes, Text, Out);
}

} // namespace

void exportMassif(const Profile &P, const ExportOptions &Options,
                  llvm::raw_ostream &Out) {
  // massif-visualizer takes only one such line.
  Out << "desc: Recorded by MemProf.";
  for (const std::string &Note : exportNotes(P, Options.Allocator))
    Out << ' ' << uncommented(Note);
  Out << "\ncmd: " << uncommented(printable(P.Run.Command))
      << "\ntime_unit: ms\n";

  const FullTimeline Timeline = fullTimeline(P, Options.Allocator);
  for (const auto &[Index, Point] : llvm::enumerate(Timeline.Points)) {
    Out << "#-----------\nsnapshot=" << Index
        << "\n#-----------\ntime=" << Point.Micros / 1000
        << "\nmem_heap_B=" << Point.LiveBytes
        << "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=";
    if (Index == Timeline.Peak) {
      Out << "peak\n";
      writeStackTree(P, Options.Allocator, Metric::Peak, Point.LiveBytes, Out);
    } else if (Index + 1 == Timeline.Points.size()) {
      Out << "detailed\n";
      writeStackTree(P, Options.Allocator, Metric::Live, Point.LiveBytes, Out);
    } else if ((Index + 1) % DetailedEvery == 0) {
      Out << "detailed\n";
      writeTypeTree(P, Point, Out);
    } else {
      Out << "empty\n";
    }
  }
}

} // namespace mprof
