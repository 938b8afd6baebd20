//===- Typed.cpp - The typed report, as the runtime prints it -------------===//

#include "export/Formats.h"
#include "memprof/typed_report.h"
#include "text/Text.h"

#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <map>

namespace mprof {
namespace {

struct Section {
  std::map<TypeId, Counts> ByType;
  bool IsEstimated = false;
};

typed_report::Figures toFigures(const Amount &A) {
  return {A.Calls, A.Objects, A.Bytes};
}

void printSection(const Profile &P, const Allocator &Owner,
                  const Section &Blocks, llvm::raw_ostream &Out) {
  std::map<const char *, std::string> Names;
  std::vector<typed_report::Row> Rows;
  for (const auto &[Id, Sum] : Blocks.ByType) {
    const Type &T = P.Types[Id];
    std::string &Name = Names[T.Name.data()];
    if (Name.empty())
      Name = printable(Id == UnknownType ? typed_report::UnknownType : T.Name);
    Rows.push_back(
        {Name, T.Size, toFigures(Sum.Allocated), toFigures(Sum.Freed)});
  }
  std::ranges::sort(Rows, typed_report::comesBefore);
  typed_report::printSection(Out, printable(Owner.Kind), printable(Owner.Name),
                             Rows, Blocks.IsEstimated);
}

} // namespace

void exportTyped(const Profile &P, const ExportOptions & /*Options*/,
                 llvm::raw_ostream &Out) {
  std::vector<Section> Sections(P.Allocators.size());
  Sections[HeapAllocator].IsEstimated = P.Run.SampleBytes > 1;
  for (const Record &R : P.Records) {
    Sections[R.Allocator].ByType[R.Type] += R.Figures;
    Sections[R.Allocator].IsEstimated |= R.SampleBytes > 1;
  }
  for (AllocatorId Id = 0; Id < Sections.size(); ++Id)
    printSection(P, P.Allocators[Id], Sections[Id], Out);

  if (!P.Counters.empty())
    typed_report::printCountersHeading(Out);
  for (const Counter &C : P.Counters)
    typed_report::printCounter(Out, printable(C.Name), C.Count);
}

} // namespace mprof
