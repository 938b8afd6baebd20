//===- PageScans.h - The scans in the page's JSON ---------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HTML_PAGESCANS_H
#define MEMPROF_TOOL_HTML_PAGESCANS_H

#include "html/Digest.h"
#include "html/PageJson.h"

namespace mprof {

/// Adds `scans`, and `firstScan`: the index of the one to show at first.
void writePageScans(const Profile &P, const Digest &Rows, PageJson &Json);

} // namespace mprof

#endif // MEMPROF_TOOL_HTML_PAGESCANS_H
