//===- CoreFuzzer.cpp - Scans a core that is damaged in any way -----------===//
//
// A core that can be scanned has megabytes, most of them zeros. So an input is
// a list of edits to a sound one, which the variable CORE names. Each picks a
// page, and then a word of it that is not zero: the few words of a table or a
// header are thus hit as often as a page of code.
//
//===----------------------------------------------------------------------===//

#include "file/InputFile.h"
#include "file/Reader.h"
#include "file/Writer.h"
#include "scan/Scanner.h"
#include "target/CoreTarget.h"
#include "target/Ranges.h"
#include "text/Failure.h"

#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <unistd.h>
#include <utility>

using namespace mprof;

namespace {

void require(bool Holds) {
  if (!Holds)
    std::abort();
}

struct Edit {
  uint16_t Page, Word;
  uint8_t Kind, Operand;
  uint16_t Other;
};

class DamagedCore {
public:
  explicit DamagedCore(const char *Sound) : File(memfd_create("core", 0)) {
    const std::string Bytes = InputFile(Sound).readAll();
    Words.resize(Bytes.size() / 8 + 1);
    std::memcpy(Words.data(), Bytes.data(), Bytes.size());
    require(ftruncate(File, static_cast<off_t>(Words.size() * 8)) == 0);
    constexpr size_t PageWords = SmallestPage / 8;
    for (size_t At = 0; At < Words.size(); ++At) {
      if (Words[At] == 0)
        continue;
      if (Pages.empty() || Pages.back()[0] / PageWords != At / PageWords)
        Pages.emplace_back();
      Pages.back().push_back(At);
      put(At, Words[At]);
    }
  }

  std::string path() const { return "/proc/self/fd/" + std::to_string(File); }

  /// Undoes the last input's edits first.
  void apply(std::span<const uint8_t> Input) {
    for (const size_t At : std::exchange(Edited, {}))
      put(At, Words[At]);
    for (Edit E; Input.size() >= sizeof E; Input = Input.subspan(sizeof E)) {
      std::memcpy(&E, Input.data(), sizeof E);
      const std::vector<size_t> &Page = Pages[E.Page % Pages.size()];
      const size_t At = Page[E.Word % Page.size()];
      const std::vector<size_t> &Far = Pages[E.Other % Pages.size()];
      const uint64_t Was = Words[At], Bit = uint64_t{1} << E.Operand % 64;
      const uint64_t Choices[] = {0,
                                  Was ^ Bit,
                                  Was + Bit,
                                  Was - Bit,
                                  Bit - 1,
                                  -Bit,
                                  Words[Page[E.Other % Page.size()]],
                                  Words[Far[E.Operand % Far.size()]]};
      put(At, Choices[E.Kind % std::size(Choices)]);
      Edited.push_back(At);
    }
  }

private:
  void put(size_t At, uint64_t Word) const {
    require(pwrite(File, &Word, 8, static_cast<off_t>(At * 8)) == 8);
  }

  int File;
  std::vector<uint64_t> Words;
  std::vector<std::vector<size_t>> Pages;
  std::vector<size_t> Edited;
};

template <class List> void requireDisjoint(const List &Ranges) {
  uint64_t End = 0;
  for (const AddressRange &Range : Ranges)
    require(Range.Start >= std::exchange(End, Range.End) && Range.Start <= End);
}

void scanCore(const std::string &Path) {
  std::unique_ptr<Target> Core = openCore(Path);
  requireDisjoint(Core->areas());
  Capture Taken = captureProcess(std::move(Core));
  requireDisjoint(Taken.Memory->Pieces);
  requireDisjoint(Taken.Roots);
  uint64_t End = 0;
  for (const HeapBlock &Block : Taken.Blocks)
    require(Block.Start >= std::exchange(End, Block.end()) &&
            Block.Key < Taken.Keys.size());

  const size_t Blocks = Taken.Blocks.size();
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  writeProfile(scanCapture(std::move(Taken), "core"), Out);
  const Profile Written = parseProfile(Bytes);
  uint64_t Held = 0;
  for (const Holding &H : Written.Scans.at(0).Holdings)
    Held += H.Calls;
  require(Held == Blocks);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const char *Sound = getenv("CORE");
  require(Sound != nullptr);
  static DamagedCore Core(Sound);
  Core.apply({Data, Size});
  try {
    scanCore(Core.path());
  } catch (const Failure &Problem) {
    // The first input is empty.
    require(Size >= sizeof(Edit) &&
            std::string_view(Problem.what()).find('\n') == std::string::npos);
  }
  return 0;
}
