//===- Pprof.cpp - pprof's profile.proto ----------------------------------===//
//
// A gzipped heap profile that carries its own names, so that pprof needs no
// binary. pprof never scales a protobuf, so the values are already estimates.
//
//===----------------------------------------------------------------------===//

#include "export/Pprof.h"

#include "export/Formats.h"
#include "export/FrameText.h"
#include "export/GzipStream.h"
#include "export/Notes.h"
#include "holdings/OwnerTree.h"
#include "text/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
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

struct SampleType {
  const char *Name, *Unit;
};
/// Go's four, and then ours.
constexpr SampleType HeapSampleTypes[] = {{"alloc_objects", "count"},
                                          {"alloc_space", "bytes"},
                                          {"inuse_objects", "count"},
                                          {"inuse_space", "bytes"},
                                          {"peak_space", "bytes"}};
constexpr SampleType HeldSampleTypes[] = {{"inuse_objects", "count"},
                                          {"inuse_space", "bytes"},
                                          {"unused_space", "bytes"}};

int64_t nanosOf(uint64_t Micros) {
  return signedValue(llvm::SaturatingMultiply(Micros, uint64_t{1000}));
}

/// A key may appear once in a sample, and `type` and `bytes` are ours.
std::string userLabelKey(std::string_view Key) {
  const bool Clashes = Key.empty() || Key == "type" || Key == "bytes" ||
                       Key.starts_with("label.");
  return (Clashes ? "label." : "") + std::string(Key);
}

/// Fields may come in any order, so samples go out as they are made.
class PprofWriter {
public:
  using Sink = llvm::function_ref<void(std::string_view)>;

  PprofWriter(const Profile &P, const HeapDescription &Head,
              std::span<const SampleType> Types, Sink Out)
      : P(P), Head(Head), Out(Out), LocationIds(P.Locations.size()),
        TypeFrameIds(P.Types.size()) {
    intern("");
    addDescription(Types);
    addMapping();
  }

  /// `BlockBytes` is the size of one block, or 0 to give none.
  void addSample(const HeapSample &S, std::optional<int64_t> PeakBytes = {},
                 uint64_t BlockBytes = 0) {
    Frames.clear();
    if (Head.HasTypeFrames)
      Frames.push_back(typeFrameId(S.Type));
    if (S.Stack == EmptyStack)
      Frames.push_back(locationId(NoStack));
    for (StackId At = S.Stack; At != EmptyStack; At = P.Stacks[At].Caller)
      Frames.push_back(locationId(P.Stacks[At].Location));
    llvm::SmallVector<int64_t, 5> Values(S.Values.begin(), S.Values.end());
    if (PeakBytes)
      Values.push_back(*PeakBytes);
    {
      Message<SampleField> Sample(Top, ProfileField::Sample);
      Sample.add_packed_uint64(SampleField::Locations, Frames.begin(),
                               Frames.end());
      Sample.add_packed_int64(SampleField::Values, Values.begin(),
                              Values.end());
      addLabel(Sample, "bytes", LabelField::Number, signedValue(BlockBytes));
      addLabel(Sample, "type", LabelField::Text, intern(P.Types[S.Type].Name));
      for (const Label &L : P.LabelSets[S.Labels])
        addLabel(Sample, userLabelKey(L.Key), LabelField::Text,
                 intern(L.Value));
    }
    flush();
  }

  /// A member is the innermost frame, so that `top` ranks members.
  void addHeld(const std::vector<std::string_view> &Path, const HeldType &Of) {
    Frames.clear();
    for (const std::string_view Step : llvm::reverse(Path))
      Frames.push_back(stepFrameId(Step));
    const std::array Values = {signedValue(Of.Sum.Calls),
                               signedValue(Of.Sum.Bytes),
                               signedValue(Of.Sum.UnusedBytes)};
    {
      Message<SampleField> Sample(Top, ProfileField::Sample);
      Sample.add_packed_uint64(SampleField::Locations, Frames.begin(),
                               Frames.end());
      Sample.add_packed_int64(SampleField::Values, Values.begin(),
                              Values.end());
      addLabel(Sample, "type", LabelField::Text, intern(P.Types[Of.Type].Name));
    }
    flush();
  }

