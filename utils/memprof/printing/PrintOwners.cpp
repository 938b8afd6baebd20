//===- PrintOwners.cpp - Branches of owners as a tree or JSON -------------===//

#include "printing/PrintOwners.h"

#include "export/JsonParts.h"
#include "text/Names.h"
#include "text/Text.h"
#include "text/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace mprof {
namespace {

struct TreeArt {
  std::string_view Fork, LastFork, Trunk;
};
constexpr TreeArt UnicodeArt = {"├─", "└─", "│ "},
                  AsciiArt = {"|-", "`-", "| "};
constexpr std::string_view NoTrunk = "  ", ColumnGap = "  ";

/// Room for `unordered_map node`.
constexpr size_t MainTypeWidth = 18;
/// Optional figures give way until the names and types have this much room.
constexpr size_t LeastTreeWidth = 34;

bool isMostlyShared(const Branch &B) {
  return B.RestCount == 0 && B.Own.SharedBytes > B.Own.Bytes / 2;
}

std::string formatEach(uint64_t Bytes, uint64_t Objects) {
  return Bytes != 0 && Bytes < Objects
             ? "<1 B"
             : formatBytes(llvm::divideNearest(Bytes, Objects));
}

class TreePrinter {
public:
  TreePrinter(Terminal &Term, const Printer &Print,
              const DisplayOptions &Options, const BranchTable &Shown)
      : Term(Term), Print(Print), Options(Options), Shown(Shown),
        Art(isUnicodeLocale() ? UnicodeArt : AsciiArt) {}

  void print() {
    addFigures();
    for (const Branch &B : Shown.Branches)
      TypeWidth = std::max(TypeWidth, shortTypeWidth(B));
    Lines.push_back({nullptr, 0, "", Shown.Subject});
    for (size_t At = 0; At < Shown.Branches.size(); ++At)
      addLines(At);

    // A few long names push their own types aside, and not everyone's.
    for (const TreeLine &L : Lines)
      if (L.width() + ColumnGap.size() + TypeWidth <= Room)
        NameWidth = std::max(NameWidth, L.width());
    for (const TreeLine &L : Lines)
      printLine(L);
    if (std::ranges::any_of(Shown.Branches, isMostlyShared))
      Term.paragraph("  * ",
                     "Shared with other holders, and counted for this one.",
                     Style::Dim, Style::Dim);
  }

private:
  struct Figures {
    std::vector<std::string> Cells; ///< The title, then one for each branch.
    size_t Width = 0;
  };

  struct TreeLine {
    const Branch *Of;          ///< Null for the titles.
    std::optional<size_t> Row; ///< None where a branch's steps go on.
    std::string Art, Name;
    bool HasTypes = true;

    size_t width() const { return displayWidth(Art) + displayWidth(Name); }
  };

  template <class Formatter>
  void addColumn(const char *Title, Formatter Format) {
    Figures Added = {{Title}};
    for (const Branch &B : Shown.Branches)
      Added.Cells.push_back(Format(B.Total));
    for (const std::string &Cell : Added.Cells)
      Added.Width = std::max(Added.Width, Cell.size());
    const size_t Needed = Added.Width + ColumnGap.size();
    if (!Columns.empty() && Needed + LeastTreeWidth > Room)
      return;
    Room -= Needed;
    Columns.push_back(std::move(Added));
  }

  void addFigures() {
    using Sum = const HeldAmount &;
    if (Shown.Objects != 0)
      addColumn("EACH",
                [&](Sum A) { return formatEach(A.Bytes, Shown.Objects); });
    addColumn("HELD", [](Sum A) { return formatBytes(A.Bytes); });
    addColumn("SHARE",
              [&](Sum A) { return formatShare(A.Bytes, Shown.WholeBytes); });
    const bool HasUnused =
        std::ranges::any_of(Shown.Branches, [](const Branch &B) {
          return B.Total.UnusedBytes != 0;
        });
    if (Shown.Objects == 0 || !HasUnused || Room > 2 * LeastTreeWidth)
      addColumn("BLOCKS", [](Sum A) { return formatCount(A.Calls); });
    if (HasUnused)
      addColumn("UNUSED", [](Sum A) {
        return A.UnusedBytes == 0 ? "-" : formatBytes(A.UnusedBytes);
      });
  }

  enum class Detail : uint8_t { Whole, NoScopes, NoArguments };

