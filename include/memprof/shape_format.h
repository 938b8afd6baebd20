//===- shape_format.h - Where pointers are, in a module's file --*- C++ -*-===//
//
// The plugin writes records into a section that is never loaded, and the tool
// reads them there. Each record is a C string, so the linker keeps one copy of
// it, as it does of any mergeable string:
//
//   S  id, size, flags, name, parts...   a shape
//   B  key of a name and size, id        the shape of a block's type
//   V  id, offset, size, flags, symbol   the shape of a variable
//
// A number is one more than its value in LEB128, which has no zero byte. Text
// has its length in front. A reader skips a record whose letter it does not
// know, so a change to a record needs a new letter.
//
// Not for users. utils/memprof/shapes/Shape.h says what a shape means.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_SHAPE_FORMAT_H
#define MEMPROF_SHAPE_FORMAT_H

#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mprof {

enum class PartKind : uint8_t {
  Embedded, ///< A base, or a member with a shape of its own.
  /// The pointer by which a container, a string or a smart pointer owns. Those
  /// of one container form no cycle: a node's `next` is one, and `prev` is not.
  Owner,
  Pointer, ///< A raw pointer or a reference.
  Word,    ///< May be a pointer: a `uintptr_t`, or a `function`'s storage.
  /// Keeps a block alive and says nothing of who owns it: a container's way
  /// back or second way to a node, an iterator, or a `weak_ptr`.
  Link,
};

/// How an Owner says how much of its block is in use, by the words at `UsedAt`
/// and `LimitAt`.
enum class Usage : uint8_t {
  Unknown,
  /// They point to the end of the elements and of the block, as in a vector.
  EndPointers,
  /// They are a string's length and capacity, in units of `UnitBytes`. One more
  /// unit ends the text. The capacity is the block's to within one unit, and
  /// its top bit may be a flag.
  Length,
  /// They point to the start of what is in use, and to `UnitBytes` before its
  /// end, as in a deque's map. The rest is stale, but no spare capacity.
  Window,

  // With these, the Owner points to an array of its `Of`, or the part is an
  // Embedded array. What is not in use is stale, but no spare capacity.

  Array, ///< All may be in use.
  Count, ///< `UsedAt` has their number, in `UnitBytes` bytes.
  /// The same, with a flag in its lowest bit.
  TaggedCount,
  /// The same as Count, but `LimitAt` has how many at the front are stale.
  Range,
  /// `UsedAt` points to a byte for each, which is negative if it is not in use.
  ControlBytes,
};

/// Says whether a part exists, as in an `optional` or a `variant`.
struct Guard {
  uint64_t Offset = 0;
  uint32_t Mask = 0, Value = 0;
  bool IsNegated = false;

  /// Takes the four bytes at `Offset`.
  bool holds(uint32_t Bytes) const {
    return ((Bytes & Mask) == Value) != IsNegated;
  }
  bool operator==(const Guard &) const = default;
};

/// All offsets count from the start of the shape that has the part.
template <class Text, class Reference> struct BasicPart {
  PartKind Kind = PartKind::Pointer;
  uint64_t Offset = 0; ///< Unaligned in a packed struct.
  /// An array's length. Zero: it goes on to the end of the block or variable,
  /// or where the shape repeats, to the end of the shape.
  uint64_t Count = 1;
  /// `Class::member`, or in a record just `member`. Empty for a base, and for
  /// the insides of a container.
  Text Step = {};
  /// Never null for Embedded. Otherwise what the pointer points to, if that has
  /// a known shape.
  Reference Of = {};
  std::optional<Guard> When = {};
  Usage Used = Usage::Unknown;
  uint32_t UnitBytes = 1;
  uint64_t UsedAt = 0, LimitAt = 0;
  /// An Owner in a ring, as a list node's `next`. It owns only if it points to
  /// the start of a block like its own. The last one leads back: it is a Link.
  bool IsInRing = false;
  /// It adds nothing if the word before it points into the same block, as the
  /// two of a `shared_ptr` do after `make_shared`.
  bool IsTwin = false;
  /// It may point into its own container, as an empty list's does.
  bool MayPointInward = false;

  /// The same part as another stage holds it.
  template <class OtherText, class OtherReference>
  BasicPart<OtherText, OtherReference> with(OtherText OtherStep,
                                            OtherReference OtherOf) const {
    return {Kind,          Offset,  Count,    std::move(OtherStep),
            OtherOf,       When,    Used,     UnitBytes,
            UsedAt,        LimitAt, IsInRing, IsTwin,
            MayPointInward};
  }
};

