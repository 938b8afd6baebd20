//===- Registers.h - A thread's registers, as ELF notes ---------*- C++ -*-===//
//
// ptrace and core files give the same sets, under the same numbers.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_REGISTERS_H
#define MEMPROF_TOOL_TARGET_REGISTERS_H

#include "target/Target.h"

namespace mprof {

enum class Processor : uint8_t { Amd64, AArch64 };

#ifdef __aarch64__
inline constexpr Processor ThisProcessor = Processor::AArch64;
#else
inline constexpr Processor ThisProcessor = Processor::Amd64;
#endif

/// The types of the sets that may hold a pointer. NT_PRSTATUS is the first.
std::span<const uint32_t> registerSetsOf(Processor Kind);

/// For NT_PRSTATUS, `Bytes` starts at the general registers. False if they are
/// too few.
bool addRegisterSet(StoppedThread &Thread, Processor Kind, uint32_t Type,
                    std::span<const char> Bytes);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_REGISTERS_H