  /// Those with a tenth of the branch's own bytes, and three at most.
  std::vector<std::string> mainTypes(const Branch &B, Detail Kept) const {
    std::vector<std::string> Names;
    for (const HeldType &Each : firstOf(B.Types, 3)) {
      if (!Names.empty() && Each.Sum.Bytes < B.Own.Bytes / 10)
        break;
      std::string Name = printable(Print.typeName(Each.Type));
      if (Kept == Detail::NoArguments && !Options.FullNames)
        Name = withoutArguments(Name);
      if (Kept != Detail::Whole && !Options.FullNames)
        Name = withoutScopes(Name, 0);
      if (!llvm::is_contained(Names, Name))
        Names.push_back(std::move(Name));
    }
    return Names;
  }

  size_t shortTypeWidth(const Branch &B) const {
    const std::vector<std::string> Names = mainTypes(B, Detail::NoArguments);
    return Names.empty() ? 0 : std::min(displayWidth(Names[0]), MainTypeWidth);
  }

  /// What the first type's arguments name says more than the other types do.
  std::string fitTypes(const Branch &B, size_t Width) const {
    std::string Text = llvm::join(mainTypes(B, Detail::Whole), ", ");
    const auto TryWith = [&](Detail Kept) {
      for (std::vector<std::string> Names = mainTypes(B, Kept);
           displayWidth(Text) > Width && !Names.empty(); Names.pop_back())
        Text = llvm::join(Names, ", ");
    };
    TryWith(Detail::NoScopes);
    if (displayWidth(Text) > Width)
      Text = shortenAroundOwnType(mainTypes(B, Detail::Whole).front(), Width);
    TryWith(Detail::NoArguments);
    constexpr size_t LeastLegible = 10;
    return Width >= std::min(displayWidth(Text), LeastLegible)
               ? elide(Text, Width)
               : "";
  }

  /// Drops what says least until it fits `Wanted`, and cuts it at `Most`.
  std::string fitStep(std::string_view Step, size_t Wanted, size_t Most) const {
    std::string Name = printable(stepName(Step, Options));
    if (!Options.FullNames && displayWidth(Name) > Wanted)
      Name = withoutArguments(Name);
    if (!Options.FullNames && displayWidth(Name) > Wanted)
      Name = withoutScopes(Name, 1);
    return elide(Name, Most);
  }

  /// What leads up to a name. Past half the room, it goes no further right.
  std::string artBefore(const Branch &B, bool GoesOn) const {
    std::string Text;
    const size_t MaxLevels = Room / 2 / NoTrunk.size();
    for (size_t Level = B.Level - std::min(B.Level, MaxLevels) + 1;
         Level <= B.Level; ++Level)
      if (Level == B.Level && !GoesOn)
        Text += B.IsLast ? Art.LastFork : Art.Fork;
      else
        Text += IsLastAt[Level] ? NoTrunk : Art.Trunk;
    return B.Level > MaxLevels ? std::to_string(B.Level) + Text : Text;
  }

  void addLines(size_t At) {
    const Branch &B = Shown.Branches[At];
    IsLastAt.resize(B.Level);
    IsLastAt.push_back(B.IsLast);
    Lines.push_back({&B, At + 1, artBefore(B, /*GoesOn=*/false), ""});
    if (B.RestCount != 0) {
      Lines.back().Name = "... " + formatCount(B.RestCount) + " more";
      return;
    }

    constexpr std::string_view Arrow = " > ";
    const size_t Most = Room - Lines.back().width() - Arrow.size();
    const size_t ForType = shortTypeWidth(B) + ColumnGap.size();
    const size_t Wanted = Most + Arrow.size() - std::min(Most, ForType);
    for (const std::string_view Step : B.Steps) {
      const std::string Name = fitStep(Step, Wanted, Most);
      std::string &SoFar = Lines.back().Name;
      if (SoFar.empty()) {
        SoFar = Name;
      } else if (displayWidth(SoFar + Name) + Arrow.size() <= Wanted) {
        SoFar.append(Arrow).append(Name);
      } else {
        Lines.back().HasTypes = false;
        Lines.push_back(
            {&B, std::nullopt, artBefore(B, /*GoesOn=*/true), "> " + Name});
      }
    }
    if (isMostlyShared(B))
      Lines.back().Name += '*';
  }

  void printLine(const TreeLine &L) const {
    const bool IsDim = !L.Of || L.Of->RestCount != 0;
    const auto Look = [&](Style Own) { return IsDim ? Style::Dim : Own; };
    const bool IsLost = !IsDim && L.Row && L.Of->Steps.front() == LostRoot;

    std::vector<TextPiece> Pieces;
    for (const Figures &C : Columns) {
      const std::string Cell = L.Row ? C.Cells[*L.Row] : "";
      Pieces.push_back({ColumnGap.size() + C.Width - Cell.size(), Cell,
                        Look(Pieces.empty() ? Style::Bold : Style::Plain)});
    }
    Pieces.push_back({ColumnGap.size(), L.Art, Style::Dim});
    Pieces.push_back({0, L.Name, Look(IsLost ? Style::Bad : Style::Plain)});

    const size_t Start = std::max(NameWidth, L.width()) + ColumnGap.size();
    if (L.HasTypes && Start < Room)
      Pieces.push_back(
          {Start - L.width(),
           L.Of ? fitTypes(*L.Of, Room - Start) : elide("TYPES", Room - Start),
           Look(Style::Name)});
    Term.pieces(Pieces);
  }

