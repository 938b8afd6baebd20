//===- Names.h - Shorter names for people -----------------------*- C++ -*-===//
//
// The results still need `printable`, and different things may share one.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TEXT_NAMES_H
#define MEMPROF_TOOL_TEXT_NAMES_H

#include "model/Profile.h"

namespace mprof {

/// `std::string` for `std::basic_string<char>`, and so on, wherever it occurs.
std::string readableName(std::string_view CanonicalName);

/// The same for the display name, if there is one; `<unknown>` for no type.
std::string readableName(const Type &T);

/// The name, or what stands for one, such as `(base)`.
std::string readableName(const Field &F);

/// `ns::Box::put` for `ns::Box<int>::put<long>(long) const`.
std::string shortFunctionName(std::string_view Demangled);

/// `std::map node` for `std::map<int, Trade> node`.
std::string withoutArguments(std::string_view Name);

/// `Box::items` for `a::b::Box::items`, if one scope is `Kept`.
std::string withoutScopes(std::string Name, size_t Kept);

/// Where cutting `printable` text to `Width` would lose a template argument
/// that is the user's own type, drops scopes and then the other arguments:
/// `flat_hash_map<...Trade...> slot`. The result may still be too wide.
std::string shortenAroundOwnType(std::string_view Name, size_t Width);

/// That, and then `elide`.
std::string fitName(std::string_view Name, size_t Width);

/// For each path, its shortest end that no other of them has: `util.c`, or
/// `net/util.c` where there is a `db/util.c` too. The paths are distinct.
std::vector<std::string_view>
shortestEnds(const std::vector<std::string_view> &Paths);

} // namespace mprof

#endif // MEMPROF_TOOL_TEXT_NAMES_H
