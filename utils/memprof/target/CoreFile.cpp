//===- CoreFile.cpp - What a core file's headers and notes say ------------===//

#include "target/CoreFile.h"

#include "target/Ranges.h"
#include "target/Registers.h"
#include "text/Failure.h"

#include "memprof/profile_format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <elf.h>

namespace mprof {
namespace {

using llvm::support::endian::read32le;
using llvm::support::endian::read64le;

/// What a file is that starts so, and what to do about it.
std::string explainOtherFile(llvm::StringRef Start) {
  static constexpr std::pair<const char *, const char *> Packers[] = {
      {"\x28\xb5\x2f\xfd", "zstd"},
      {"\x04\x22\x4d\x18", "lz4"},
      {"\x1f\x8b", "gzip"},
      {"\3757zXZ", "xz"},
      {"BZh", "bzip2"}};
  for (const auto &[Magic, Name] : Packers)
    if (Start.starts_with(Magic))
      return std::string("it is compressed; unpack it with `") + Name +
             " -d` or `coredumpctl dump -o FILE`";
  if (Start.starts_with("ProblemType:"))
    return "it is an Apport report; take its core out with `apport-unpack`";
  if (Start.starts_with({format::Magic, sizeof format::Magic}))
    return "it is a profile, and a scan needs the process: give its pid or a "
           "core file, or start it with `memprof run`";
  if (Start.empty())
    return "it is empty; if it should be a core file, see `ulimit -c` and the "
           "room on its disk";
  return "it is no core file";
}

class CoreReader {
public:
  explicit CoreReader(const InputFile &File)
      : File(File), FileBytes(File.size()) {}

  CoreFile read();

private:
  [[noreturn]] void fail(const std::string &Problem) const {
    throw Failure(File.path(), Problem);
  }
  void require(bool Holds, const char *What) const {
    if (!Holds)
      fail(std::string("the core file is damaged in ") + What);
  }
  template <class Item>
  std::vector<Item> readItems(uint64_t Offset, uint64_t Count);
  std::vector<Elf64_Phdr> readHeaders();
  void addSegment(const Elf64_Phdr &Segment);
  void readNotes(llvm::StringRef Notes);
  void readNote(uint32_t Type, llvm::StringRef Body);
  void readFileNote(llvm::StringRef Body);
  void sortDisjoint(std::vector<CoreArea> &Areas) const;
  void nameAreas();

