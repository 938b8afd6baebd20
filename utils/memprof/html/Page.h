//===- Page.h - The page of `memprof html` ----------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HTML_PAGE_H
#define MEMPROF_TOOL_HTML_PAGE_H

#include "export/Formats.h"

namespace mprof {

/// Writes one page that needs no other file and no network.
Exporter exportHtml;

} // namespace mprof

#endif // MEMPROF_TOOL_HTML_PAGE_H
