//===- SeccompFilter.h - What a seccomp filter says of a call ---*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SUPPORT_SECCOMPFILTER_H
#define MEMPROF_RUNTIME_SUPPORT_SECCOMPFILTER_H

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <span>

namespace mprof::rt {

/// Runs a filter as the kernel would, and returns whether it lets the call
/// through, and at most logs it. A malformed filter allows nothing.
bool filterAllows(std::span<const sock_filter> Program,
                  const seccomp_data &Call);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_SECCOMPFILTER_H