  const InputFile &File;
  uint64_t FileBytes;
  /// A sparse file can be of any size. This is for 40,000 threads or more.
  uint64_t HeaderBudget = 512 << 20;
  uint64_t PresentBytes = 0;
  Processor Kind = Processor::Amd64;
  std::vector<CoreArea> MappedFiles;
  CoreFile Core;
};

template <class Item>
std::vector<Item> CoreReader::readItems(uint64_t Offset, uint64_t Count) {
  if (Offset > FileBytes || Count > (FileBytes - Offset) / sizeof(Item))
    fail("the core file is cut short; make another with `ulimit -c unlimited` "
         "and room on the disk");
  const uint64_t Bytes = Count * sizeof(Item);
  require(Bytes <= HeaderBudget, "its headers");
  HeaderBudget -= Bytes;
  std::vector<Item> Items(Count);
  if (readFileAt(File.descriptor(), Offset,
                 {reinterpret_cast<char *>(Items.data()), Bytes}) != Bytes)
    fail("the core file cannot be read");
  return Items;
}

std::vector<Elf64_Phdr> CoreReader::readHeaders() {
  const auto Start = readItems<char>(0, std::min<uint64_t>(FileBytes, 16));
  if (const llvm::StringRef Text(Start.data(), Start.size());
      !Text.starts_with(ELFMAG))
    fail(explainOtherFile(Text));
  const Elf64_Ehdr Header = readItems<Elf64_Ehdr>(0, 1).front();
  const bool IsLittle = Header.e_ident[EI_DATA] == ELFDATA2LSB;
  if (IsLittle && Header.e_type != ET_CORE)
    fail("it is a program or a library, and no core file; to scan a program, "
         "start it with `memprof run`");
  if (!IsLittle || Header.e_ident[EI_CLASS] != ELFCLASS64 ||
      (Header.e_machine != EM_X86_64 && Header.e_machine != EM_AARCH64))
    fail("it is no core file of x86-64 or AArch64");
  Kind = Header.e_machine == EM_X86_64 ? Processor::Amd64 : Processor::AArch64;
  require(Header.e_phentsize == sizeof(Elf64_Phdr), "its headers");
  return readItems<Elf64_Phdr>(
      Header.e_phoff,
      Header.e_phnum == PN_XNUM
          ? readItems<Elf64_Shdr>(Header.e_shoff, 1).front().sh_info
          : Header.e_phnum);
}

void CoreReader::addSegment(const Elf64_Phdr &Segment) {
  require((Segment.p_vaddr | Segment.p_memsz | Segment.p_filesz) %
                      SmallestPage ==
                  0 &&
              Segment.p_memsz <= ~Segment.p_vaddr &&
              Segment.p_filesz <= Segment.p_memsz,
          "a segment");
  CoreArea &Area = Core.Areas.emplace_back();
  Area.Start = Segment.p_vaddr;
  Area.End = Area.Start + Segment.p_memsz;
  Area.IsReadable = Segment.p_flags & PF_R;
  Area.IsWritable = Segment.p_flags & PF_W;
  Area.DumpedBytes = Segment.p_filesz;
  Area.CoreOffset = std::min(Segment.p_offset, FileBytes);
  Area.PresentBytes =
      std::min(Area.DumpedBytes, FileBytes - Area.CoreOffset) & -SmallestPage;
  // Segments that share their bytes would make a copy of any size.
  PresentBytes += Area.PresentBytes;
  require(PresentBytes <= FileBytes, "its segments");
}

/// A count, the offsets' unit, each start, end and offset, and then each path.
void CoreReader::readFileNote(llvm::StringRef Body) {
  constexpr size_t HeadBytes = 16, EntryBytes = 24;
  constexpr const char *Part = "its list of files";
  require(Body.size() >= HeadBytes, Part);
  const uint64_t Count = read64le(Body.data()),
                 Unit = read64le(Body.data() + 8);
  require(Count <= (Body.size() - HeadBytes) / EntryBytes, Part);
  llvm::StringRef Paths = Body.drop_front(HeadBytes + Count * EntryBytes);
  for (uint64_t Index = 0; Index < Count; ++Index) {
    const char *Entry = Body.data() + HeadBytes + Index * EntryBytes;
    CoreArea &Area = MappedFiles.emplace_back();
    Area.Start = read64le(Entry);
    Area.End = read64le(Entry + 8);
    Area.FileOffset = llvm::SaturatingMultiply(read64le(Entry + 16), Unit);
    require(Area.Start < Area.End &&
                (Area.Start | Area.End) % SmallestPage == 0 &&
                Area.size() <= ~Area.FileOffset && Paths.contains('\0'),
            Part);
    Area.Name = Paths.take_front(Paths.find('\0'));
    Paths = Paths.drop_front(Area.Name.size() + 1);
  }
  Core.NamesFiles = true;
}

void CoreReader::readNote(uint32_t Type, llvm::StringRef Body) {
  // In `elf_prstatus` and `elf_prpsinfo`, on both processors.
  constexpr size_t ThreadIdAt = 32, RegistersAt = 112, PidAt = 24;
  if (Type == NT_PRSTATUS) {
    require(Body.size() >= RegistersAt, "a thread");
    Core.Threads.emplace_back().Id = read32le(Body.data() + ThreadIdAt);
    Body = Body.drop_front(RegistersAt);
  }
  if (llvm::is_contained(registerSetsOf(Kind), Type)) {
    require(!Core.Threads.empty() &&
                addRegisterSet(Core.Threads.back(), Kind, Type,
                               {Body.data(), Body.size()}),
            "a thread");
  } else if (Type == NT_PRPSINFO && Body.size() >= PidAt + 4) {
    Core.Pid = read32le(Body.data() + PidAt);
  } else if (Type == NT_FILE) {
    readFileNote(Body);
  } else if (Type == NT_AUXV) {
    for (; Body.size() >= 16; Body = Body.drop_front(16))
      if (read64le(Body.data()) == AT_PAGESZ)
        Core.PageBytes = read64le(Body.data() + 8);
    require(Core.PageBytes == 4 << 10 || Core.PageBytes == 16 << 10 ||
                Core.PageBytes == 64 << 10,
            "its page size");
  }
}

void CoreReader::readNotes(llvm::StringRef Notes) {
  while (Notes.size() >= sizeof(Elf64_Nhdr)) {
    Elf64_Nhdr Note;
    std::memcpy(&Note, Notes.data(), sizeof Note);
    const uint64_t BodyAt =
        sizeof Note + llvm::alignTo(uint64_t{Note.n_namesz}, 4);
    require(BodyAt + Note.n_descsz <= Notes.size(), "its notes");
    const auto Owner = Notes.substr(sizeof Note, Note.n_namesz).rtrim('\0');
    if (Owner == "CORE" || Owner == "LINUX")
      readNote(Note.n_type, Notes.substr(BodyAt, Note.n_descsz));
    Notes = Notes.substr(llvm::alignTo(BodyAt + Note.n_descsz, 4));
  }
}

void CoreReader::sortDisjoint(std::vector<CoreArea> &Areas) const {
  std::ranges::sort(Areas, {}, &CoreArea::Start);
  for (size_t At = 1; At < Areas.size(); ++At)
    require(Areas[At - 1].End <= Areas[At].Start, "its addresses");
}

/// The kernel has a segment for each mapping. gdb has none for one that it left
/// out, and some of its versions split one after the ELF header.
void CoreReader::nameAreas() {
  sortDisjoint(Core.Areas);
  sortDisjoint(MappedFiles);
  std::vector<CoreArea> LeftOut;
  for (const CoreArea &Mapped : MappedFiles) {
    const auto NameBy = [&](CoreArea &Area) {
      require(Mapped.Name.size() <= HeaderBudget, "its list of files");
      HeaderBudget -= Mapped.Name.size();
      Area.Name = Mapped.Name;
      Area.FileOffset = Mapped.FileOffset + (Area.Start - Mapped.Start);
    };
    uint64_t Covered = Mapped.Start;
    const auto LeaveOutUpTo = [&](uint64_t End) {
      if (Covered == End)
        return;
      CoreArea &Area = LeftOut.emplace_back();
      Area.Start = Covered;
      Area.End = End;
      Area.IsReadable = true;
      Area.HasSegment = false;
      NameBy(Area);
    };
    for (const CoreArea &Inside : overlapping(Core.Areas, Mapped)) {
      require(Inside.Start >= Mapped.Start && Inside.End <= Mapped.End,
              "its list of files");
      LeaveOutUpTo(Inside.Start);
      NameBy(Core.Areas[&Inside - Core.Areas.data()]);
      Covered = Inside.End;
    }
    LeaveOutUpTo(Mapped.End);
  }
  llvm::append_range(Core.Areas, LeftOut);
  sortDisjoint(Core.Areas);
}

CoreFile CoreReader::read() {
  for (const Elf64_Phdr &Segment : readHeaders())
    if (Segment.p_type == PT_LOAD && Segment.p_memsz != 0) {
      addSegment(Segment);
    } else if (Segment.p_type == PT_NOTE) {
      const auto Notes = readItems<char>(Segment.p_offset, Segment.p_filesz);
      readNotes({Notes.data(), Notes.size()});
    }
  require(!Core.Threads.empty(), "its threads");
  if (Core.Pid == 0)
    Core.Pid = Core.Threads.front().Id;
  nameAreas();
  return std::move(Core);
}

} // namespace

CoreFile readCoreFile(const InputFile &File) { return CoreReader(File).read(); }

} // namespace mprof
