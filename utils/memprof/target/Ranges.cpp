//===- Ranges.cpp - Parts of memory and of files --------------------------===//

#include "target/Ranges.h"

#include "llvm/Support/MathExtras.h"

#include <cerrno>
#include <unistd.h>

namespace mprof {

void appendRange(std::vector<AddressRange> &Sorted, AddressRange Next) {
  if (Next.Start >= Next.End)
    return;
  if (!Sorted.empty() && Next.Start <= Sorted.back().End)
    Sorted.back().End = std::max(Sorted.back().End, Next.End);
  else
    Sorted.push_back(Next);
}

std::vector<AddressRange> wholePages(std::span<const AddressRange> Sorted,
                                     uint64_t PageBytes) {
  std::vector<AddressRange> Pages;
  for (const AddressRange &Range : Sorted)
    if (Range.Start < Range.End)
      appendRange(Pages,
                  {Range.Start & -PageBytes,
                   llvm::SaturatingAdd(Range.End, PageBytes - 1) & -PageBytes});
  return Pages;
}

size_t readFileAt(int Descriptor, uint64_t Offset, std::span<char> Into) {
  size_t Done = 0;
  while (Done < Into.size()) {
    const ssize_t Got = pread(Descriptor, &Into[Done], Into.size() - Done,
                              static_cast<off_t>(Offset + Done));
    if (Got > 0)
      Done += Got;
    else if (Got == 0 || errno != EINTR)
      break;
  }
  return Done;
}

} // namespace mprof
