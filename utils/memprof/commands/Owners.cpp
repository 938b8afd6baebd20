#include "commands/Commands.h"
#include "text/Failure.h"

int mprof::runOwners(const Paths &, const Query &) { throw Failure("not built yet"); }
