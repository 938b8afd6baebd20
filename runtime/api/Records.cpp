//===- Records.cpp - The profile's records, read in process ---------------===//

#include "api/ApiFrames.h"
#include "counting/Buckets.h"
#include "recorder/Process.h"
#include "support/Lock.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"
#include "tables/FlatMap.h"

using namespace mprof;
using namespace mprof::rt;

namespace {

memprof_record recordOf(const BucketKey &Key, const typed_report::Row &Sum) {
  const typed_report::Figures Live = Sum.remaining();
  const RuntimeLock Locked;
  return {Key.Arena ? Key.Arena->Name->Text.data()
                    : typed_report::HeapName.data(),
          Key.Type ? Key.Type->Name->Text.data() : nullptr,
          Key.Type ? Key.Type->Size : 0,
          framesOf(Key.Stack),
          Key.Labels ? &Key.Labels->ForApi : nullptr,
          Key.SampleBytes,
          Sum.Allocated.Calls,
          Sum.Allocated.Objects,
          Sum.Allocated.Bytes,
          Sum.Freed.Calls,
          Sum.Freed.Objects,
          Sum.Freed.Bytes,
          Live.Calls,
          Live.Objects,
          Live.Bytes};
}

} // namespace

size_t memprof_read_records(memprof_record *Out, size_t Capacity,
                            int IncludeFreed) {
  const BusyScope Running;
  if (!startProcess())
    return 0;
  FlatMap<BucketKey, typed_report::Row> Sums;
  for (const Bucket *B = allBuckets(); B; B = B->Next)
    if (!addRow(Sums.insert(B->Key), *B))
      break;

  auto ForEachWanted = [&](auto Visit) {
    Sums.forEach([&](const BucketKey &Key, const typed_report::Row &Sum) {
      if (IncludeFreed || Sum.remaining().Calls > 0)
        Visit(Key, Sum);
    });
  };
  size_t Count = 0;
  ForEachWanted([&Count](auto &...) { ++Count; });
  if (Out && Count <= Capacity)
    ForEachWanted([&Out](auto &...Parts) { *Out++ = recordOf(Parts...); });
  Sums.clear();
  return Count;
}
