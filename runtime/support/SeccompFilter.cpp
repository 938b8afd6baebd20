//===- SeccompFilter.cpp - What a seccomp filter says of a call -----------===//
//
// An interpreter for classic BPF. libpcap has one, but the runtime may link
// nothing but libc.
//
//===----------------------------------------------------------------------===//

#include "support/SeccompFilter.h"

#include <stdint.h>
#include <string.h>

#include <optional>

namespace mprof::rt {
namespace {

std::optional<uint32_t> calculate(unsigned Operation, uint32_t A, uint32_t B) {
  switch (Operation) {
  case BPF_ADD:
    return A + B;
  case BPF_SUB:
    return A - B;
  case BPF_MUL:
    return A * B;
  case BPF_DIV:
    return B ? std::optional(A / B) : std::nullopt;
  case BPF_AND:
    return A & B;
  case BPF_OR:
    return A | B;
  case BPF_XOR:
    return A ^ B;
  case BPF_LSH:
    return A << B % 32;
  case BPF_RSH:
    return A >> B % 32;
  case BPF_NEG:
    return -A;
  default:
    return std::nullopt;
  }
}

/// How many instructions a jump skips.
size_t distanceOf(const sock_filter &Jump, uint32_t A, uint32_t B) {
  switch (BPF_OP(Jump.code)) {
  case BPF_JEQ:
    return A == B ? Jump.jt : Jump.jf;
  case BPF_JGT:
    return A > B ? Jump.jt : Jump.jf;
  case BPF_JGE:
    return A >= B ? Jump.jt : Jump.jf;
  case BPF_JSET:
    return A & B ? Jump.jt : Jump.jf;
  default:
    return Jump.k;
  }
}

std::optional<uint32_t> load(const sock_filter &Load, const seccomp_data &Call,
                             const uint32_t *Scratch) {
  uint32_t Word = 0;
  switch (BPF_MODE(Load.code)) {
  case BPF_IMM:
    return Load.k;
  case BPF_LEN:
    return sizeof Call;
  case BPF_MEM:
    return Scratch[Load.k % BPF_MEMWORDS];
  default:
    if (Load.k > sizeof Call - sizeof Word)
      return std::nullopt;
    memcpy(&Word, reinterpret_cast<const char *>(&Call) + Load.k, sizeof Word);
    return Word;
  }
}

} // namespace

bool filterAllows(std::span<const sock_filter> Program,
                  const seccomp_data &Call) {
  std::optional<uint32_t> A = 0, X = 0;
  uint32_t Scratch[BPF_MEMWORDS] = {};
  for (size_t At = 0; At < Program.size() && A && X; ++At) {
    const sock_filter &Step = Program[At];
    const uint32_t Operand = BPF_SRC(Step.code) == BPF_X ? *X : Step.k;
    switch (BPF_CLASS(Step.code)) {
    case BPF_LD:
      A = load(Step, Call, Scratch);
      break;
    case BPF_LDX:
      X = load(Step, Call, Scratch);
      break;
    case BPF_ST:
      Scratch[Step.k % BPF_MEMWORDS] = *A;
      break;
    case BPF_STX:
      Scratch[Step.k % BPF_MEMWORDS] = *X;
      break;
    case BPF_ALU:
      A = calculate(BPF_OP(Step.code), *A, Operand);
      break;
    case BPF_JMP:
      At += distanceOf(Step, *A, Operand);
      break;
    case BPF_RET: {
      const uint32_t Action = (BPF_RVAL(Step.code) == BPF_A ? *A : Step.k) &
                              SECCOMP_RET_ACTION_FULL;
      return Action == SECCOMP_RET_ALLOW || Action == SECCOMP_RET_LOG;
    }
    default:
      A = X = BPF_MISCOP(Step.code) == BPF_TAX ? *A : *X;
    }
  }
  return false;
}

} // namespace mprof::rt
