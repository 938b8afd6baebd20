//===- typed_report.h - The lines of the typed report -----------*- C++ -*-===//
//
// The runtime and the tool both print this report, in the layout of Zig's
// -fmem-report. `Out` is anything with `Out << std::string_view`. Nothing here
// allocates or depends on the locale. Not for users.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TYPED_REPORT_H
#define MEMPROF_TYPED_REPORT_H

#include <stdint.h>

#include <string_view>

namespace mprof::typed_report {

inline constexpr std::string_view HeapKind = "malloc";
inline constexpr std::string_view HeapName = "heap";
inline constexpr std::string_view UnknownType = "<unknown>";

struct Figures {
  uint64_t Calls = 0, Objects = 0, Bytes = 0;

  Figures &operator+=(const Figures &Other) {
    Calls += Other.Calls;
    Objects += Other.Objects;
    Bytes += Other.Bytes;
    return *this;
  }
};

struct Row {
  std::string_view Type = UnknownType;
  uint64_t TypeSize = 0;
  Figures Allocated, Freed;

  Figures remaining() const {
    auto Less = [](uint64_t A, uint64_t B) { return A > B ? A - B : 0; };
    return {Less(Allocated.Calls, Freed.Calls),
            Less(Allocated.Objects, Freed.Objects),
            Less(Allocated.Bytes, Freed.Bytes)};
  }
};

/// Most remaining bytes first, then most allocated.
inline bool comesBefore(const Row &A, const Row &B) {
  if (A.remaining().Bytes != B.remaining().Bytes)
    return A.remaining().Bytes > B.remaining().Bytes;
  if (A.Allocated.Bytes != B.Allocated.Bytes)
    return A.Allocated.Bytes > B.Allocated.Bytes;
  return A.Type != B.Type ? A.Type < B.Type : A.TypeSize < B.TypeSize;
}

template <class Stream>
void printNumber(Stream &Out, uint64_t Number, int MinDigits = 1) {
  char Digits[20];
  char *const End = Digits + sizeof Digits;
  char *First = End;
  for (; Number || End - First < MinDigits; Number /= 10)
    *--First = static_cast<char>('0' + Number % 10);
  Out << std::string_view(First, End - First);
}

/// Three decimals, with exact halves rounded to even.
template <class Stream> void printAmount(Stream &Out, uint64_t Bytes) {
  constexpr std::string_view Units[] = {" bytes", " KiB", " MiB", " GiB"};
  int Power = 3;
  while (Power > 0 && Bytes <= uint64_t{1} << (10 * Power))
    --Power;
  const uint64_t Unit = uint64_t{1} << (10 * Power);
  const uint64_t Scaled = Bytes % Unit * 1000;
  uint64_t Thousandths = Bytes / Unit * 1000 + Scaled / Unit;
  if (Scaled % Unit * 2 + Thousandths % 2 > Unit)
    ++Thousandths;
  printNumber(Out, Thousandths / 1000);
  Out << ".";
  printNumber(Out, Thousandths % 1000, 3);
  Out << Units[Power];
}

template <class Stream>
void printFigures(Stream &Out, std::string_view Name, const Figures &F) {
  Out << ", " << Name << "{ ";
  printNumber(Out, F.Calls);
  Out << " calls, ";
  printNumber(Out, F.Objects);
  Out << " objects, total ";
  printAmount(Out, F.Bytes);
  Out << " }";
}

/// `Rows` are one allocator's, sorted by `comesBefore`.
template <class Stream, class RowRange>
void printSection(Stream &Out, std::string_view Kind, std::string_view Name,
                  const RowRange &Rows, bool Estimated) {
  Out << "\n--- MEMORY PROFILE REPORT [" << Kind << "]: " << Name << " ---\n";
  Row Total;
  for (const Row &R : Rows) {
    Out << "  " << R.Type << ": ";
    printNumber(Out, R.TypeSize);
    Out << " bytes each";
    printFigures(Out, "alloc", R.Allocated);
    printFigures(Out, "dealloc", R.Freed);
    printFigures(Out, "remain", R.remaining());
    Out << "\n";
    Total.Allocated += R.Allocated;
    Total.Freed += R.Freed;
  }
  Out << "\n  Total bytes allocated: ";
  printAmount(Out, Total.Allocated.Bytes);
  Out << ", deallocated: ";
  printAmount(Out, Total.Freed.Bytes);
  Out << ", remaining: ";
  printAmount(Out, Total.remaining().Bytes);
  Out << "\n  Total calls alloc: ";
  printNumber(Out, Total.Allocated.Calls);
  Out << ", dealloc: ";
  printNumber(Out, Total.Freed.Calls);
  Out << ", remain: ";
  printNumber(Out, Total.remaining().Calls);
  Out << "\n";
  if (Estimated)
    Out << "  These figures are estimates from samples.\n";
}

/// The last section, when the program counted any events.
template <class Stream> void printCountersHeading(Stream &Out) {
  Out << "\n--- MEMORY PROFILE REPORT [counters]: events ---\n";
}

template <class Stream>
void printCounter(Stream &Out, std::string_view Name, uint64_t Count) {
  Out << "  " << Name << ": ";
  printNumber(Out, Count);
  Out << "\n";
}

} // namespace mprof::typed_report

#endif // MEMPROF_TYPED_REPORT_H
