//===- InlineNamespaces.h - Drops them from demangled names -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_MODEL_INLINENAMESPACES_H
#define MEMPROF_TOOL_MODEL_INLINENAMESPACES_H

#include <set>
#include <string>
#include <string_view>

namespace mprof {

/// `absl::Cord::Append()` for `absl::lts_20240722::Cord::Append()`. Those of
/// the C++ libraries and Abseil need not be `Listed`.
std::string withoutInlineNamespaces(std::string_view Name,
                                    const std::set<std::string_view> &Listed);

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_INLINENAMESPACES_H
