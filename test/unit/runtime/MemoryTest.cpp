//===- MemoryTest.cpp - Slabs, and blocks too large for them --------------===//

#include "Harness.h"

#include "support/Memory.h"

#include <cstring>
#include <random>

using namespace mprof::rt;

namespace {

constexpr size_t KiB = 1024;

/// Checks a fresh block, and dirties it, so that one which overlaps it fails.
void claim(void *Block, size_t Bytes, size_t Alignment) {
  const auto Start = reinterpret_cast<uintptr_t>(Block);
  ASSERT_EQ(Start % Alignment, 0U);
  const LastingMapping *In = lastingMappings();
  while (In && (Start < In->Start || Start + Bytes > In->End))
    In = In->Next;
  ASSERT_NE(In, nullptr) << Bytes << " bytes lie in no mapping";
  static const char Zeros[512 * KiB] = {};
  ASSERT_EQ(memcmp(Block, Zeros, Bytes), 0) << Bytes;
  memset(Block, 1, Bytes);
}

RUNTIME_TEST(Memory, BlocksAreZeroAlignedAndApart) {
  std::mt19937 Random(1);
  for (int I = 0; I < 3000; ++I) {
    const size_t Bytes = 1 + Random() % (size_t{1} << Random() % 18);
    const size_t Alignment = size_t{1} << Random() % 13;
    ASSERT_NO_FATAL_FAILURE(
        claim(allocateForever(Bytes, Alignment), Bytes, Alignment));
  }
}

RUNTIME_TEST(Memory, ASlabIsUsedToItsLastByte) {
  auto *Last = static_cast<char *>(allocateForever(1, 1));
  const LastingMapping *First = lastingMappings();
  for (char *Next = Last; lastingMappings() == First;
       Next = static_cast<char *>(allocateForever(1, 1)))
    Last = Next;
  EXPECT_EQ(reinterpret_cast<uintptr_t>(Last), First->End - 1);
  EXPECT_EQ(mappedBytes(), 2 * 256 * KiB);
}

RUNTIME_TEST(Memory, ABlockOver64KiBHasAMappingOfItsOwn) {
  allocateForever(1);
  const size_t Before = mappedBytes();
  claim(allocateForever(64 * KiB), 64 * KiB, 8);
  EXPECT_EQ(mappedBytes(), Before);
  claim(allocateForever(64 * KiB + 1), 64 * KiB + 1, 8);
  EXPECT_EQ(mappedBytes(), Before + 64 * KiB + 1);
}

char *Uninherited[12];
size_t bytesOf(size_t Index) { return 256 * KiB - 1 + Index % 3; }

RUNTIME_TEST(Memory, AChildFindsUninheritedPagesOfAnySizeZeroed) {
  for (size_t I = 0; I < std::size(Uninherited); ++I) {
    Uninherited[I] = static_cast<char *>(mapUninheritedPages(bytesOf(I)));
    claim(Uninherited[I], bytesOf(I), pageSize());
  }
  runInChild([] {
    for (size_t I = 0; I < std::size(Uninherited); ++I)
      claim(Uninherited[I], bytesOf(I), pageSize());
  });
  // As a child does where the kernel has not.
  wipeUninheritedPages(false);
  for (size_t I = 0; I < std::size(Uninherited); ++I)
    claim(Uninherited[I], bytesOf(I), pageSize());
}

} // namespace
