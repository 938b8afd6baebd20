//===- InlineNamespaces.h - From modules' notes to the profile --*- C++ -*-===//
//
// See memprof/inline_namespaces.h.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_PROFILE_INLINENAMESPACES_H
#define MEMPROF_RUNTIME_PROFILE_INLINENAMESPACES_H

namespace mprof::rt {

/// Of the module that holds `Address`. Takes the loader's lock, and runs inside
/// a BusyScope.
void readInlineNamespacesOf(const void *Address);

/// Writes those that the profile lacks. Needs the runtime lock.
void publishInlineNamespaces();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_PROFILE_INLINENAMESPACES_H