  Terminal &Term;
  const Printer &Print;
  const DisplayOptions &Options;
  const BranchTable &Shown;
  const TreeArt Art;

  std::vector<Figures> Columns;
  std::vector<TreeLine> Lines;
  std::vector<bool> IsLastAt; ///< For each level of the latest branch's path.
  size_t Room = Term.width() - ColumnGap.size(); ///< For names and types.
  size_t NameWidth = 0, TypeWidth = 0;
};

void writeBranchFigures(JsonWriter &Json, const Profile &P, const Branch &B) {
  writeHeldAmount(Json, B.Total);
  Json.array("types", [&] {
    for (const HeldType &Each : B.Types)
      Json.element([&] {
        writeTypeName(Json, P.Types[Each.Type]);
        writeHeldAmount(Json, Each.Sum);
      });
  });
}

} // namespace

std::string stepName(std::string_view Step, const DisplayOptions &Options) {
  return Options.FullNames ? std::string(Step) : readableName(Step);
}

void printBranches(Terminal &Term, const Printer &Print,
                   const DisplayOptions &Options, const BranchTable &Shown) {
  if (Shown.Branches.empty())
    Term.line("none", Style::Dim, 2);
  else
    TreePrinter(Term, Print, Options, Shown).print();
}

void printScanWarnings(Terminal &Term, const HoldingSelection &Chosen,
                       const std::string &Prefix) {
  for (const std::string &Warning : Chosen.warnings())
    Term.paragraph("warning: ", Prefix + Warning, Style::Bad);
}

void printScanCaveats(Terminal &Term, const HoldingSelection &Chosen,
                      bool OfAccountToo) {
  for (const std::string &Warning : Chosen.warnings(OfAccountToo))
    Term.paragraph("warning: ", Warning, Style::Bad);
  for (const std::string &Note : Chosen.notes())
    Term.paragraph("note: ", Note, Style::Bold);
}

void writeHeldAmount(JsonWriter &Json, const HeldAmount &Sum) {
  Json.number("calls", Sum.Calls);
  Json.number("bytes", Sum.Bytes);
  Json.number("unused_bytes", Sum.UnusedBytes);
  Json.number("shared_bytes", Sum.SharedBytes);
}

void writeChosenScans(JsonWriter &Json, std::string_view Key,
                      const HoldingSelection &Chosen) {
  Json.object(Key, [&] {
    Json.array("processes", [&] {
      for (const Scan *Each : Chosen.scans())
        Json.element([&] {
          Json.number("pid", Each->Pid);
          Json.text("name", Each->Name);
          Json.number("time_us", Each->Micros);
        });
    });
    writeTexts(Json, "warnings", Chosen.warnings(/*OfAccountToo=*/true));
    writeTexts(Json, "notes", Chosen.notes());
    writeHeldAmount(Json, Chosen.total());
    if (Chosen.hasVerdict())
      Json.number("lost_bytes", Chosen.lost().Bytes);
    else
      Json.null("lost_bytes");
  });
}

void writeBranches(JsonWriter &Json, std::string_view Key, const Profile &P,
                   const std::vector<Branch> &Branches) {
  std::vector<std::string_view> Path;
  std::vector<size_t> StepsAbove = {0};
  Json.array(Key, [&] {
    for (const Branch &B : Branches) {
      StepsAbove.resize(B.Level + 1);
      Path.resize(StepsAbove.back());
      llvm::append_range(Path, B.Steps);
      StepsAbove.push_back(Path.size());
      Json.element([&] {
        writeTexts(Json, "path", Path);
        Json.number("level", B.Level);
        Json.number("summed_owners", B.RestCount);
        Json.number("own_bytes", B.Own.Bytes);
        writeBranchFigures(Json, P, B);
      });
    }
  });
}

void writeMembers(JsonWriter &Json, const Profile &P,
                  const std::vector<Branch> &Members) {
  Json.array("members", [&] {
    for (const Branch &B : Members)
      if (B.RestCount == 0)
        Json.element([&] {
          Json.text("member", B.Steps.back());
          writeBranchFigures(Json, P, B);
        });
  });
}

} // namespace mprof
