//===- LargeProfile.cpp - Writes a profile to benchmark on ----------------===//
//
// Usage: memprof-large-profile RECORDS SEED > FILE
//
// Each record has a stack of its own, about 20 frames deep, made of 20,000
// functions. There are 2,000 types.
//
//===----------------------------------------------------------------------===//

#include "file/Writer.h"
#include "model/ProfileBuilder.h"

#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace mprof;

namespace {

constexpr uint32_t FunctionCount = 20000, LinesPerFunction = 5;
constexpr uint32_t TypeCount = 2000, BranchesPerFrame = 2;

std::vector<LocationId> addLocations(ProfileBuilder &Builder) {
  std::vector<LocationId> Locations;
  for (uint32_t At = 0; At < FunctionCount; ++At) {
    const std::string Name = "step" + std::to_string(At);
    const std::string Mangled = "_ZN3app6WorkerISt6vectorIiSaIiEEE" +
                                std::to_string(Name.size()) + Name + "ERKS3_";
    const std::string File = (At % 4 ? "src/part" : "/usr/include/part") +
                             std::to_string(At / 20) + ".h";
    for (uint32_t Line = 1; Line <= LinesPerFunction; ++Line)
      Locations.push_back(Builder.addLocation(Mangled, File, Line));
  }
  return Locations;
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count != 3) {
    llvm::errs() << "usage: memprof-large-profile RECORDS SEED > FILE\n";
    return 2;
  }
  const size_t Records = std::stoul(Arguments[1]);
  std::mt19937 Shape, Figures(std::stoul(Arguments[2]));

  ProfileBuilder Builder;
  Builder.run().Command = "./large";
  Builder.run().Finished = Builder.run().GlibcHeap = true;
  Builder.run().DurationMicros = 1000000;
  const std::vector<LocationId> Locations = addLocations(Builder);
  for (uint32_t At = 0; At < TypeCount; ++At) {
    const std::string Name = "app::Type" + std::to_string(At);
    Builder.addType({Name, {}, 8 + At % 64 * 8, UnknownType, 8, false, {}});
  }

  std::vector<StackId> Stacks = {EmptyStack};
  for (size_t At = 0; At < Records; ++At) {
    Stacks.push_back(Builder.addStack(Stacks[At / BranchesPerFrame],
                                      Locations[Shape() % Locations.size()]));
    RecordKey Key;
    Key.Stack = Stacks.back();
    Key.Type = Shape() % TypeCount;
    const uint64_t Size =
        std::max<uint64_t>(Builder.profile().Types[Key.Type].Size, 1);
    Key.SizeClass = format::sizeClassOf(Size);
    const auto Blocks = [&](uint64_t Calls) {
      return Amount{Calls, 0, Calls * Size};
    };
    const uint64_t Calls = 1 + Figures() % 1000;
    Builder.addRecord(Key, {Blocks(Calls),
                            Blocks(Calls - Calls / 8),
                            Blocks(Calls / 2),
                            {},
                            Calls / 3,
                            Calls * 100});
  }
  writeProfile(Builder.finish(), llvm::outs());
  return 0;
}
