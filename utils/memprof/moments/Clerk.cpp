//===- Clerk.cpp - Takes the requests for scans ---------------------------===//

#include "moments/Clerk.h"

#include "process/ProcessTable.h"
#include "text/Failure.h"

#include <algorithm>
#include <climits>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace mprof {
namespace {

constexpr size_t TicketCount = std::extent_v<decltype(desk::Desk::Tickets)>;

std::atomic_ref<uint32_t> sharedWord(uint32_t &Word) {
  return std::atomic_ref(Word);
}

void wakeAllOn(uint32_t &Word) {
  syscall(SYS_futex, &Word, FUTEX_WAKE, INT_MAX);
}

void answerTicket(desk::Ticket &Ticket, uint32_t Waiting) {
  if (sharedWord(Ticket.State).compare_exchange_strong(Waiting, desk::Answered))
    wakeAllOn(Ticket.State);
}

} // namespace

/// Has the kernel close the desk and answer all tickets if this thread dies.
/// The list is in our own memory, laid out like the desk, since the kernel
/// finds each word at one distance from its entry.
class Clerk::DeathNotice {
public:
  explicit DeathNotice(desk::Desk &Shared) {
    const auto *Base = reinterpret_cast<const char *>(&Shared);
    Head = {{}, Base - Entries, nullptr};
    robust_list *Last = &Head.list;
    const auto Add = [&](const uint32_t &Word) {
      const auto Offset = reinterpret_cast<const char *>(&Word) - Base;
      Last = Last->next = new (Entries + Offset) robust_list{&Head.list};
    };
    Add(Shared.Clerk);
    for (const desk::Ticket &Each : Shared.Tickets)
      Add(Each.State);
    size_t Bytes = 0;
    if (syscall(SYS_get_robust_list, 0, &Before, &Bytes) != 0 ||
        syscall(SYS_set_robust_list, &Head, sizeof Head) != 0)
      throw Failure("cannot use robust futexes", errno);
  }
  DeathNotice(const DeathNotice &) = delete;
  DeathNotice &operator=(const DeathNotice &) = delete;
  ~DeathNotice() { syscall(SYS_set_robust_list, Before, sizeof Head); }

private:
  robust_list_head Head, *Before = nullptr;
  alignas(desk::Desk) char Entries[sizeof(desk::Desk)] = {};
};

