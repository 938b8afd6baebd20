//===- Pprof.cpp - pprof's profile.proto ----------------------------------===//
//
// A gzipped heap profile that carries its own names, so that pprof needs no
// binary. pprof never scales a protobuf, so the values are already estimates.
//
//===----------------------------------------------------------------------===//

#include "export/Formats.h"
#include "export/FrameText.h"
#include "export/GzipStream.h"
#include "export/Notes.h"
#include "text/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <protozero/pbf_builder.hpp>

namespace mprof {
namespace {

// The field numbers of profile.proto.
using Tag = protozero::pbf_tag_type;
// NOLINTBEGIN(performance-enum-size): protozero demands this base type.
enum class ProfileField : Tag {
  SampleType = 1,
  Sample,
  Mapping,
  Location,
  Function,
  String,
  TimeNanos = 9,
  DurationNanos,
  PeriodType,
  Period,
  Comment,
  DefaultSampleType,
};
enum class ValueTypeField : Tag { Type = 1, Unit };
enum class SampleField : Tag { Locations = 1, Values, Label };
enum class LabelField : Tag { Key = 1, Text, Number };
enum class MappingField : Tag {
  Id = 1,
  File = 5,
  HasFunctions = 7,
  HasFiles,
  HasLines,
  HasInlineFrames,
};
enum class LocationField : Tag { Id = 1, Mapping, Address, Line };
enum class LineField : Tag { Function = 1, Line };
enum class FunctionField : Tag { Id = 1, Name, SystemName, File };
// NOLINTEND(performance-enum-size)

template <typename Field> using Message = protozero::pbf_builder<Field>;

constexpr uint64_t OnlyMapping = 1;

int64_t signedValue(uint64_t Value) {
  return static_cast<int64_t>(std::min<uint64_t>(Value, INT64_MAX));
}

int64_t nanosOf(uint64_t Micros) {
  return signedValue(llvm::SaturatingMultiply(Micros, uint64_t{1000}));
}

/// Ids are one more than the model's, since pprof's start at 1.
uint64_t locationId(LocationId Id) { return uint64_t{Id} + 1; }

/// A key may appear once in a sample, and `type` and `bytes` are ours.
std::string userLabelKey(std::string_view Key) {
  const bool Clashes = Key.empty() || Key == "type" || Key == "bytes" ||
                       Key.starts_with("label.");
  return (Clashes ? "label." : "") + std::string(Key);
}

/// Fields may come in any order, so samples are compressed as they are made.
class PprofWriter {
public:
  PprofWriter(const Profile &P, llvm::raw_ostream &Out)
      : P(P), Gzip(Out), IsUsed(P.Locations.size()) {
    intern("");
  }

  void write(AllocatorId Allocator) {
    addDescription(Allocator);
    addMapping();
    for (const Record &R : P.Records) {
      if (R.Allocator == Allocator)
        addSample(R);
      flush();
    }
    for (LocationId Id = 0; Id < IsUsed.size(); ++Id)
      if (IsUsed[Id])
        addLocation(Id);
    for (const std::string_view Text : Strings)
      Top.add_string(ProfileField::String, printable(Text));
    flush();
  }

private:
  int64_t intern(std::string_view Text) {
    const auto [Entry, IsNew] = StringIds.try_emplace(Text, Strings.size());
    if (IsNew)
      Strings.push_back(Entry->first());
    return Entry->second;
  }

  void flush() {
    Gzip.write(Pending);
    Pending.clear();
  }

  void addValueType(ProfileField Field, const char *Type, const char *Unit) {
    Message<ValueTypeField> Value(Top, Field);
    Value.add_int64(ValueTypeField::Type, intern(Type));
    Value.add_int64(ValueTypeField::Unit, intern(Unit));
  }

  void addDescription(AllocatorId Allocator) {
    addValueType(ProfileField::SampleType, "alloc_objects", "count");
    addValueType(ProfileField::SampleType, "alloc_space", "bytes");
    addValueType(ProfileField::SampleType, "inuse_objects", "count");
    addValueType(ProfileField::SampleType, "inuse_space", "bytes");
    addValueType(ProfileField::SampleType, "peak_space", "bytes");
    Top.add_int64(ProfileField::DefaultSampleType, intern("peak_space"));
    addValueType(ProfileField::PeriodType, "space", "bytes");
    Top.add_int64(ProfileField::Period, signedValue(P.Run.SampleBytes));
    Top.add_int64(ProfileField::TimeNanos, nanosOf(P.Run.StartUnixMicros));
    Top.add_int64(ProfileField::DurationNanos, nanosOf(P.Run.DurationMicros));
    for (const std::string &Note : exportNotes(P, Allocator))
      Top.add_int64(ProfileField::Comment, intern(Note));
  }

