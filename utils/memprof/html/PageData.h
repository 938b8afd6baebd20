//===- PageData.h - The JSON that the page shows ----------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HTML_PAGEDATA_H
#define MEMPROF_TOOL_HTML_PAGEDATA_H

#include "model/Profile.h"

namespace mprof {

/// Only the page that it is embedded in reads this, so it may change freely.
std::string pageData(const Profile &P);

} // namespace mprof

#endif // MEMPROF_TOOL_HTML_PAGEDATA_H
