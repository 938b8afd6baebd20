//===- TypedReport.cpp - The report that the runtime prints ---------------===//

#include "api/TypedReport.h"

#include "api/EventCounters.h"
#include "counting/Buckets.h"
#include "profile/ProfilePath.h"
#include "recorder/Process.h"
#include "support/Lock.h"
#include "support/SystemCall.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"
#include "tables/FlatMap.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <algorithm>

namespace mprof::rt {
namespace {

using typed_report::Row;

/// `Arena` is null for the heap.
void printSection(Text &Out, const rt::Arena *Arena) {
  FlatMap<const Type *, Row> ByType;
  bool Estimated = !Arena && profileHeader().SampleBytes > 1;
  for (const Bucket *B = allBuckets(); B; B = B->Next) {
    if (B->Key.Arena != Arena)
      continue;
    Estimated |= B->Key.SampleBytes > 1;
    const Type *Shown = B->Key.Type;
    while (Shown && Shown->Namesake)
      Shown = Shown->Namesake;
    if (!addRow(ByType.insert(Shown), *B))
      break;
  }

  const size_t Bytes = ByType.size() * sizeof(Row);
  Row *const Rows = static_cast<Row *>(mapPages(Bytes));
  Row *End = Rows;
  if (Rows)
    ByType.forEach([&End](const Type *T, Row Sum) {
      if (T) {
        Sum.Type = T->Name->Text;
        Sum.TypeSize = T->Size;
      }
      *End++ = Sum;
    });
  std::sort(Rows, End, typed_report::comesBefore);
  typed_report::printSection(Out,
                             Arena ? Arena->Kind->Text : typed_report::HeapKind,
                             Arena ? Arena->Name->Text : typed_report::HeapName,
                             std::span(Rows, End), Estimated);
  unmapPages(Rows, Bytes);
  ByType.clear();
}

void printReport(Text &Out) {
  const RuntimeLock Locked;
  printSection(Out, nullptr);
  for (const rt::Arena *Arena = firstArena(); Arena; Arena = Arena->Next)
    printSection(Out, Arena);
  printEventCounters(Out);
}

/// Writes with no lock held: the reader of a pipe may be a thread that
/// allocates.
int writeTypedReport(int Descriptor) {
  for (size_t Capacity = size_t{64} << 10;;) {
    char *Buffer = static_cast<char *>(mapPages(Capacity));
    if (!Buffer)
      return ENOMEM;
    Text Out(Buffer, Capacity);
    printReport(Out);
    const int Error =
        Out.overflowed() ? 0 : writeAll(Descriptor, Buffer, Out.wholeLength());
    unmapPages(Buffer, Capacity);
    if (!Out.overflowed())
      return Error;
    Capacity = 2 * Out.wholeLength();
  }
}

} // namespace

void writeTypedReportTo(const char *Destination) {
  if (strcmp(Destination, "stderr") == 0) {
    if (hasOriginalStderr())
      writeTypedReport(STDERR_FILENO);
    else if (isConfined())
      warn("the program's seccomp filter kept the report from stderr");
    return;
  }
  static ProfilePath Path;
  // Such as /dev/stdout, which all the processes of a run may share.
  const bool IsStream = checkReplaceable(Destination) == ENODEV;
  const File Report = IsStream ? File(Destination, O_WRONLY | O_APPEND)
                               : createOutput(Destination, Path);
  if (const int Error =
          Report ? writeTypedReport(Report.descriptor()) : Report.error())
    warnAloud("cannot write the report ",
              startOfPath(IsStream ? Destination : Path.Text), ": ",
              describeError(Error));
}

} // namespace mprof::rt

using namespace mprof::rt;

int memprof_write_report(int Descriptor) {
  if (Descriptor < 0)
    return EBADF;
  const BusyScope Running;
  if (!startProcess())
    return ENOMEM;
  return writeTypedReport(Descriptor);
}
