//===- Asker.cpp - Captures a process that waits for it -------------------===//

#include "moments/Asker.h"

#include "target/LiveTarget.h"
#include "text/Failure.h"

#include <algorithm>

namespace mprof {
namespace {

/// More than the runtime's frames, and a red zone, ever take.
constexpr uint64_t MaxWaitingBytes = 16 << 10;

/// Ends the asker's wait before its other threads go on. At exit, they would
/// run on among objects that have been destroyed.
class WaitingTarget : public Target {
public:
  WaitingTarget(std::unique_ptr<Target> Stopped, const ScanRequest &Request)
      : Inner(std::move(Stopped)), Request(Request) {
    Doubts = Inner->Doubts;
  }
  WaitingTarget(const WaitingTarget &) = delete;
  WaitingTarget &operator=(const WaitingTarget &) = delete;
  ~WaitingTarget() override {
    Request.Answer(std::uncaught_exceptions() != 0 ? EIO : 0);
  }

  uint32_t pid() const override { return Inner->pid(); }
  uint64_t pageBytes() const override { return Inner->pageBytes(); }
  const std::vector<MemoryArea> &areas() const override {
    return Inner->areas();
  }
  const std::vector<StoppedThread> &threads() const override {
    return Inner->threads();
  }
  bool read(uint64_t Address, std::span<char> Into) const override {
    return Inner->read(Address, Into);
  }
  std::unique_ptr<MemoryImage>
  keep(std::span<const AddressRange> Ranges) const override {
    std::unique_ptr<MemoryImage> Image = Inner->keep(Ranges);
    Doubts = Inner->Doubts;
    return Image;
  }
  std::optional<std::vector<AddressRange>>
  residentIn(AddressRange Range) const override {
    return Inner->residentIn(Range);
  }
  std::string pathOf(const MemoryArea &Area) const override {
    return Inner->pathOf(Area);
  }

private:
  const std::unique_ptr<Target> Inner;
  const ScanRequest &Request;
};

void cutFromStacks(std::vector<RootRange> &Roots, AddressRange Dead) {
  std::vector<RootRange> Left;
  for (const RootRange &Root : Roots) {
    if (Root.Kind != RootKind::Stack || Dead.Start >= Dead.End ||
        Dead.End <= Root.Start || Dead.Start >= Root.End) {
      Left.push_back(Root);
      continue;
    }
    if (Root.Start < Dead.Start)
      Left.emplace_back(Root).End = Dead.Start;
    if (Dead.End < Root.End)
      Left.emplace_back(Root).Start = Dead.End;
  }
  Roots = std::move(Left);
}

void forgetDeadWords(Capture &From, const StoppedThread &Asker,
                     const desk::DeadStack &Dead) {
  constexpr uint64_t RedZoneBytes = 128;
  for (const desk::Addresses &Range : Dead.Ranges)
    cutFromStacks(
        From.Roots,
        {std::max(Range.Start, Asker.StackPointer - RedZoneBytes), Range.End});
  // Those that are the program's are saved in the live frames.
  for (const uint64_t Word : Asker.Registers)
    if (const auto Found = std::ranges::find(From.Registers, Word);
        Found != From.Registers.end())
      From.Registers.erase(Found);
}

} // namespace

Capture captureAsker(const ScanRequest &Request) {
  std::unique_ptr<Target> Stopped =
      stopProcess(Request.Process, /*IsWaiting=*/true);
  const std::vector<StoppedThread> &Threads = Stopped->threads();
  const auto Found = std::ranges::find_if(Threads, [&](const StoppedThread &T) {
    return Request.Dead.Ranges[0].End - T.StackPointer < MaxWaitingBytes &&
           (T.ThreadPointer == 0 || T.ThreadPointer == Request.ThreadPointer);
  });
  std::optional<StoppedThread> Asker;
  if (Found != Threads.end())
    Asker = *Found;
  else if (Stopped->Doubts.empty())
    throw Failure("its threads' registers are not the program's, as under "
                  "valgrind or qemu; run it without the emulator");

  Capture Taken = captureProcess(
      std::make_unique<WaitingTarget>(std::move(Stopped), Request));
  if (Asker)
    forgetDeadWords(Taken, *Asker, Request.Dead);
  return Taken;
}

} // namespace mprof
