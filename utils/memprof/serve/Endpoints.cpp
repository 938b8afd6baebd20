//===- Endpoints.cpp - What each path answers -----------------------------===//

#include "serve/Endpoints.h"

#include "analysis/Selection.h"
#include "html/Page.h"
#include "text/Note.h"
#include "watch/Moment.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>

namespace mprof {
namespace {

constexpr unsigned MaxSeconds = 300;
constexpr const char *BinaryType = "application/octet-stream";

std::optional<std::string> parameterOf(const Question &Q, const char *Name) {
  const auto Found = Q.Parameters.lower_bound(Name);
  if (Found == Q.Parameters.end() || Found->first != Name)
    return std::nullopt;
  return Found->second;
}

} // namespace

Endpoints::Endpoints(const std::vector<std::string> &Targets,
                     std::string Allocator, size_t Rows)
    : Allocator(std::move(Allocator)), Books(Targets),
      Page(Rows, this->Allocator) {
  read();
  for (const auto &[Key, Member] : Books.watch().members())
    if (!Member.IsRunning)
      printNote("note: no process writes " + Member.File->path() +
                ", so it is served as it stands");
  if (Books.watch().members().empty())
    printNote("note: no process is writing a profile so far");
  if (Books.watch().followsPids())
    printNote("note: a process that lives under a second may be missed; serve "
              "the folder of profiles to count them all");
  if (findAllocators(Books.names(), this->Allocator).empty())
    printNote("warning: no allocator matches '" + this->Allocator + "' so far");
}

void Endpoints::read() {
  Books.read();
  std::vector<std::string> Warnings = Books.warnings();
  for (const std::string &Warning : Warnings)
    if (std::ranges::count(Logged, Warning) == 0)
      printNote("warning: " + Warning);
  Logged = std::move(Warnings);
}

void Endpoints::follow() {
  if (const std::unique_lock Own(Turn, std::try_to_lock); Own)
    Books.follow();
}

Reply Endpoints::difference(const Question &Q, HeapDescription Head,
                            const std::string &Of, std::chrono::seconds Span) {
  if (!Waiting.try_acquire())
    return {429, "too many requests with ?seconds= are waiting\n"};
  const std::unique_ptr<Endpoints, void (*)(Endpoints *)> Place(
      this, [](Endpoints *Self) { Self->Waiting.release(); });

  std::unique_lock Own(Turn);
  const auto Start = std::chrono::steady_clock::now();
  read();
  const AccountValues Before = valuesOf(Books, Of);
  Own.unlock();
  if (!Q.Wait(Span))
    return {503, "the wait was cut short\n"};

  Own.lock();
  Head.UnixMicros = unixMicros();
  Head.DurationMicros =
      (std::chrono::steady_clock::now() - Start) / std::chrono::microseconds(1);
  read();
  AccountValues Change = valuesOf(Books, Of), NoneFolded;
  for (size_t Id = 0; Id < Before.size(); ++Id)
    std::ranges::transform(Change[Id], Before[Id], Change[Id].begin(),
                           std::minus());
  return {200, renderHeapProfile(Books, std::move(Head), Change, NoneFolded),
          BinaryType};
}

Reply Endpoints::heapProfile(const Question &Q, const char *DefaultType) {
  const auto Seconds = parameterOf(Q, "seconds"), Leaf = parameterOf(Q, "leaf");
  const auto Named = parameterOf(Q, "allocator");
  unsigned Span = 0;
  if (Seconds && (llvm::StringRef(*Seconds).getAsInteger(10, Span) ||
                  Span == 0 || Span > MaxSeconds))
    return {400, "seconds: expected a whole number from 1 to " +
                     std::to_string(MaxSeconds) + '\n'};
  if (Leaf && Leaf != "type")
    return {400, "leaf: expected type\n"};
  if (parameterOf(Q, "debug").value_or("0") != "0")
    return Seconds || Named
               ? Reply{400, "debug: not with seconds or allocator\n"}
               : exported(/*IsPage=*/false);

  HeapDescription Head = {0, 0, DefaultType, Leaf.has_value()};
  const std::string &Of = Named ? *Named : Allocator;
  std::unique_lock Own(Turn);
  Head.UnixMicros = unixMicros();
  if (!Seconds || Named)
    read();
  // A request's text is never a glob, whose matching can take long.
  if (Named && (Named->find_first_of("*?[{\\") != std::string::npos ||
                findAllocators(Books.names(), Of).empty()))
    return {404, "allocator: none has that name\n"};
  if (!Seconds)
    return {
        200,
        renderHeapProfile(Books, std::move(Head), valuesOf(Books, Of), Folded),
        BinaryType};
  Own.unlock();
  return difference(Q, std::move(Head), Of, std::chrono::seconds(Span));
}

Reply Endpoints::exported(bool IsPage) {
  const std::scoped_lock Own(Turn);
  Books.follow();
  const std::vector<Watched> Members = membersOf(Books.watch());
  if (Members.empty())
    return {503, "no process is writing a profile\n"};
  const Moment Now =
      readMoment(Members, Books.watch().warnings(), /*KeepsProcesses=*/false);
  Reply R;
  llvm::raw_string_ostream Out(R.Body);
  if (IsPage) {
    R.ContentType = "text/html; charset=utf-8";
    exportHtml(Now.Sum, {}, Out);
    return R;
  }
  const std::vector<AllocatorId> Found = findAllocators(Now.Sum, Allocator);
  if (Found.size() != 1)
    return {400, "debug: --allocator must match one allocator\n"};
  exportHeapText(Now.Sum, {Metric::Live, Found.front()}, Out);
  return R;
}

Reply Endpoints::answer(const Question &Q) {
  if (Q.Path == "/")
    return exported(/*IsPage=*/true);
  if (Q.Path == "/debug/pprof/heap")
    return heapProfile(Q, nullptr);
  if (Q.Path == "/debug/pprof/allocs")
    return heapProfile(Q, "alloc_space");
  if (Q.Path != "/metrics")
    return {404, "there are /, /metrics, /debug/pprof/heap and "
                 "/debug/pprof/allocs\n"};
  const std::scoped_lock Own(Turn);
  read();
  return {200, Page.render(Books), "text/plain; version=0.0.4"};
}

} // namespace mprof
