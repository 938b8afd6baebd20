//===- EventCounters.cpp - Events that the program counts -----------------===//

#include "api/EventCounters.h"

#include "api/ApiCall.h"
#include "profile/ProfileFile.h"
#include "profile/Publish.h"
#include "support/Warnings.h"

namespace mprof::rt {
namespace {

struct EventCounter {
  const rt::Name *Name;
  Published InFile = {};
  EventCounter *Next = nullptr;

  uint64_t hash() const { return hashOf(Name); }
  bool operator==(const EventCounter &Other) const {
    return Name == Other.Name;
  }
};

InternTable<EventCounter> Counters;
PublishedList<EventCounter> InOrder;

format::Counter *recordOf(const char *Text) {
  const Name *Key = internName(Text);
  EventCounter *Counter = Key ? Counters.intern({Key}) : nullptr;
  if (!Counter)
    return nullptr;
  if (Counter->InFile.Generation != profileGeneration()) {
    Counter->InFile = {profileGeneration(),
                       appendRecord(format::Counter{
                           {format::Kind::Counter, 0}, publish(Key), 0, 0})};
    if (Counter->InFile.Ref)
      InOrder.append(*Counter);
  }
  return recordAt<format::Counter>(Counter->InFile.Ref);
}

} // namespace

void printEventCounters(Text &Out) {
  if (InOrder.first())
    typed_report::printCountersHeading(Out);
  for (const EventCounter *C = InOrder.first(); C; C = C->Next)
    typed_report::printCounter(Out, C->Name->Text,
                               recordAt<format::Counter>(C->InFile.Ref)->Count);
}

} // namespace mprof::rt

using namespace mprof::rt;

void memprof_count(const char *Name, uint64_t Events) {
  const ProfileCall Call;
  if (!Call)
    return;
  if (!Name)
    warn("memprof_count was given a null name");
  else if (auto *Counter = recordOf(Name))
    Counter->Count += Events;
}
