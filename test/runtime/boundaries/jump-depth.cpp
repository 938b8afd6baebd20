// A `jmp_buf` of code that was not rebuilt holds a depth below 2^24. A jump to a
// deeper one leaves the skipped frames, and never cuts to a wrong depth.
//
// RUN: %cxx -O2 -I%include %s -o %t && %run %t

#include <memprof/abi.h>
#include <memprof/memprof.h>

#include <csetjmp>
#include <cstdint>

using namespace mprof::abi;

// Real recursion this deep would need half a gigabyte of machine stack.
MEMPROF_NO_INSTRUMENT static void takeSlots(long count) {
  for (; count > 0; --count) {
    if (reinterpret_cast<uintptr_t>(__mprof_top) % ChunkBytes == 0)
      __mprof_top = __mprof_next_chunk(__mprof_top);
    ++__mprof_top;
  }
}

MEMPROF_NO_INSTRUMENT static long slotsLeftByJump() {
  static jmp_buf target;
  Slot *const before = __mprof_top;
  if (!setjmp(target)) {
    takeSlots(3);
    longjmp(target, 1);
  }
  return __mprof_top - before;
}

MEMPROF_NO_INSTRUMENT int main() {
  takeSlots((1 << 24) - 1);
  if (slotsLeftByJump() != 0)
    return 1;
  takeSlots(1);
  return slotsLeftByJump() == 3 ? 0 : 2;
}
