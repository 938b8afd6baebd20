//===- FiberApi.cpp - Switches that a fiber library reports ---------------===//

#include "memprof/abi.h"
#include "memprof/memprof.h"

using namespace mprof;

void *memprof_fiber_leave() {
  abi::Slot *Top = __mprof_top;
  __mprof_top = reinterpret_cast<abi::Slot *>(abi::NewFiberTop);
  return Top;
}

void memprof_fiber_return(void *State) {
  __mprof_top = static_cast<abi::Slot *>(State);
}
