//===- Command.cpp - What the wrappers add --------------------------------===//
//
// Programs are linked against a stand-in for the runtime, which has its soname
// but no malloc. The runtime is then loaded before any allocator, yet the
// linker resolves malloc and operator new as it would in the plain build.
//
//===----------------------------------------------------------------------===//

#include "Command.h"

#include "Pools.h"

namespace mprof::wrapper {
namespace {

void append(Words &Line, const Words &More) {
  Line.insert(Line.end(), More.begin(), More.end());
}

/// Unlike -Wl, this leaves commas in paths alone.
void appendForLinker(Words &Line, const Words &More) {
  for (const std::string &Word : More)
    append(Line, {"-Xlinker", Word});
}

Words leadingArguments(bool Instrument, const Invocation &Job,
                       const std::string &LibDir) {
  Words Line = {"-isystem", LibDir + "/memprof/include"};
  // Clang 19 loads a pass plugin too late for its front-end half.
  if (Instrument)
    append(Line, {"-fplugin=" + LibDir + "/MemProf.so",
                  "-fpass-plugin=" + LibDir + "/MemProf.so"});
  if (Job.Links && !Job.Static && !Job.LacksLibc)
    appendForLinker(Line,
                    {"--push-state", "--no-as-needed",
                     LibDir + "/memprof/libmemprof_rt.so", "--pop-state"});
  return Line;
}

Words trailingArguments(const Invocation &Job, const std::string &LibDir) {
  Words Line;
  if (Job.Static) {
    appendForLinker(Line, {LibDir + "/libmemprof_rt.a"});
    return Line;
  }
  // The runtime would bring libc in, so it comes only if an object calls it.
  if (Job.LacksLibc)
    appendForLinker(Line,
                    {"--push-state", "--as-needed", "-Bdynamic",
                     LibDir + "/memprof/libmemprof_rt.so", "--pop-state"});
  // Last, so that a library in our folder never hides one in the user's.
  if (LibDir != "/usr/lib")
    appendForLinker(Line, {"-rpath", LibDir});
  return Line;
}

} // namespace

bool instruments(const Arguments &User, const Invocation &Job) {
  return User.WantsInstrumentation && !Job.Freestanding && !Job.LacksLibc &&
         Job.ForeignTarget.empty();
}

Words composeArguments(const Arguments &User, const Invocation &Job,
                       const std::string &LibDir) {
  if (!Job.HasInputs)
    return User.Forwarded;

  Invocation Ours = Job;
  Ours.Links &= Job.ForeignTarget.empty();
  const bool Instrument = instruments(User, Job);

  Words Line = {"--start-no-unused-arguments"};
  append(Line, leadingArguments(Instrument, Ours, LibDir));
  if (Instrument)
    append(Line, argumentsForPools(User.Pools, LibDir));
  Line.emplace_back("--end-no-unused-arguments");
  append(Line, User.Forwarded);
  if (Ours.Links) {
    // After a "--", Clang would take our options for files.
    std::erase(Line, "--");
    append(Line, trailingArguments(Ours, LibDir));
  }
  return Line;
}

} // namespace mprof::wrapper
