//===- ApiCall.h - How a memprof_* function opens ---------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_API_APICALL_H
#define MEMPROF_RUNTIME_API_APICALL_H

#include "recorder/Process.h"
#include "support/Lock.h"
#include "support/ThreadLocal.h"

namespace mprof::rt {

/// For a function that needs the runtime lock, but no profile.
class LockedCall {
  const BusyScope Running;
  const RuntimeLock Locked;
};

/// The same for one that needs the profile. It is false if there can be none.
class ProfileCall {
public:
  explicit operator bool() const { return HasStarted; }

private:
  const BusyScope Running;
  const bool HasStarted = startProcess();
  const RuntimeLock Locked;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_API_APICALL_H
