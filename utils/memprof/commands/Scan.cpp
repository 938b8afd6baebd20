#include "commands/Commands.h"
#include "text/Failure.h"

int mprof::runScan(const ScanOptions &) { throw Failure("not built yet"); }
