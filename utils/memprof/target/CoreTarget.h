//===- CoreTarget.h - A core file, as a target ------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_CORETARGET_H
#define MEMPROF_TOOL_TARGET_CORETARGET_H

#include "target/Target.h"

namespace mprof {

/// What a core lacks of mapped files is read from the files as they are now.
/// `read` fails for an area that may be shared and writable, since its file may
/// have changed. Throws a Failure that names the cause and a cure.
std::unique_ptr<Target> openCore(const std::string &Path);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_CORETARGET_H