  void addRest(const HeapValues &Values) {
    const std::array Frame = {addInventedFrame("[smaller records]")};
    Message<SampleField> Sample(Top, ProfileField::Sample);
    Sample.add_packed_uint64(SampleField::Locations, Frame.begin(),
                             Frame.end());
    Sample.add_packed_int64(SampleField::Values, Values.begin(), Values.end());
  }

  /// What `finish` will add.
  size_t stringBytes() const { return Strings.size(); }

  void finish() {
    flush();
    Out(Strings);
  }

private:
  int64_t intern(std::string_view Text) {
    const auto [Entry, IsNew] = StringIds.try_emplace(Text, StringIds.size());
    if (IsNew)
      StringTable.add_string(ProfileField::String, printable(Text));
    return Entry->second;
  }

  void flush() {
    Out(Pending);
    Pending.clear();
  }

  void addValueType(ProfileField Field, const char *Type, const char *Unit) {
    Message<ValueTypeField> Value(Top, Field);
    Value.add_int64(ValueTypeField::Type, intern(Type));
    Value.add_int64(ValueTypeField::Unit, intern(Unit));
  }

  void addDescription(std::span<const SampleType> Types) {
    for (const SampleType &Each : Types)
      addValueType(ProfileField::SampleType, Each.Name, Each.Unit);
    if (Head.DefaultType)
      Top.add_int64(ProfileField::DefaultSampleType, intern(Head.DefaultType));
    addValueType(ProfileField::PeriodType, "space", "bytes");
    Top.add_int64(ProfileField::Period, signedValue(P.Run.SampleBytes));
    Top.add_int64(ProfileField::TimeNanos, nanosOf(Head.UnixMicros));
    Top.add_int64(ProfileField::DurationNanos, nanosOf(Head.DurationMicros));
    for (const std::string &Note : Head.Notes)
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

  uint64_t addFunction(std::string_view Name, std::string_view SystemName,
                       int64_t File) {
    Message<FunctionField> Added(Top, ProfileField::Function);
    Added.add_uint64(FunctionField::Id, ++FunctionCount);
    Added.add_int64(FunctionField::Name, intern(Name));
    Added.add_int64(FunctionField::File, File);
    if (!SystemName.empty())
      Added.add_int64(FunctionField::SystemName, intern(SystemName));
    return FunctionCount;
  }

  /// Parca needs the ids to be 1 to N, in order.
  uint64_t addLocation(uint64_t Function, uint32_t LineNumber) {
    Message<LocationField> Added(Top, ProfileField::Location);
    Added.add_uint64(LocationField::Id, ++LocationCount);
    Added.add_uint64(LocationField::Mapping, OnlyMapping);
    Message<LineField> Line(Added, LocationField::Line);
    Line.add_uint64(LineField::Function, Function);
    Line.add_int64(LineField::Line, LineNumber);
    return LocationCount;
  }

  uint64_t addInventedFrame(std::string_view Name) {
    return addLocation(addFunction(Name, {}, 0), 0);
  }

  uint64_t typeFrameId(TypeId Type) {
    uint64_t &Id = TypeFrameIds[Type];
    if (Id == 0)
      Id = addInventedFrame(typeFrameText(P.Types[Type]));
    return Id;
  }

  uint64_t stepFrameId(std::string_view Step) {
    uint64_t &Id = StepFrameIds[Step];
    if (Id == 0)
      Id = addInventedFrame(Step);
    return Id;
  }

  uint64_t locationId(LocationId Id) {
    if (LocationIds[Id] != 0)
      return LocationIds[Id];
    // pprof keeps the file with the function, and the model with the line.
    const Location &Where = P.Locations[Id];
    const int64_t File = intern(Where.File);
    uint64_t &Known = FunctionIds[{Where.Function, File}];
    // Given two equal names, pprof would cut out whatever is in brackets.
    if (const Function &F = P.Functions[Where.Function]; Known == 0)
      Known = addFunction(functionText(P, Where.Function),
                          F.LinkageName == F.Name ? "" : F.LinkageName, File);
    return LocationIds[Id] = addLocation(Known, Where.Line);
  }

  const Profile &P;
  const HeapDescription &Head;
  Sink Out;
  std::string Pending, Strings;
  Message<ProfileField> Top{Pending}, StringTable{Strings};
  /// For each of the model's locations and types; 0 until it is written.
  std::vector<uint64_t> LocationIds, TypeFrameIds;
  uint64_t LocationCount = 0, FunctionCount = 0;
  std::vector<uint64_t> Frames;
  llvm::StringMap<int64_t> StringIds;
  llvm::StringMap<uint64_t> StepFrameIds;
  llvm::DenseMap<std::pair<FunctionId, int64_t>, uint64_t> FunctionIds;
};

} // namespace

