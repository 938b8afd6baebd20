//===- LiveMemoryTest.cpp - Copying a process leaves it as it was ---------===//

#include "ScannedChild.h"

#include "target/CopyBuffer.h"
#include "target/LiveTarget.h"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sys/mman.h>

using namespace mprof;
using namespace mprof::test;

namespace {

const uint64_t Page = sysconf(_SC_PAGESIZE);

/// A mapping that a child has at the same address.
struct Pages : AddressRange {
  explicit Pages(uint64_t Count, int Flags = MAP_PRIVATE | MAP_ANONYMOUS,
                 int File = -1)
      : Words(static_cast<uint64_t *>(mmap(nullptr, Count * Page,
                                           PROT_READ | PROT_WRITE,
                                           Flags | MAP_NORESERVE, File, 0))) {
    Start = reinterpret_cast<uintptr_t>(Words);
    End = Start + Count * Page;
    madvise(Words, size(), MADV_NOHUGEPAGE);
  }
  Pages(const Pages &) = delete;
  Pages &operator=(const Pages &) = delete;
  ~Pages() { munmap(Words, size()); }

  volatile uint64_t &operator[](uint64_t Index) const {
    return Words[Index * Page / 8];
  }
  uint64_t at(uint64_t Index) const { return Start + Index * Page; }
  std::unique_ptr<MemoryImage> keptBy(const Target &Stopped) const {
    return Stopped.keep({static_cast<const AddressRange *>(this), 1});
  }

