//===- EventCounters.h - Events that the program counts ---------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_API_EVENTCOUNTERS_H
#define MEMPROF_RUNTIME_API_EVENTCOUNTERS_H

#include "support/Text.h"

namespace mprof::rt {

/// The typed report's last section. Needs the runtime lock.
void printEventCounters(Text &Out);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_API_EVENTCOUNTERS_H