Clerk::Clerk(const ScanPlan &Plan, uint64_t RunId)
    : Waiting(gettid() | FUTEX_WAITERS) {
  constexpr const char *Subject = "cannot share memory with the program";
  // Going past this limit would raise SIGXFSZ.
  if (rlimit Limit = {};
      getrlimit(RLIMIT_FSIZE, &Limit) == 0 && Limit.rlim_cur < sizeof *Shared)
    throw Failure(Subject, "files are limited to too small a size (ulimit -f)");
  try {
    Descriptor = memfd_create("memprof-scans", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    // A note must not land in it, if standard error was closed.
    if (const int First = Descriptor; First >= 0 && First <= STDERR_FILENO) {
      Descriptor = fcntl(First, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
      close(First);
    }
    struct stat Status = {};
    if (Descriptor < 0 || ftruncate(Descriptor, sizeof *Shared) != 0 ||
        fcntl(Descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0 ||
        fstat(Descriptor, &Status) != 0)
      throw Failure(Subject, errno);
    Inode = Status.st_ino;
    void *Start = mmap(nullptr, sizeof *Shared, PROT_READ | PROT_WRITE,
                       MAP_SHARED, Descriptor, 0);
    if (Start == MAP_FAILED)
      throw Failure(Subject, errno);
    Shared = static_cast<desk::Desk *>(Start);
    Notice = std::make_unique<DeathNotice>(*Shared);
  } catch (const Failure &) {
    release();
    throw;
  }
  Shared->Version = desk::Version;
  Shared->Clerk = Waiting;
  Shared->WantsExit = Plan.AtExit;
  Shared->WantsPeak = Plan.AtPeak;
  Shared->RunId = RunId;
  std::ranges::transform(Plan.Sizes, Shared->Sizes,
                         [](const auto &Size) { return Size.first; });
}

Clerk::~Clerk() {
  sharedWord(Shared->Clerk) = desk::Answered;
  for (desk::Ticket &Each : Shared->Tickets)
    answerTicket(Each, Waiting);
  IsClosing = true;
  ++sharedWord(Shared->Bell);
  wakeAllOn(Shared->Bell);
  if (Listener.joinable())
    Listener.join();
  release();
}

void Clerk::release() {
  Notice.reset();
  if (Shared)
    munmap(Shared, sizeof *Shared);
  if (Descriptor >= 0)
    close(Descriptor);
}

std::string Clerk::address() const {
  std::error_code NoProc;
  return std::to_string(Inode) + ":/proc/" +
         std::filesystem::read_symlink("/proc/self", NoProc).string() + "/fd/" +
         std::to_string(Descriptor);
}

void Clerk::listen(std::function<void()> Wake) {
  Listener = std::thread([this, Wake = std::move(Wake)] {
    for (uint32_t Heard = 0; !IsClosing;) {
      const uint32_t Rung = sharedWord(Shared->Bell);
      if (std::exchange(Heard, Rung) != Rung)
        Wake();
      else
        syscall(SYS_futex, &Shared->Bell, FUTEX_WAIT, Heard, nullptr);
    }
  });
}

/// Only the run's processes have the desk mapped. One whose mappings are not
/// ours to see is not ours to stop either, and the attempt says why.
std::optional<uint32_t> Clerk::findAsker(const desk::Request &Asked) const {
  const auto HasDesk = [&](const AddressSpace &Space) {
    return std::ranges::any_of(Space.Files, [&](const SharedFile &Mapped) {
      return Mapped.Inode == Inode && Mapped.Path.starts_with("/memfd:");
    });
  };
  if (Asked.PidNamespace == 0 ||
      Asked.PidNamespace == pidNamespaceOf(getpid())) {
    const AddressSpace Space = addressSpaceOf(Asked.Pid);
    if (Space.Is == AddressSpace::Forbidden || HasDesk(Space))
      return Asked.Pid;
    if (Asked.PidNamespace != 0)
      return std::nullopt;
  }
  for (const ProcessEntry &Process : listProcesses())
    if (innerPidOf(Process.Pid) == Asked.Pid &&
        (Asked.PidNamespace == 0 ||
         pidNamespaceOf(Process.Pid) == Asked.PidNamespace) &&
        HasDesk(addressSpaceOf(Process.Pid)))
      return Process.Pid;
  return std::nullopt;
}

/// Those of processes that were killed while they waited.
void Clerk::freeAbandonedTickets() {
  for (desk::Ticket &Each : Shared->Tickets) {
    uint32_t State = sharedWord(Each.State);
    if (const desk::Request Asked = Each.Asked;
        State == desk::Answered && Asked.Pid != 0 && !findAsker(Asked) &&
        sharedWord(Each.Asked.Pid) == Asked.Pid)
      sharedWord(Each.State).compare_exchange_strong(State, desk::Free);
  }
}

bool Clerk::serveNext(const std::function<void(const ScanRequest &)> &Serve) {
  for (size_t Seen = 0; Seen < TicketCount; ++Seen) {
    desk::Ticket &Ticket = Shared->Tickets[NextTicket++ % TicketCount];
    if (sharedWord(Ticket.State) != Waiting)
      continue;
    ScanRequest Request = {Ticket.Asked};
    Request.Name[sizeof Request.Name - 1] = 0;
    bool IsAnswered = false;
    Request.Answer = [&](int Error) {
      if (std::exchange(IsAnswered, true))
        return;
      Ticket.Error = Error;
      answerTicket(Ticket, Waiting);
    };
    Request.Process = findAsker(Request).value_or(0);
    if (Request.Process != 0)
      Serve(Request);
    Request.Answer(Request.Process != 0 ? 0 : ESRCH);
    return true;
  }
  // A process that finds no ticket rings all the same.
  if (std::ranges::none_of(Shared->Tickets, [](desk::Ticket &Each) {
        return sharedWord(Each.State) == desk::Free;
      }))
    freeAbandonedTickets();
  return false;
}

} // namespace mprof
