//===- ScanRecord.cpp - A scan as a record of the file --------------------===//

#include "file/ScanRecord.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LEB128.h"

#include <algorithm>
#include <map>

namespace mprof {
namespace {

static_assert(std::extent_v<decltype(format::Scan::Parts)> ==
              MemoryPartNames.size());

constexpr uint64_t SharedHolding = 4;

/// Takes numbers off the front of a record. After a bad one, all are zero.
class NumberReader {
public:
  explicit NumberReader(std::string_view Bytes)
      : At(reinterpret_cast<const uint8_t *>(Bytes.data())),
        End(At + Bytes.size()) {}

  uint64_t number(uint64_t Largest = UINT64_MAX) {
    if (IsBad)
      return 0;
    unsigned Length = 0;
    const char *Problem = nullptr;
    const uint8_t *Limit = At + std::min<ptrdiff_t>(End - At, LongestNumber);
    const uint64_t Value = llvm::decodeULEB128(At, &Length, Limit, &Problem);
    At += Length;
    IsBad = Problem || Value > Largest;
    return IsBad ? 0 : Value;
  }

  uint32_t word(uint64_t Largest = UINT32_MAX) { return number(Largest); }

  void list(llvm::function_ref<void()> TakeEntry) {
    for (uint64_t Left = number(End - At); Left != 0 && !IsBad; --Left)
      TakeEntry();
  }

  bool isBad() const { return IsBad; }

private:
  static constexpr ptrdiff_t LongestNumber = 10;

