//===- CoreTargetTest.cpp - Whole, partial and damaged cores --------------===//

#include "ScannedChild.h"

#include "target/CoreTarget.h"

#include <gtest/gtest.h>

#include <elf.h>
#include <fstream>

using namespace mprof;
using namespace mprof::test;

namespace {

template <class Item> std::string bytesOf(const Item &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof Value};
}

class Core : public testing::Test {
protected:
  static constexpr uint64_t Page = 4096, Module = 0x10000, Heap = 0x20000,
                            Untouched = Heap + Page, Stack = 0x7000'0000'0000;

  Core() {
    std::ofstream(Library) << ELFMAG << std::string(Page - SELFMAG, 'E')
                           << std::string(2 * Page, 'c');
  }
  ~Core() override {
    unlink(Path.c_str());
    unlink(Library.c_str());
  }

  static std::string note(uint32_t Type, std::string Body) {
    const Elf64_Nhdr Head = {5, static_cast<uint32_t>(Body.size()), Type};
    Body.resize((Body.size() + 3) / 4 * 4);
    return bytesOf(Head) + bytesOf(std::array<char, 8>{"CORE"}) + Body;
  }

  std::string notes() const {
    std::array<uint64_t, 14 + 34> Status = {};
    Status[4] = 77;
    const bool IsX86 = Machine == EM_X86_64;
    Status[14 + (IsX86 ? 19 : 31)] = Stack + 8;
    Status[14 + 21] = 0x21;
    return note(NT_PRSTATUS, bytesOf(Status)) +
           note(NT_PRFPREG, bytesOf(uint64_t{0xf1})) +
           note(NT_ARM_TLS, bytesOf(uint64_t{0x715})) +
           note(NT_FILE, bytesOf(FileNote) + Library + '\0');
  }

  /// Each segment is filled with a letter: E, F, G and so on. None is aligned.
  std::string bytes() const {
    std::string Contents = notes() + "odd";
    const uint64_t Start = sizeof(Elf64_Ehdr) + sizeof(Elf64_Shdr) +
                           (Segments.size() + 1) * sizeof(Elf64_Phdr);
    std::string Table =
        bytesOf(Elf64_Phdr{PT_NOTE, 0, Start, 0, 0, Contents.size() - 3, 0, 4});
    char Letter = 'E';
    for (Elf64_Phdr Segment : Segments) {
      Segment.p_offset = Start + Contents.size();
      Table += bytesOf(Segment);
      Contents.append(Segment.p_filesz, Letter++);
      if (Segment.p_vaddr == Module && Segment.p_filesz != 0)
        Contents.replace(Segment.p_offset - Start, SELFMAG, ELFMAG);
    }
    Elf64_Shdr Section = {};
    Section.sh_info = Segments.size() + 1;
    Elf64_Ehdr Head = {};
    std::memcpy(Head.e_ident, ELFMAG "\2\1", 6);
    Head.e_type = ET_CORE;
    Head.e_machine = Machine;
    Head.e_shoff = sizeof Head;
    Head.e_phoff = sizeof Head + sizeof Section;
    Head.e_phentsize = sizeof(Elf64_Phdr);
    Head.e_phnum = PN_XNUM;
    return bytesOf(Head) + bytesOf(Section) + Table + Contents;
  }

  std::unique_ptr<Target> open(const std::string &Bytes) const {
    std::ofstream(Path) << Bytes;
    return openCore(Path);
  }
  std::string refusalOf(const std::string &Bytes) const {
    return failureOf([&] { open(Bytes); });
  }
  static std::string textAt(const Target &From, uint64_t Address, size_t Size) {
    std::string Text(Size, '?');
    return From.read(Address, Text) ? Text : "unreadable";
  }

  const std::string Path =
      testing::TempDir() + "core" + std::to_string(getpid());
  const std::string Library = Path + ".so";
  uint16_t Machine = EM_X86_64;
  std::array<uint64_t, 5> FileNote = {1, Page, Module, Module + 3 * Page, 0};
  /// The module's last page has none, as with gdb.
  std::vector<Elf64_Phdr> Segments = {
      {PT_LOAD, PF_R, 0, Module, 0, Page, 2 * Page, 1},
      {PT_LOAD, PF_R | PF_W, 0, Untouched, 0, 0, Page, 1},
      {PT_LOAD, PF_R | PF_W, 0, Heap, 0, Page, Page, 1},
      {PT_LOAD, PF_R | PF_W, 0, Stack, 0, 2 * Page, 2 * Page, 1}};
};

