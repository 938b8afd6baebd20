//===- PageScans.cpp - The scans in the page's JSON -----------------------===//
//
// `scans` has an entry for each name. A type is an index into `types`, and a
// name in an array is one into `strings`. `owners` has [parent, name, kind];
// `samples` has [owner, type, bytes, blocks, unused, shared]. A list that was
// cut ends in a sum, whose `more` says how many entries it stands for.
//
//===----------------------------------------------------------------------===//

#include "html/PageScans.h"

#include "holdings/LeakCoverage.h"
#include "holdings/Leaks.h"
#include "holdings/Waste.h"
#include "html/OwnerDigest.h"
#include "text/Names.h"
#include "text/Units.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace mprof {
namespace {

constexpr size_t MaxPageScans = 16;
/// The scans share these two.
constexpr size_t MaxOwnerEntries = 48000, MaxPageLeaks = 400;
/// Of messages, of cycles, of a cycle's members and of a leak's parts.
constexpr size_t MaxListEntries = 20;
constexpr size_t MaxLeakFrames = 32;

class PageScanWriter {
public:
  PageScanWriter(const Profile &P, const Digest &Rows, PageJson &Json,
                 const std::string &Name)
      : P(P), Rows(Rows), Json(Json), Options(optionsFor(Name)), S(P, Options),
        Chosen(S) {}

  /// `Sharers` is the number of scans on the page.
  void write(size_t Sharers, const std::optional<std::string> &Note) {
    Json.attribute("name", shown(Options.Scan));
    Json.attribute("processes", Chosen.scans().size());
    Json.attribute("micros", Chosen.scans().front()->Micros);
    Json.attribute("made", Chosen.wasMade());

    LeakCoverage Coverage = findLeakCoverage(Chosen);
    if (Note)
      Coverage.Notes.push_back(*Note);
    writeTexts("warnings", Chosen.warnings(/*OfAccountToo=*/true));
    writeTexts("notes", Coverage.Notes);
    writeTexts("gaps", Coverage.Gaps);

    writeOwners(digestOf(OwnerTree(Chosen), Rows, MaxOwnerEntries / Sharers));
    writeLeaks(findLeaks(Chosen), MaxPageLeaks / Sharers);
    if (const std::optional<MemoryAccount> Account = sumAccounts(Chosen))
      Json.attributeObject("memory", [&] { writeMemory(*Account); });
  }

private:
  static SelectionOptions optionsFor(const std::string &Name) {
    SelectionOptions Options;
    Options.Scan = Name;
    return Options;
  }

  /// Writes the first `Limit` entries, and then the others as one.
  template <typename Range, typename Writer, typename RestWriter>
  void cutList(llvm::StringRef Key, const Range &Entries, size_t Limit,
               const Writer &Write, const RestWriter &WriteRest) {
    const std::span All(Entries);
    Json.attributeArray(Key, [&] {
      for (const auto &Each : All.first(std::min(Limit, All.size())))
        Write(Each);
      if (All.size() > Limit)
        WriteRest(All.subspan(Limit));
    });
  }

  template <typename Range>
  void writeTexts(llvm::StringRef Key, const Range &Texts) {
    cutList(
        Key, Texts, MaxListEntries,
        [&](const std::string &Text) { Json.value(shown(Text)); },
        [&](auto Rest) { Json.value(formatCount(Rest.size()) + " more"); });
  }

  void writeAmount(llvm::StringRef Key, const Amount &Sum) {
    Json.attribute(
        Key, llvm::json::Object{{"bytes", Sum.Bytes}, {"blocks", Sum.Calls}});
  }

  void writeOwners(const OwnerDigest &Owners) {
    Json.list("owners", Owners.Nodes, [&](const OwnerDigest::Node &Node) {
      const FrameKind Kind = Node.IsCut ? FrameKind::Cut
                             : Node.Parent == 0 && Node.Name == LostRoot
                                 ? FrameKind::Lost
                                 : FrameKind::Own;
      Json.tuple(Node.Parent, Json.intern(Node.Name), static_cast<int>(Kind));
    });
    Json.list("samples", Owners.Samples, [&](const OwnerDigest::Sample &Each) {
      Json.tuple(Each.Node, Each.Row, Each.Sum.Bytes, Each.Sum.Calls,
                 Each.Sum.UnusedBytes, Each.Sum.SharedBytes);
    });
  }

  void writeLeaks(const Leaks &Found, size_t Limit) {
    llvm::MapVector<uint32_t, Amount> ByRow;
    for (const LostType &Each : Found.Types)
      ByRow[Rows.HeapRowOf[Each.Type]] += Each.total();
    Json.list("lost", ByRow, [&](const auto &Entry) {
      Json.tuple(Entry.first, Entry.second.Bytes, Entry.second.Calls);
    });
    writeCycles(Found.Cycles);
    cutList(
        "leaks", Found.All, Limit,
        [&](const Leak &L) { Json.object([&] { writeLeak(L); }); },
        [&](std::span<const Leak> Rest) {
          Amount Own, Along;
          for (const Leak &L : Rest) {
            Own += L.Own;
            Along += L.Along;
          }
          Json.object([&] {
            Json.attribute("more", Rest.size());
            writeAmount("own", Own);
            writeAmount("along", Along);
          });
        });
  }

