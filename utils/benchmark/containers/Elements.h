// The elements of the programs in this folder. Each container has a type of its
// own, so that a block under the wrong name shows.

#ifndef MEMPROF_BENCHMARK_CONTAINERS_ELEMENTS_H
#define MEMPROF_BENCHMARK_CONTAINERS_ELEMENTS_H

namespace user {

template <int Id, int Words> struct Element {
  long Key = 0;
  long Payload[Words - 1] = {};

  bool operator==(const Element &Other) const { return Key == Other.Key; }
  bool operator<(const Element &Other) const { return Key < Other.Key; }
  // NOLINTNEXTLINE(readability-identifier-naming)
  template <class Hash> friend Hash AbslHashValue(Hash H, const Element &E) {
    return Hash::combine(static_cast<Hash &&>(H), E.Key);
  }
};

/// How many elements each kind of container gets.
inline constexpr int Count = 20000;
/// Small containers come in groups of this many elements.
inline constexpr int Few = 20;

/// Makes a container that is still there at the peak.
template <class Container, class... Arguments>
Container &keep(Arguments... Values) {
  static Container *volatile Latest;
  Latest = new Container(Values...);
  return *Latest;
}

template <class Map> void fillMap() {
  Map &Filled = keep<Map>();
  for (long I = 0; I < Count; ++I)
    Filled[I].Key = I;
}

template <class Set> void fillSet() {
  Set &Filled = keep<Set>();
  for (long I = 0; I < Count; ++I)
    Filled.insert(typename Set::value_type{I});
}

template <class Sequence> void fillSequences(int Length = Count) {
  for (int Made = 0; Made < Count; Made += Length) {
    Sequence &Filled = keep<Sequence>();
    for (long I = 0; I < Length; ++I)
      Filled.push_back(typename Sequence::value_type{I});
  }
}

} // namespace user

#endif // MEMPROF_BENCHMARK_CONTAINERS_ELEMENTS_H