  uint64_t *Words;
};

template <class List> uint64_t bytesIn(const List &Ranges) {
  uint64_t Bytes = 0;
  for (const AddressRange &Range : Ranges)
    Bytes += Range.size();
  return Bytes;
}

uint64_t totalKiB(uint32_t Pid, const char *Name) {
  const auto Text = readIfAllowed(procFolder(Pid) + "/smaps_rollup");
  return std::stoull(std::string(valueIn(Text.value_or(""), Name)));
}

TEST(LiveMemory, KeepsOnlyWhatWasWritten) {
  const Pages Sparse((8ULL << 30) / Page);
  if (Sparse.Words == MAP_FAILED)
    GTEST_SKIP() << "no overcommit";
  const uint64_t Last = Sparse.size() / Page - 1;
  Sparse[1] = 1; // Shared since the fork.
  Sparse[2] = 2;
  const ScannedChild Child([&](ScannedChild &Parent) {
    Sparse[3] = Sparse[0] + Sparse[4] + 3; // Two pages of zeros.
    Sparse[5] = 5;
    mprotect(Sparse.Words + 5 * Page / 8, Page, PROT_NONE);
    Sparse[Last] = Last;
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  const auto Stopped = stopProcess(Child.Pid);
  const uint64_t Rss = totalKiB(Child.Pid, "Rss:");
  const auto Image = Sparse.keptBy(*Stopped);
  EXPECT_EQ(bytesIn(Image->Pieces), 5 * Page);
  for (const uint64_t Index : std::array<uint64_t, 5>{1, 2, 3, 5, Last})
    EXPECT_EQ(wordIn(*Image, Sparse.at(Index)), Index);
  EXPECT_EQ(totalKiB(Child.Pid, "Rss:"), Rss);
  EXPECT_TRUE(Stopped->Doubts.empty());
  for (const MemoryArea &Area : Stopped->areas())
    EXPECT_EQ(bytesIn(Stopped->residentIn(Area).value_or(
                  std::vector<AddressRange>())),
              Area.ResidentBytes)
        << Area.Name;
}

TEST(LiveMemory, CopiesManyBatchesAndUnsharesNothing) {
  constexpr uint64_t Bytes = 24 << 20;
  const Pages Heap(Bytes / Page);
  for (uint64_t Index = 0; Index < Bytes / Page; Index += 3)
    Heap[Index] = Index + 1;
  const auto IsWritten = [](uint64_t Index) {
    return Index % 3 == 0 || Index % 7 != 0 || Index > 3000;
  };
  const ScannedChild Child([&](ScannedChild &Parent) {
    for (uint64_t Index = 0; Index < Bytes / Page; ++Index)
      if (IsWritten(Index) && (Index % 3 != 0 || Index > 3000))
        Heap[Index] = Index + 1;
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  const auto Stopped = stopProcess(Child.Pid);
  const uint64_t Private = totalKiB(Child.Pid, "Private_Dirty:");
  const auto Image = Heap.keptBy(*Stopped);
  // Its pages also become its own as we write to ours.
  EXPECT_LT(totalKiB(Child.Pid, "Private_Dirty:"),
            Private + (100 * Page >> 10));
  for (uint64_t Index = 0; Index < Bytes / Page; ++Index)
    ASSERT_EQ(wordIn(*Image, Heap.at(Index)),
              IsWritten(Index) ? std::optional(Index + 1) : std::nullopt);
}

TEST(LiveMemory, ReadsSharedPagesFromTheirFile) {
  std::string Path = testing::TempDir() + "shared\nXXXXXX";
  const int File = mkstemp(Path.data());
  ASSERT_EQ(ftruncate(File, static_cast<off_t>(3 * Page + 8)), 0);
  const Pages Shared(5, MAP_SHARED, File),
      Anonymous(64, MAP_SHARED | MAP_ANONYMOUS);
  close(File);
  Shared[3] = 3;
  const ScannedChild Child([&](ScannedChild &Parent) {
    Anonymous[7] = 7;
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  const auto Stopped = stopProcess(Child.Pid);
  const uint64_t Rss = totalKiB(Child.Pid, "Rss:");
  EXPECT_EQ(wordIn(*Shared.keptBy(*Stopped), Shared.at(3)), 3U);
  EXPECT_EQ(wordIn(*Anonymous.keptBy(*Stopped), Anonymous.at(7)), 7U);
  EXPECT_EQ(totalKiB(Child.Pid, "Rss:"), Rss);
  EXPECT_TRUE(Stopped->Doubts.empty());
  EXPECT_TRUE(std::filesystem::equivalent(
      Stopped->pathOf(overlapping(Stopped->areas(), Shared).front()), Path));
  unlink(Path.c_str());
}

TEST(LiveMemory, LeavesOutTooMuchOfFiles) {
  // Each mapping of the one file counts.
  constexpr uint64_t FileBytes = 4 << 20, Count = (1 << 30) / FileBytes;
  std::string Path = testing::TempDir() + "databaseXXXXXX";
  const int File = mkstemp(Path.data());
  const std::string Data(FileBytes, 'x');
  ASSERT_EQ(write(File, Data.data(), FileBytes), std::ssize(Data));
  const Pages Whole((Count + 1) * FileBytes / Page);
  for (uint64_t Index = 0; Index <= Count; ++Index)
    ASSERT_NE(mmap(Whole.Words + Index * FileBytes / 8, FileBytes,
                   PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, File, 0),
              MAP_FAILED);
  close(File);
  const ScannedChild Child(idleChild);
  ASSERT_TRUE(Child.hear());
  const auto Stopped = stopProcess(Child.Pid);
  EXPECT_EQ(bytesIn(Whole.keptBy(*Stopped)->Pieces), 0U);
  EXPECT_CONTAINS(Stopped->Doubts.at(0), "1.00 GiB of files");
  unlink(Path.c_str());
}

TEST(LiveMemory, SpillsWhatDoesNotFit) {
  setenv("TMPDIR", "/nonexistent", 1);
  EXPECT_EQ(failureOf([] { CopyBuffer(Page, 2 * Page); }), "");
  EXPECT_CONTAINS(failureOf([] { CopyBuffer(Page, 2 * Page - 1); }),
                  "set TMPDIR");
  setenv("TMPDIR", "/tmp", 1);
  const CopyBuffer Spilled(Page, 0);
  EXPECT_EQ(++Spilled.data()[Page - 1], 1);
  EXPECT_CONTAINS(readIfAllowed("/proc/self/maps").value_or(""),
                  "/tmp/memprof-");
}

TEST(LiveMemory, HeedsTheTightestCgroup) {
  std::string Root = testing::TempDir() + "rootXXXXXX";
  ASSERT_TRUE(mkdtemp(Root.data()));
  const auto Write = [&](const std::string &Path, const char *Text) {
    std::filesystem::create_directories(
        std::filesystem::path(Root + Path).parent_path());
    std::ofstream(Root + Path) << Text;
  };
  Write("/proc/meminfo", "MemFree: 1 kB\nMemAvailable:   100 kB\n");
  Write("/proc/self/cgroup", "4:memory:/old\n0::/outer/inner\n");
  Write("/sys/fs/cgroup/outer/inner/memory.max", "max\n");
  EXPECT_EQ(availableMemory(Root), 102400U);
  Write("/sys/fs/cgroup/outer/memory.max", "9000\n");
  Write("/sys/fs/cgroup/outer/memory.current", "3000\n");
  Write("/sys/fs/cgroup/outer/memory.stat", "anon 5\ninactive_file 1000\n");
  EXPECT_EQ(availableMemory(Root), 7000U);
  Write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "500\n");
  Write("/sys/fs/cgroup/memory/memory.usage_in_bytes", "600\n");
  EXPECT_EQ(availableMemory(Root), 0U);
  std::filesystem::remove_all(Root);
}

} // namespace