void exportPprof(const Profile &P, const ExportOptions &Options,
                 llvm::raw_ostream &Out) {
  GzipStream Gzip(Out);
  const auto Compress = [&](std::string_view Bytes) { Gzip.write(Bytes); };
  const HeapDescription Head = {P.Run.StartUnixMicros, P.Run.DurationMicros,
                                "peak_space", /*HasTypeFrames=*/false,
                                exportNotes(P, Options.Allocator)};
  PprofWriter Writer(P, Head, HeapSampleTypes, Compress);
  for (const Record &R : P.Records) {
    if (R.Allocator != Options.Allocator)
      continue;
    const Counts &C = R.Figures;
    const Amount &Blocks = P.samplesOf(R).Allocated;
    Writer.addSample(
        {R.Stack,
         R.Type,
         R.Labels,
         {signedValue(C.Allocated.Calls), signedValue(C.Allocated.Bytes),
          signedValue(C.live().Calls), signedValue(C.live().Bytes)}},
        signedValue(C.AtPeak.Bytes),
        Blocks.Bytes / std::max<uint64_t>(Blocks.Calls, 1));
  }
  Writer.finish();
}

void exportPprofOwners(const HoldingSelection &Chosen, const ExportOptions &,
                       llvm::raw_ostream &Out) {
  const Profile &P = Chosen.profile();
  GzipStream Gzip(Out);
  const auto Compress = [&](std::string_view Bytes) { Gzip.write(Bytes); };
  HeapDescription Head = {
      P.Run.StartUnixMicros,
      P.Run.DurationMicros,
      "inuse_space",
      /*HasTypeFrames=*/false,
      {"The stacks are the paths of " + Chosen.title() + '.'}};
  for (const std::string &Warning : Chosen.warnings())
    Head.Notes.push_back("Warning: " + Warning);
  PprofWriter Writer(P, Head, HeldSampleTypes, Compress);
  const OwnerTree Tree(Chosen);
  for (OwnerId Id = TopOwner + 1; Id < Tree.size(); ++Id)
    for (const HeldType &Each : Tree[Id].Types)
      Writer.addHeld(Tree.pathOf(Id), Each);
  Writer.finish();
}

std::string
encodeHeapProfile(const Profile &Names, const HeapDescription &Head,
                  std::span<const HeapSample> Samples, size_t EnoughBytes,
                  llvm::function_ref<std::optional<HeapValues>(size_t)> Rest) {
  std::string Encoded;
  const auto Append = [&](std::string_view Bytes) { Encoded += Bytes; };
  PprofWriter Writer(Names, Head,
                     std::span(HeapSampleTypes).first(HeapValues().size()),
                     Append);
  size_t Taken = 0;
  while (Taken < Samples.size() &&
         Encoded.size() + Writer.stringBytes() < EnoughBytes)
    Writer.addSample(Samples[Taken++]);
  if (const std::optional<HeapValues> Values = Rest(Taken))
    Writer.addRest(*Values);
  Writer.finish();
  return Encoded;
}

} // namespace mprof