  void writeCycles(const std::vector<LostCycle> &Cycles) {
    const auto Write = [&](const LostCycle &C, size_t More = 0) {
      Json.object([&] {
        Json.attribute("more", More);
        Json.attribute("count", C.Count);
        Json.attribute("bytes", C.Bytes);
        cutList(
            "members", C.Members, MaxListEntries,
            [&](const std::string &Member) {
              Json.value(Json.intern(readableName(Member)));
            },
            [&](auto) { Json.value(Json.intern(OmittedSteps)); });
      });
    };
    cutList("cycles", Cycles, MaxListEntries, Write,
            [&](std::span<const LostCycle> Rest) {
              LostCycle Sum;
              for (const LostCycle &C : Rest) {
                Sum.Count = saturatingAdd(Sum.Count, C.Count);
                Sum.Bytes = saturatingAdd(Sum.Bytes, C.Bytes);
              }
              Write(Sum, Rest.size());
            });
  }

  void writeLeak(const Leak &L) {
    Json.attribute("type", Rows.HeapRowOf[L.Type]);
    if (L.Type == UnknownType && L.Callee != 0)
      Json.attribute("callee",
                     shown(shortFunctionName(P.Functions[L.Callee].Name)));
    writeAmount("own", L.Own);
    writeAmount("along", L.Along);
    writeCycles(L.Cycles);
    cutList(
        "frames", framesOf(S.stacks().Nodes, L.Stack), MaxLeakFrames,
        [&](LocationId Id) { Json.frame(P, {0, Id}); },
        [&](auto) { Json.frame(P, {.IsCut = true}, "(more callers)"); });
    cutList(
        "parts", L.Parts, MaxListEntries,
        [&](const LeakPart &Part) {
          Json.object([&] {
            Json.attribute("member", Json.intern(readableName(Part.Member)));
            Json.attribute("type", Rows.HeapRowOf[Part.Type]);
            writeAmount("sum", Part.Sum);
          });
        },
        [&](std::span<const LeakPart> Rest) {
          Amount Sum;
          for (const LeakPart &Part : Rest)
            Sum += Part.Sum;
          Json.object([&] {
            Json.attribute("more", Rest.size());
            writeAmount("sum", Sum);
          });
        });
  }

  void writeMemory(const MemoryAccount &Account) {
    Json.attribute("rss", Account.Rss);
    Json.attribute("processes",
                   llvm::count_if(Chosen.scans(), [](const Scan *Each) {
                     return Each->Memory.has_value();
                   }));
    Json.list("parts", llvm::seq(Account.Parts.size()), [&](size_t At) {
      Json.value(llvm::json::Object{
          {"name", std::string(MemoryPartNames[At])},
          {"meaning", std::string(MemoryPartMeanings[At])},
          {"known", knowsPart(Chosen, static_cast<MemoryPart>(At))},
          {"bytes", Account.Parts[At]}});
    });
    llvm::MapVector<uint32_t, HeldAmount> ByRow;
    for (const Waster &W : findPinningTypes(Chosen))
      ByRow[Rows.HeapRowOf[W.Largest.Type]] += W.Sum;
    Json.list("pinning", ByRow, [&](const auto &Entry) {
      Json.tuple(Entry.first, Entry.second.PinnedBytes, Entry.second.Bytes);
    });
  }

  const Profile &P;
  const Digest &Rows;
  PageJson &Json;
  const SelectionOptions Options;
  const Selection S;
  const HoldingSelection Chosen;
};

/// Leaks come first. Without any, the peak has more to show than the exit.
std::string_view firstScanOf(const Profile &P) {
  const auto IsClean = [](const Scan *Each) {
    return Each->HasVerdict &&
           llvm::all_of(Each->Holdings, [](const Holding &H) {
             return H.State == Reach::Reachable;
           });
  };
  const std::vector<const Scan *> AtExit = findScans(P, ExitScan);
  if (AtExit.empty())
    return findScans(P, {}).front()->Name;
  return llvm::all_of(AtExit, IsClean) && !findScans(P, PeakScan).empty()
             ? PeakScan
             : ExitScan;
}

} // namespace

void writePageScans(const Profile &P, const Digest &Rows, PageJson &Json) {
  if (P.Scans.empty()) {
    Json.attribute("scans", llvm::json::Array());
    return;
  }
  const std::vector<std::string> All = scanNamesOf(P);
  const std::string_view First = firstScanOf(P);

  // The oldest of the names that the program chose give way.
  std::vector<std::string> Names;
  size_t Excess = All.size() - std::min(All.size(), MaxPageScans);
  for (const std::string &Name : All) {
    if (Excess != 0 && Name != First && Name != PeakScan && Name != ExitScan)
      --Excess;
    else
      Names.push_back(Name);
  }
  std::optional<std::string> Note;
  if (Names.size() < All.size())
    Note = "the page has " + formatCount(Names.size()) + " of " +
           formatCount(All.size()) +
           " scans; `memprof owners --scan NAME` shows any of them";

  Json.attribute("firstScan", llvm::find(Names, First) - Names.begin());
  Json.list("scans", Names, [&](const std::string &Name) {
    Json.object(
        [&] { PageScanWriter(P, Rows, Json, Name).write(Names.size(), Note); });
  });
}

} // namespace mprof
