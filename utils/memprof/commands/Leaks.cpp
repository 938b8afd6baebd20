#include "commands/Commands.h"
#include "text/Failure.h"

int mprof::runLeaks(const Paths &, const LeaksOptions &) { throw Failure("not built yet"); }
