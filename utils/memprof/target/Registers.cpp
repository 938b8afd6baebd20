//===- Registers.cpp - A thread's registers, as ELF notes -----------------===//

#include "target/Registers.h"

#include "llvm/Support/Endian.h"

#include <elf.h>

namespace mprof {

std::span<const uint32_t> registerSetsOf(Processor Kind) {
  static constexpr uint32_t OfX86[] = {NT_PRSTATUS, NT_PRFPREG, NT_X86_XSTATE};
  static constexpr uint32_t OfArm[] = {NT_PRSTATUS, NT_PRFPREG, NT_ARM_TLS,
                                       NT_ARM_SVE};
  if (Kind == Processor::Amd64)
    return OfX86;
  return OfArm;
}

bool addRegisterSet(StoppedThread &Thread, Processor Kind, uint32_t Type,
                    std::span<const char> Bytes) {
  // Places in each processor's `user_regs_struct`.
  enum { Rip = 16, Rsp = 19, FsBase = 21, X86Words = 27 };
  enum { Sp = 31, Pc = 32, ArmWords = 34 };
  const auto WordAt = [Bytes](size_t Index) {
    return llvm::support::endian::read64le(Bytes.data() + Index * 8);
  };

  size_t Count = Bytes.size() / 8;
  if (Type == NT_PRSTATUS) {
    const bool IsX86 = Kind == Processor::Amd64;
    const size_t Needed = IsX86 ? size_t{X86Words} : size_t{ArmWords};
    if (Count < Needed)
      return false;
    Count = Needed;
    Thread.StackPointer = IsX86 ? WordAt(Rsp) : WordAt(Sp);
    Thread.ProgramCounter = IsX86 ? WordAt(Rip) : WordAt(Pc);
    if (IsX86)
      Thread.ThreadPointer = WordAt(FsBase);
  } else if (Type == NT_ARM_TLS && Count != 0) {
    Thread.ThreadPointer = WordAt(0);
  }
  for (size_t Index = 0; Index < Count; ++Index)
    if (const uint64_t Word = WordAt(Index))
      Thread.Registers.push_back(Word);
  return true;
}

} // namespace mprof