  /// The flags stop pprof from looking for symbols.
  void addMapping() {
    const llvm::StringRef Program =
        llvm::StringRef(P.Run.Command).split(' ').first;
    Message<MappingField> Mapping(Top, ProfileField::Mapping);
    Mapping.add_uint64(MappingField::Id, OnlyMapping);
    Mapping.add_int64(MappingField::File,
                      intern(llvm::sys::path::filename(Program)));
    for (const MappingField Flag :
         {MappingField::HasFunctions, MappingField::HasFiles,
          MappingField::HasLines, MappingField::HasInlineFrames})
      Mapping.add_bool(Flag, true);
  }

  void addLabel(Message<SampleField> &Sample, std::string_view Key,
                LabelField Field, int64_t Value) {
    if (Value == 0) // The empty string, or the number: pprof drops both.
      return;
    Message<LabelField> Label(Sample, SampleField::Label);
    Label.add_int64(LabelField::Key, intern(Key));
    Label.add_int64(Field, Value);
  }

  void addSample(const Record &R) {
    Message<SampleField> Sample(Top, ProfileField::Sample);
    {
      protozero::packed_field_uint64 Ids(
          Sample, static_cast<Tag>(SampleField::Locations));
      for (const LocationId Id : exportedFrames(P, R.Stack)) {
        IsUsed[Id] = true;
        Ids.add_element(locationId(Id));
      }
    }
    const Counts &C = R.Figures;
    const std::array Values = {
        signedValue(C.Allocated.Calls), signedValue(C.Allocated.Bytes),
        signedValue(C.live().Calls), signedValue(C.live().Bytes),
        signedValue(C.AtPeak.Bytes)};
    Sample.add_packed_int64(SampleField::Values, Values.begin(), Values.end());

    const Amount &Blocks = P.samplesOf(R).Allocated;
    addLabel(Sample, "bytes", LabelField::Number,
             signedValue(Blocks.Bytes / std::max<uint64_t>(Blocks.Calls, 1)));
    addLabel(Sample, "type", LabelField::Text, intern(P.Types[R.Type].Name));
    for (const Label &L : P.LabelSets[R.Labels])
      addLabel(Sample, userLabelKey(L.Key), LabelField::Text, intern(L.Value));
  }

  /// pprof keeps the file with the function, and the model with the line.
  uint64_t addFunction(const Location &Where) {
    const int64_t File = intern(Where.File);
    const auto [Entry, IsNew] =
        FunctionIds.try_emplace({Where.Function, File}, FunctionIds.size() + 1);
    if (!IsNew)
      return Entry->second;

    Message<FunctionField> Out(Top, ProfileField::Function);
    Out.add_uint64(FunctionField::Id, Entry->second);
    Out.add_int64(FunctionField::Name, intern(functionText(P, Where.Function)));
    Out.add_int64(FunctionField::File, File);
    // Given two equal names, pprof would cut out whatever is in brackets.
    if (const Function &F = P.Functions[Where.Function];
        F.LinkageName != F.Name)
      Out.add_int64(FunctionField::SystemName, intern(F.LinkageName));
    return Entry->second;
  }

  void addLocation(LocationId Id) {
    const uint64_t Function = addFunction(P.Locations[Id]);
    Message<LocationField> Out(Top, ProfileField::Location);
    Out.add_uint64(LocationField::Id, locationId(Id));
    Out.add_uint64(LocationField::Mapping, OnlyMapping);
    Message<LineField> Line(Out, LocationField::Line);
    Line.add_uint64(LineField::Function, Function);
    Line.add_int64(LineField::Line, P.Locations[Id].Line);
  }

  const Profile &P;
  GzipStream Gzip;
  std::string Pending;
  Message<ProfileField> Top{Pending};
  std::vector<bool> IsUsed; ///< For each location.
  std::vector<std::string_view> Strings;
  llvm::StringMap<int64_t> StringIds;
  llvm::DenseMap<std::pair<FunctionId, int64_t>, uint64_t> FunctionIds;
};

} // namespace

void exportPprof(const Profile &P, const ExportOptions &Options,
                 llvm::raw_ostream &Out) {
  PprofWriter(P, Out).write(Options.Allocator);
}

} // namespace mprof
