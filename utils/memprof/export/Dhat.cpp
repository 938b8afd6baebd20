//===- Dhat.cpp - DHAT's JSON, version 2 ----------------------------------===//
//
// The viewer branches from the innermost frame outwards, so the type goes in as
// a frame inside all others, and the tree starts with the types.
//
// No two program points may have the same frames, and maxima cannot be summed.
// So where one stack and type has several records, a frame outside all others
// tells them apart by size and labels, and the viewer sums the rest.
//
//===----------------------------------------------------------------------===//

#include "export/Formats.h"
#include "export/FrameText.h"
#include "export/Notes.h"
#include "text/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace mprof {
namespace {

/// Sites whose blocks live no longer than this on average are short-lived.
constexpr uint64_t ShortLifeMicros = 10;

auto siteOf(const Record *R) { return std::tie(R->Stack, R->Type); }
auto pointOf(const Record *R) {
  return std::tie(R->Stack, R->Type, R->Labels, R->SizeClass);
}

/// Gives each frame its index in `ftbl`.
class FrameTable {
public:
  explicit FrameTable(const Profile &P)
      : P(P), OfLocation(P.Locations.size()), OfType(P.Types.size()) {}

  size_t location(LocationId Id) {
    if (OfLocation[Id] == 0)
      OfLocation[Id] = add(frameText(P, Id));
    return OfLocation[Id];
  }

  size_t type(TypeId Id) {
    if (OfType[Id] == 0)
      OfType[Id] = add(typeFrameText(P.Types[Id]));
    return OfType[Id];
  }

  size_t sizeAndLabels(const Record &R) {
    size_t &Index = OfVariant[{R.SizeClass, R.Labels}];
    if (Index == 0)
      Index = add(describeVariant(R));
    return Index;
  }

  const std::vector<std::string> &texts() const { return Texts; }

private:
  size_t add(std::string Text) {
    Texts.push_back(std::move(Text));
    return Texts.size() - 1;
  }

  std::string describeVariant(const Record &R) const {
    const uint64_t Most = format::largestSizeIn(R.SizeClass);
    const uint64_t Least = smallestSizeIn(R.SizeClass);
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Out << "[blocks of ";
    if (Least != Most)
      Out << Least << " to ";
    Out << Most << " bytes";
    for (const Label &L : P.LabelSets[R.Labels])
      Out << ", " << printable(L.Key) << '=' << printable(L.Value);
    Out << ']';
    return Text;
  }

  const Profile &P;
  std::vector<std::string> Texts = {"[root]"};
  std::vector<size_t> OfLocation, OfType;
  llvm::DenseMap<std::pair<uint32_t, LabelSetId>, size_t> OfVariant;
};

void writeFigures(const Counts &C, llvm::raw_ostream &Out) {
  const auto Pair = [&](char Prefix, const Amount &A) {
    Out << '"' << Prefix << "b\":" << A.Bytes << ",\"" << Prefix
        << "bk\":" << A.Calls << ',';
  };
  Pair('t', C.Allocated);
  Out << "\"tl\":" << C.LifetimeMicros << ',';
  Pair('m', C.Maximum);
  Pair('g', C.AtPeak);
  Pair('e', C.live());
}

/// `Records` are sorted by `pointOf`.
void writePoints(const Profile &P, std::span<const Record *const> Records,
                 FrameTable &Frames, llvm::raw_ostream &Out) {
  for (size_t First = 0, Next = 0; First < Records.size(); First = Next) {
    const Record *R = Records[First];
    Counts Sum;
    for (; Next < Records.size() && pointOf(Records[Next]) == pointOf(R);
         ++Next)
      Sum += Records[Next]->Figures;
    const bool SharesSite =
        (First > 0 && siteOf(Records[First - 1]) == siteOf(R)) ||
        (Next < Records.size() && siteOf(Records[Next]) == siteOf(R));

    Out << (First == 0 ? "\n{" : ",\n{");
    writeFigures(Sum, Out);
    Out << "\"fs\":[" << Frames.type(R->Type);
    for (const LocationId Id : exportedFrames(P, R->Stack))
      Out << ',' << Frames.location(Id);
    if (SharesSite)
      Out << ',' << Frames.sizeAndLabels(*R);
    Out << "]}";
  }
}

void writeStrings(const std::vector<std::string> &Strings,
                  llvm::raw_ostream &Out) {
  llvm::interleave(
      Strings, Out,
      [&](const std::string &Text) { Out << '\n'
                                         << quoteJson(Text); }, ",");
}

} // namespace

void exportDhat(const Profile &P, const ExportOptions &Options,
                llvm::raw_ostream &Out) {
  std::vector<const Record *> Records;
  for (const Record &R : P.Records)
    if (R.Allocator == Options.Allocator)
      Records.push_back(&R);
  llvm::sort(Records, [](const Record *A, const Record *B) {
    return pointOf(A) < pointOf(B);
  });

  // The mode is the one free text that the viewer shows.
  const std::string Mode =
      printable(P.Allocators[Options.Allocator].Name) +
      (P.isEstimated() ? " (estimates from sampling)" : "");
  // The viewer divides by the length of the run.
  const uint64_t End = std::max<uint64_t>(P.Run.DurationMicros, 1);

  Out << R"({"dhatFileVersion":2,"mode":)" << quoteJson(Mode)
      << R"(,"verb":"Allocated","bklt":true,"bkacc":false,)" << '\n'
      << R"("tu":"\u00b5s","Mtu":"s","tuth":)" << ShortLifeMicros << R"(,"tg":)"
      << P.Allocators[Options.Allocator].PeakMicros << R"(,"te":)" << End
      << ",\n"
      << R"("cmd":)" << quoteJson(printable(P.Run.Command)) << R"(,"pid":)"
      << P.Run.Pid << ",\n\"notes\":[";
  writeStrings(exportNotes(P, Options.Allocator), Out);
  Out << "],\n\"pps\":[";
  FrameTable Frames(P);
  writePoints(P, Records, Frames, Out);
  Out << "],\n\"ftbl\":[";
  writeStrings(Frames.texts(), Out);
  Out << "]}\n";
}

} // namespace mprof