  const uint8_t *At, *End;
  bool IsBad = false;
};

/// The state that each place gives to its blocks.
std::vector<Reach> statesOfPlaces(const Scan &S) {
  std::vector<Reach> States(S.Places.size(), Reach::Reachable);
  for (PlaceId Id = 1; Id < S.Places.size(); ++Id) {
    const PlaceId Parent = S.Places[Id].Parent;
    if (States[Parent] != Reach::Reachable)
      States[Id] = Reach::Indirect;
    else if (S.Places[Parent].Parent == NoPlace &&
             S.Places[Parent].Step == LostRoot)
      States[Id] = Reach::Lost;
  }
  return States;
}

bool isConsistent(const Scan &S) {
  const std::vector<Reach> States = statesOfPlaces(S);
  const auto HasName = [](const Place &P) {
    return P.Parent != NoPlace || !P.Step.empty();
  };
  const auto FitsItsPlace = [&](const Holding &H) {
    return H.Place != NoPlace && H.State == States[H.Place] &&
           S.Places[H.Place].Step != LostRoot &&
           (S.HasVerdict || H.State == Reach::Reachable);
  };
  const auto IsLost = [&](const Cycle &C) {
    return S.HasVerdict && States[C.Place] == Reach::Lost;
  };
  return llvm::all_of(llvm::drop_begin(S.Places), HasName) &&
         llvm::all_of(S.Holdings, FitsItsPlace) &&
         llvm::all_of(S.Cycles, IsLost);
}

/// Holdings that may not share their place get a twin of it, with the same
/// path. False if the twins' steps would outgrow `Room` bytes.
bool separateHoldings(Scan &S, uint64_t Room) {
  std::vector<bool> IsTaken(S.Places.size());
  std::map<std::tuple<PlaceId, TypeId, StackId>, PlaceId> Chosen;
  for (Holding &H : S.Holdings) {
    const auto [Entry, IsNew] = Chosen.try_emplace(
        {H.Place, H.Type, H.State == Reach::Reachable ? EmptyStack : H.Stack},
        H.Place);
    if (IsNew && IsTaken[H.Place]) {
      if (S.Places[H.Place].Step.size() > Room)
        return false;
      Room -= S.Places[H.Place].Step.size();
      Entry->second = S.Places.size();
      S.Places.push_back(S.Places[H.Place]);
    }
    IsTaken[H.Place] = true;
    H.Place = Entry->second;
  }
  return true;
}

} // namespace

std::string encodeScan(const Scan &S, const WrittenRefs &Refs,
                       format::Scan &Fixed) {
  Fixed.Name = Refs.Text(S.Name);
  Fixed.Pid = S.Pid;
  Fixed.Micros = S.Micros;
  Fixed.Flags = S.HasVerdict ? format::HasVerdict : 0U;
  if (S.Memory) {
    Fixed.Flags |= format::HasAccount;
    Fixed.Rss = S.Memory->Rss;
    std::ranges::copy(S.Memory->Parts, Fixed.Parts);
  }

  std::string Lists;
  llvm::raw_string_ostream Out(Lists);
  const auto Put = [&](auto... Numbers) {
    (llvm::encodeULEB128(Numbers, Out), ...);
  };
  const auto PutTexts = [&](const std::vector<std::string> &Texts) {
    Put(Texts.size());
    for (const std::string &Text : Texts)
      Put(Refs.Text(Text));
  };

  PutTexts(S.Warnings);
  Put(S.Places.size() - 1);
  for (PlaceId Id = 1; Id < S.Places.size(); ++Id) {
    const Place &P = S.Places[Id];
    Put(P.Parent == NoPlace ? 0 : Id - P.Parent, Refs.Text(P.Step));
  }
  Put(S.Holdings.size());
  for (const Holding &H : S.Holdings)
    Put(H.Place,
        static_cast<uint64_t>(H.State) | (H.IsShared ? SharedHolding : 0),
        Refs.Types[H.Type], Refs.Stacks[H.Stack], Refs.Labels[H.Labels],
        H.Calls, H.Objects, H.Bytes, H.UnusedBytes, H.PinnedBytes);
  Put(S.Cycles.size());
  for (const Cycle &C : S.Cycles) {
    Put(C.Place, C.Count, C.Bytes);
    PutTexts(C.Members);
  }
  return Lists;
}

bool decodeScan(const format::Scan &Fixed, std::string_view Lists,
                const ParsedRefs &Refs, Scan &Out) {
  Out.Name = Refs.Text(Fixed.Name);
  Out.Pid = Fixed.Pid;
  Out.Micros = Fixed.Micros;
  Out.HasVerdict = (Fixed.Flags & format::HasVerdict) != 0;
  if (Fixed.Flags & format::HasAccount)
    Out.Memory = {Fixed.Rss, std::to_array(Fixed.Parts)};

  NumberReader In(Lists);
  const auto TakeTexts = [&](std::vector<std::string> &Texts) {
    In.list([&] { Texts.push_back(Refs.Text(In.word())); });
  };
  const auto TakePlace = [&] { return In.word(Out.Places.size() - 1); };

  TakeTexts(Out.Warnings);
  In.list([&] {
    const PlaceId Id = Out.Places.size(), Back = TakePlace();
    Out.Places.push_back(
        {Back == 0 ? NoPlace : Id - Back, Refs.Text(In.word())});
  });
  In.list([&] {
    Holding &H = Out.Holdings.emplace_back();
    H.Place = TakePlace();
    const uint64_t Flags = In.number();
    H.State = static_cast<Reach>(Flags % SharedHolding);
    H.IsShared = (Flags & SharedHolding) != 0;
    H.Type = Refs.Type(In.word());
    H.Stack = Refs.Stack(In.word());
    H.Labels = Refs.Labels(In.word());
    H.Calls = In.number();
    H.Objects = In.number();
    H.Bytes = In.number();
    H.UnusedBytes = std::min(In.number(), H.Bytes);
    H.PinnedBytes = In.number();
  });
  In.list([&] {
    Cycle &C = Out.Cycles.emplace_back();
    C.Place = TakePlace();
    C.Count = In.number();
    C.Bytes = In.number();
    TakeTexts(C.Members);
  });
  if (!Out.HasVerdict && Out.Warnings.empty())
    Out.Warnings.emplace_back("the scan does not say why it has no verdict");
  return !In.isBad() && isConsistent(Out) &&
         separateHoldings(Out, Lists.size() * TextPerScanByte);
}

} // namespace mprof
