#include "commands/Commands.h"
#include "text/Failure.h"

int mprof::runRss(const Paths &, const Query &) { throw Failure("not built yet"); }
