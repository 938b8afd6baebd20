//===- inline_namespaces.h - How names lose inline namespaces ---*- C++ -*-===//
//
// The front end gives an object one ELF note for each inline namespace, such as
// `fmt::v9`. The runtime copies them into the profile, and the tool drops them
// from demangled names. Not for users.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_INLINE_NAMESPACES_H
#define MEMPROF_INLINE_NAMESPACES_H

#include <stdint.h>

#include <string_view>

namespace mprof::inline_namespaces {

inline constexpr char NoteOwner[] = "MemProf";
static_assert(sizeof NoteOwner % 4 == 0, "the name needs no padding");

/// The description is the qualified name, with no other inline namespace in it.
/// Tools read the lowest numbers as GNU's.
inline constexpr uint32_t NoteType = 0x4d50;

/// These are in nearly every object, so they get no note. The tool knows them.
constexpr bool isStandard(std::string_view Name) {
  return Name.starts_with("std::") || Name.starts_with("__gnu_cxx::");
}

} // namespace mprof::inline_namespaces

#endif // MEMPROF_INLINE_NAMESPACES_H
