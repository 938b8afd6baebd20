//===- Labels.cpp - Regions and key-value labels --------------------------===//

#include "profile/Labels.h"

#include "support/Lock.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"
#include "tables/IndexTable.h"

namespace mprof::rt {
namespace {

/// Bounds what a region that is begun in a loop and never ended can cost.
constexpr uint32_t MaxRegionDepth = 64;

struct Region {
  const Region *Outer;
  const rt::Name *Name;
  const rt::Name *Path = nullptr; ///< outer/inner
  uint32_t Depth = 0;

  uint64_t hash() const { return hashOf(Outer, Name); }
  bool operator==(const Region &Other) const {
    return Outer == Other.Outer && Name == Other.Name;
  }
};

struct LabelSet {
  const rt::Region *Region = nullptr;
  const Label *Own = nullptr; ///< Those of memprof_label_set.
  const Label *All = nullptr;
  uint32_t Id = 0;

  uint64_t hash() const { return hashOf(Region, Own); }
  bool operator==(const LabelSet &Other) const {
    return Region == Other.Region && Own == Other.Own;
  }
};

InternTable<Label> Labels;
InternTable<Region> Regions;
InternTable<LabelSet> Sets;
IndexTable<const LabelSet> SetsById;

/// Regions that were begun beyond MaxRegionDepth, and have no label.
[[gnu::tls_model("initial-exec")]] __thread uint32_t UnlabelledRegions;

const LabelSet &currentSet() {
  static constexpr LabelSet Empty;
  const LabelSet *Current = SetsById.find(Local.Mode & LabelBits);
  return Current ? *Current : Empty;
}

void useSetId(uint32_t Id) { Local.Mode = (Local.Mode & ~LabelBits) | Id; }

const Label *prepend(const Name *Key, const Name *Value, const Label *Next) {
  const Label *First = nullptr;
  if (Key && Value)
    First = Labels.intern({Next,
                           Key,
                           Value,
                           {Key->Text.data(), Value->Text.data(),
                            Next ? &Next->ForApi : nullptr}});
  return First ? First : Next;
}

/// A null `Value` removes the key.
const Label *withLabel(const Label *List, const Name *Key, const Name *Value) {
  if (!Key || !List || List->Key->Text > Key->Text)
    return prepend(Key, Value, List);
  if (List->Key == Key)
    return prepend(Key, Value, List->Next);
  return prepend(List->Key, List->Value, withLabel(List->Next, Key, Value));
}

void useSet(const Region *In, const Label *Own) {
  LabelSet *Set = Sets.intern({In, Own});
  if (Set && !Set->Id) {
    Set->All = In ? withLabel(Own, internName("region"), In->Path) : Own;
    Set->Id = SetsById.add(Set);
  }
  if (Set && Set->Id)
    useSetId(Set->Id);
  else
    warnOfNoMemory();
}

const Region *innerRegion(const Region *Outer, const Name *Name) {
  Region *Inner = Name ? Regions.intern({Outer, Name}) : nullptr;
  if (!Inner || Inner->Path)
    return Inner;
  Inner->Depth = Outer ? Outer->Depth + 1 : 1;
  if (!Outer) {
    Inner->Path = Name;
    return Inner;
  }
  const size_t Bytes = Outer->Path->Text.size() + Name->Text.size() + 2;
  if (auto *Buffer = static_cast<char *>(allocateForever(Bytes, 1))) {
    Text Path(Buffer, Bytes);
    Path << Outer->Path->Text << "/" << Name->Text;
    Inner->Path = internName(Path.view());
  }
  return Inner->Path ? Inner : nullptr;
}

} // namespace

const Label *currentLabels() { return currentSet().All; }

void beginRegion(const char *Name) {
  const LabelSet &Current = currentSet();
  const Region *Inner = nullptr;
  if (Current.Region && Current.Region->Depth == MaxRegionDepth)
    warn("regions nested deeper than ", MaxRegionDepth, " have no label");
  else
    Inner = innerRegion(Current.Region, internName(Name));
  if (Inner)
    useSet(Inner, Current.Own);
  else
    ++UnlabelledRegions;
}

bool endRegion() {
  const LabelSet &Current = currentSet();
  if (UnlabelledRegions > 0)
    --UnlabelledRegions;
  else if (Current.Region)
    useSet(Current.Region->Outer, Current.Own);
  else
    return false;
  return true;
}

void setLabel(const char *Key, const char *Value) {
  const LabelSet &Current = currentSet();
  useSet(Current.Region,
         withLabel(Current.Own, internName(Key), internName(Value)));
}

uint64_t saveLabels() { return Local.Mode & LabelBits; }

bool restoreLabels(uint64_t Saved) {
  if (Saved && !SetsById.find(Saved))
    return false;
  useSetId(Saved);
  return true;
}

} // namespace mprof::rt