TEST_F(Core, HasThreadsOfEitherProcessor) {
  for (const uint16_t Kind : {EM_X86_64, EM_AARCH64}) {
    Machine = Kind;
    const auto Dump = open(bytes());
    EXPECT_EQ(Dump->pid(), 77U);
    const StoppedThread &Thread = Dump->threads().at(0);
    EXPECT_EQ(Thread.StackPointer, Stack + 8);
    EXPECT_EQ(Thread.ThreadPointer, Kind == EM_X86_64 ? 0x21U : 0x715U);
    EXPECT_EQ(std::ranges::count(Thread.Registers, 0xf1U), 1);
  }
}

TEST_F(Core, TakesWhatItLacksFromTheSameFile) {
  auto Dump = open(bytes());
  EXPECT_EQ(textAt(*Dump, Module + Page - 1, 2), "Ec");
  EXPECT_EQ(textAt(*Dump, Module + 3 * Page - 1, 1), "c");
  EXPECT_EQ(textAt(*Dump, Module + 3 * Page - 1, 2), "unreadable");
  EXPECT_EQ(textAt(*Dump, Untouched - 1, 2), std::string("G\0", 2));
  EXPECT_EQ(textAt(*Dump, UINT64_MAX, 2), "unreadable");
  const AddressRange Wanted[] = {{Module + Page, Module + Page + 8},
                                 {Heap + 8, Untouched}};
  const auto Image = Dump->keep(Wanted);
  EXPECT_TRUE(Dump->Doubts.empty());

  std::ofstream(Library) << std::string(3 * Page, 'x');
  Dump = open(bytes());
  EXPECT_EQ(wordIn(*Image, Module + Page), 0x6363636363636363U);
  EXPECT_EQ(wordIn(*Image, Heap + 8), 0x4747474747474747U);
  EXPECT_EQ(textAt(*Dump, Module + Page, 1), "unreadable");
  Dump->keep(Wanted);
  EXPECT_CONTAINS(Dump->Doubts.at(0), "lacks 4.00 KiB");
}

TEST_F(Core, KeepsASharedFileButVouchesNotForIt) {
  std::ofstream(Library) << std::string(3 * Page, 'x');
  Segments.erase(Segments.begin());
  const auto Dump = open(bytes());
  EXPECT_TRUE(Dump->areas().front().IsWritable);
  EXPECT_EQ(textAt(*Dump, Module, 1), "unreadable");
  const AddressRange Wanted[] = {{Module, Module + 8}};
  EXPECT_EQ(wordIn(*Dump->keep(Wanted), Module), 0x7878787878787878U);
}

TEST_F(Core, SaysThatItIsPartial) {
  const auto Withheld = open(bytes());
  const AddressRange Wanted[] = {{Heap, Untouched + 8}};
  Withheld->keep(Wanted);
  EXPECT_CONTAINS(Withheld->Doubts.at(0), "MADV_DONTDUMP");

  const std::string Whole = bytes();
  const auto Cut = open(Whole.substr(0, Whole.size() - 1));
  EXPECT_CONTAINS(Cut->Doubts.at(0), "cut short by 4.00 KiB");
  EXPECT_EQ(textAt(*Cut, Stack, 1), "H");
  EXPECT_EQ(textAt(*Cut, Stack + Page, 1), "unreadable");
  EXPECT_CONTAINS(refusalOf(Whole.substr(0, 500)), "cut short");
  Segments.back().p_filesz = 0;
  EXPECT_CONTAINS(refusalOf(bytes()), "coredump_filter");
}

TEST_F(Core, IsToldFromOtherFiles) {
  EXPECT_CONTAINS(refusalOf(""), "empty");
  EXPECT_CONTAINS(refusalOf("\x28\xb5\x2f\xfd..."), "zstd -d");
  EXPECT_CONTAINS(refusalOf("text"), "no core file");
  EXPECT_CONTAINS(failureOf([] { openCore("/proc/self/exe"); }), "a program");
  EXPECT_CONTAINS(failureOf([] { openCore("/dev/null"); }), "no regular file");
  Machine = EM_RISCV;
  EXPECT_CONTAINS(refusalOf(bytes()), "x86-64 or AArch64");
}

TEST_F(Core, IsNotTrusted) {
  for (const auto &[Field, Value] :
       std::initializer_list<std::pair<uint64_t *, uint64_t>>{
           {&FileNote[0], UINT64_MAX / 24 + 1},
           {&FileNote[3], Module + Page},
           {&FileNote[4], UINT64_MAX},
           {&Segments[1].p_vaddr, Heap},
           {&Segments[1].p_vaddr, Untouched + 8},
           {&Segments[1].p_filesz, 2 * Page},
           {&Segments[3].p_memsz, -Page}}) {
    const uint64_t Sound = std::exchange(*Field, Value);
    EXPECT_CONTAINS(refusalOf(bytes()), "damaged") << Value;
    *Field = Sound;
  }
}

} // namespace
