//===- TypedReport.h - The report that the runtime prints -------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_API_TYPEDREPORT_H
#define MEMPROF_RUNTIME_API_TYPEDREPORT_H

namespace mprof::rt {

/// `Destination` is MEMPROF_REPORT's value. Runs inside a BusyScope.
void writeTypedReportTo(const char *Destination);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_API_TYPEDREPORT_H
