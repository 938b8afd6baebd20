//===- NewExports.h - Hides operator new from plugins -----------*- C++ -*-===//
//
// A C program has no `operator new`, so a C++ plugin that it opens gets its own
// or its library's. The runtime's would come before both. So before such a
// program opens anything, the runtime marks those symbols as local in its own
// symbol table. The plugin's blocks still count, when they reach `malloc`.
//
// The exception is code that was linked against the runtime with no shared C++
// library, and so has no other `operator new`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_HOOKS_NEWEXPORTS_H
#define MEMPROF_RUNTIME_HOOKS_NEWEXPORTS_H

namespace mprof::rt {

/// Comes before the loader opens `Path`.
void adjustNewExportsFor(const char *Path);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_HOOKS_NEWEXPORTS_H
