//===- Analyst.cpp - Scans captures while the program runs on -------------===//

#include "moments/Analyst.h"

#include "model/ProfileBuilder.h"
#include "scan/Scanner.h"
#include "text/Progress.h"
#include "text/Units.h"

namespace mprof {
namespace {

Profile scanOrSayWhyNot(Capture Taken, const std::string &Name) {
  const RunInfo Run = Taken.Snapshot.Run;
  try {
    return scanCapture(std::move(Taken), Name);
  } catch (const std::bad_alloc &) {
    return failedScan(Run.key(), Name, Run.DurationMicros,
                      "memprof ran out of memory; give it more, or scan a "
                      "smaller heap with --scan SIZE");
  } catch (const std::exception &Problem) {
    // This must not cost the program's exit status.
    return failedScan(Run.key(), Name, Run.DurationMicros, Problem.what());
  }
}

} // namespace

uint64_t bytesHeldBy(const Capture &Taken) {
  uint64_t Bytes = Taken.Blocks.size() * sizeof(HeapBlock) +
                   Taken.Snapshot.Records.size() * sizeof(Record);
  if (Taken.Memory)
    for (const ImagePiece &Piece : Taken.Memory->Pieces)
      Bytes += Piece.size();
  return Bytes;
}

Profile failedScan(const ProcessKey &Of, std::string Name, uint64_t Micros,
                   std::string_view Reason) {
  Scan Failed;
  Failed.Name = std::move(Name);
  Failed.Pid = Of.Pid;
  Failed.Micros = Micros;
  Failed.Warnings.emplace_back(Reason);
  ProfileBuilder Empty;
  Empty.addScan(std::move(Failed));
  return Empty.finish();
}

Analyst::Analyst(std::function<void()> Wake)
    : Worker([this, Wake = std::move(Wake)] { work(Wake); }) {}

Analyst::~Analyst() {
  using namespace std::chrono_literals;
  Progress Meter;
  const auto Start = std::chrono::steady_clock::now();
  std::unique_lock Lock(Guard);
  IsClosing = true;
  Changed.notify_all();
  while (!Changed.wait_for(Lock, 100ms, [&] { return UnfinishedCount == 0; }))
    if (Meter.isDue())
      Meter.show(
          "finishing " + formatCount(UnfinishedCount, "scan") + " of " +
          formatBytes(UnfinishedBytes) + ", " +
          std::to_string((std::chrono::steady_clock::now() - Start) / 1s) +
          " s so far");
  Lock.unlock();
  Worker.join();
}

void Analyst::add(Capture Taken, std::string Name, Receiver Receive) {
  const std::scoped_lock Lock(Guard);
  UnfinishedBytes += bytesHeldBy(Taken);
  ++UnfinishedCount;
  Jobs.push_back({std::move(Taken), std::move(Name), std::move(Receive)});
  Changed.notify_all();
}

bool Analyst::isBehind() {
  constexpr uint64_t MaxBytes = 128 << 20, MaxCount = 32;
  const std::scoped_lock Lock(Guard);
  return UnfinishedBytes > MaxBytes || UnfinishedCount >= MaxCount;
}

void Analyst::work(const std::function<void()> &Wake) {
  for (std::unique_lock Lock(Guard);;) {
    Changed.wait(Lock, [&] { return IsClosing || !Jobs.empty(); });
    if (Jobs.empty())
      return;
    Job Next = std::move(Jobs.front());
    Jobs.pop_front();
    Lock.unlock();
    const uint64_t Bytes = bytesHeldBy(Next.Taken);
    Next.Receive(scanOrSayWhyNot(std::move(Next.Taken), Next.Name));
    Lock.lock();
    UnfinishedBytes -= Bytes;
    --UnfinishedCount;
    Changed.notify_all();
    Wake();
  }
}

} // namespace mprof
