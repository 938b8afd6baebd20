#include "scan/Scanner.h"

mprof::Profile mprof::scanCapture(Capture From, std::string Name) {
  From.Snapshot.Scans.push_back({.Name = std::move(Name)});
  return std::move(From.Snapshot);
}