namespace shapes {

inline constexpr std::string_view RecordSection = ".mprof.shapes";
/// Holds VariableAddresses. It is loaded, but never touched.
inline constexpr std::string_view AddressSection = ".mprof.variables";

/// A hash of a shape's layout. It takes in only the names of what the pointers
/// point to, so two records with one id differ at most in those parts' `Of`.
using Id = uint64_t;
inline constexpr Id UnknownShape = 0; ///< The type was incomplete.
inline constexpr Id NoPointers = 1;

/// It has 48 bits, which keeps records short.
inline Id hashOf(std::string_view Bytes) {
  return (llvm::xxh3_64bits(llvm::StringRef(Bytes)) >> 16) | 2;
}

inline Id keyOfType(std::string_view Name, uint64_t Size) {
  return hashOf(std::string(Name) + ' ' + std::to_string(Size));
}

using PartRecord = BasicPart<std::string_view, Id>;

struct ShapeRecord {
  static constexpr char Letter = 'S';
  Id Self = UnknownShape;
  uint64_t Size = 0;
  bool HasTail = false, IsInner = false;
  std::string_view Name = {};
  std::vector<PartRecord> Parts = {};
};

struct BlockRecord {
  static constexpr char Letter = 'B';
  Id Key = 0, Of = UnknownShape;
};

struct VariableRecord {
  static constexpr char Letter = 'V';
  Id Of = UnknownShape;
  /// The optimiser may split a variable. This piece starts here in the whole.
  uint64_t Offset = 0;
  uint64_t Size = 0;
  bool HasAddress = false; ///< Otherwise only its symbol says where it is.
  bool IsLocal = false;    ///< Other files may use the symbol for another.
  std::string_view Symbol = {};
};

/// Where a variable is, also in a stripped file.
struct VariableAddress {
  int64_t FromHere;
  Id Record; ///< `hashOf` a VariableRecord's text.
};

// Each `transfer` both writes a record and reads it.

template <class Stream> void transfer(Stream &S, PartRecord &P) {
  bool IsArray = P.Count != 1, IsGuarded = P.When.has_value();
  bool HasUsage = P.Used != Usage::Unknown;
  S.flags(IsArray, IsGuarded, HasUsage, P.IsInRing, P.IsTwin, P.MayPointInward);
  S.number(P.Kind, PartKind::Link);
  S.number(P.Offset);
  S.number(P.Of);
  S.text(P.Step);
  if (IsArray)
    S.number(P.Count);
  if (IsGuarded) {
    Guard &When = P.When ? *P.When : P.When.emplace();
    S.number(When.Offset);
    S.number(When.Mask);
    S.number(When.Value);
    S.flags(When.IsNegated);
  }
  if (HasUsage) {
    S.number(P.Used, Usage::ControlBytes);
    S.number(P.UnitBytes);
    S.number(P.UsedAt);
    S.number(P.LimitAt);
  }
}

template <class Stream> void transfer(Stream &S, ShapeRecord &R) {
  S.number(R.Self);
  S.number(R.Size);
  S.flags(R.HasTail, R.IsInner);
  S.text(R.Name);
  S.rest(R.Parts);
}

template <class Stream> void transfer(Stream &S, BlockRecord &R) {
  S.number(R.Key);
  S.number(R.Of);
}

template <class Stream> void transfer(Stream &S, VariableRecord &R) {
  S.number(R.Of);
  S.number(R.Offset);
  S.number(R.Size);
  S.flags(R.HasAddress, R.IsLocal);
  S.text(R.Symbol);
}

struct RecordWriter {
  template <class T> void number(T Value, T /*Largest*/ = {}) {
    uint8_t Bytes[10];
    Out.append(Bytes, Bytes + llvm::encodeULEB128(
                                  static_cast<uint64_t>(Value) + 1, Bytes));
  }
  template <class... Bools> void flags(Bools... Flags) {
    unsigned Bits = 0, Next = 0;
    ((Bits |= unsigned{Flags} << Next++), ...);
    number(Bits);
  }
  void text(std::string_view Text) {
    number(Text.size());
    Out += Text;
  }
  void rest(std::vector<PartRecord> &Parts) {
    for (PartRecord &Next : Parts)
      transfer(*this, Next);
  }

  std::string Out;
};

struct RecordReader {
  template <class T> void number(T &Value, T Largest = static_cast<T>(-1)) {
    const auto *Start = reinterpret_cast<const uint8_t *>(In.data());
    unsigned Length = 0;
    // An error gives zero.
    const uint64_t Read =
        llvm::decodeULEB128(Start, &Length, Start + In.size());
    Failed |= Read == 0 || Read - 1 > static_cast<uint64_t>(Largest);
    Value = Failed ? T() : static_cast<T>(Read - 1);
    In.remove_prefix(Failed ? In.size() : Length);
  }
  template <class... Bools> void flags(Bools &...Flags) {
    unsigned Bits = 0, Next = 0;
    number(Bits);
    ((Flags = (Bits >> Next++) & 1), ...);
  }
  void text(std::string_view &Text) {
    size_t Length = 0;
    number(Length);
    Failed |= Length > In.size();
    Text = In.substr(0, Length);
    In.remove_prefix(Text.size());
  }
  void rest(std::vector<PartRecord> &Parts) {
    while (!In.empty())
      transfer(*this, Parts.emplace_back());
  }

  std::string_view In;
  bool Failed = false;
};

/// Without the NUL that ends it.
template <class Record> std::string encode(Record Plain) {
  RecordWriter Writer = {{Record::Letter}};
  transfer(Writer, Plain);
  return std::move(Writer.Out);
}

/// Nothing for a record of another kind, or a damaged one.
template <class Record> std::optional<Record> decode(std::string_view Text) {
  if (!Text.starts_with(Record::Letter))
    return std::nullopt;
  RecordReader Reader = {Text.substr(1)};
  Record Plain;
  transfer(Reader, Plain);
  return Reader.Failed ? std::nullopt : std::optional(std::move(Plain));
}

/// The id of a ShapeRecord, without reading the rest. UnknownShape for others.
inline Id idOfShape(std::string_view Text) {
  Id Self = UnknownShape;
  if (Text.starts_with(ShapeRecord::Letter))
    RecordReader{Text.substr(1)}.number(Self);
  return Self;
}

template <class Visitor>
void forEachRecord(llvm::StringRef All, Visitor Visit) {
  while (!All.empty()) {
    const auto [Text, Rest] = All.split('\0');
    Visit(std::string_view(Text));
    All = Rest;
  }
}

} // namespace shapes
} // namespace mprof

#endif // MEMPROF_SHAPE_FORMAT_H
