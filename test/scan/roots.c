// Each kind of root keeps its block, and dead memory keeps none, whatever the
// allocator.
//
// RUN: %fresh_folder
// RUN: %cc -O2 -DLIBRARY -shared -fPIC %s -o libroots.so
// RUN: %cc -O2 -c %s -o roots.o
// RUN: check() { rm -f profiles/*; %cc roots.o "$@" -o prog; %memprof run -o profiles/%''p.mprof -- ./prog 2>log; %expect %s profiles; }
// RUN: check
// RUN: check -fuse-ld=lld -ljemalloc
// RUN: check -l:libjemalloc.a -lm
// RUN: check -ltcmalloc
// RUN: check -lmimalloc
//
// HELD: scan=now verdicts=1

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

// A block whose type is its name.
#define NEW(Name)                                                              \
  ({                                                                           \
    struct Name {                                                              \
      long Words[4];                                                           \
    } *Block = calloc(1, sizeof(struct Name));                                 \
    (void *)Block;                                                             \
  })
#define APART __attribute__((noinline)) static

#ifdef LIBRARY
_Thread_local void *volatile InLibraryThread;
static void *volatile InLibrary;

void fill(void) {
  // HELD: scan=now type=DynamicTls root=InLibraryThread calls=2
  InLibraryThread = NEW(DynamicTls);
  // HELD: scan=now type=LibraryData root=InLibrary calls=1
  if (!InLibrary)
    InLibrary = NEW(LibraryData);
}
#else
enum { Page = 1 << 16, StackBytes = 1 << 18, RW = PROT_READ | PROT_WRITE };
typedef void *volatile Slot;

static sem_t Parked;
static void (*Fill)(void);
static pthread_key_t Keys[40];
_Thread_local Slot InThread;
Slot Sink;

APART void wipeStack(void) {
  volatile char Bytes[16384];
  for (unsigned I = 0; I < sizeof Bytes; ++I)
    Bytes[I] = 0;
}

APART void park(void) {
  sem_post(&Parked);
  for (;;)
    pause();
}

static void parkInHandler(int Signal) { park(); }

static void start(void *(*Body)(void *), const pthread_attr_t *Attributes) {
  pthread_t Thread;
  pthread_create(&Thread, Attributes, Body, 0);
  sem_wait(&Parked);
}

APART void fillThread(void) {
  // HELD: scan=now type=StaticTls root=InThread calls=2
  InThread = NEW(StaticTls);
  Fill();
  // The values of all but the first 32 keys are in a block of libc's.
  // HELD: scan=now type=Keyed state=reachable calls=4
  pthread_setspecific(Keys[0], NEW(Keyed));
  pthread_setspecific(Keys[39], NEW(Keyed));
}

APART void loseBelowStackPointer(void) {
  Slot Deep[8192];
  // HELD: scan=now type=InDeadFrame state=lost calls=2
  Deep[0] = NEW(InDeadFrame);
}

static void *plain(void *Unused) {
  fillThread();
  loseBelowStackPointer();
  wipeStack();
  // HELD: scan=now type=InFrame root=(stack) calls=1
  Slot Mine = NEW(InFrame);
  park();
  return Mine;
}

static void *onGivenStack(void *Unused) {
  // HELD: scan=now type=OnGivenStack state=reachable calls=2
  Slot Mine = NEW(OnGivenStack);
  park();
  return Mine;
}

// These frames lie far below the stack pointer, if the other stack is an array
// of the caller's.
APART void raiseSignal(void) {
  // HELD: scan=now type=UnderSignal root=(stack) calls=2
  Slot Mine[512] = {NEW(UnderSignal)};
  wipeStack();
  raise(SIGUSR1);
  Sink = Mine[0];
}

APART void enterFiber(ucontext_t *Fiber) {
  // HELD: scan=now type=UnderFiber root=(stack) calls=2
  Slot Mine[512] = {NEW(UnderFiber)};
  wipeStack();
  ucontext_t Left;
  swapcontext(&Left, Fiber);
  Sink = Mine[0];
}

static void inFiber(void) {
  // HELD: scan=now type=InFiber state=reachable calls=2
  Slot Mine = NEW(InFiber);
  park();
}

static int UsesOwnFrame;

static void *onSignalStack(void *Unused) {
  char Own[StackBytes];
  sigaltstack(&(stack_t){.ss_sp = UsesOwnFrame ? Own : malloc(StackBytes),
                         .ss_size = StackBytes},
              0);
  raiseSignal();
  return 0;
}

static void *onFiber(void *Unused) {
  char Own[StackBytes];
  ucontext_t Fiber;
  getcontext(&Fiber);
  Fiber.uc_stack.ss_sp = UsesOwnFrame ? Own : malloc(StackBytes);
  Fiber.uc_stack.ss_size = StackBytes;
  makecontext(&Fiber, inFiber, 0);
  enterFiber(&Fiber);
  return 0;
}

static _Atomic pid_t EndingThread;

static void *endWithResult(void *Unused) {
  EndingThread = gettid();
  // HELD: scan=now type=Unjoined state=reachable calls=1
  return NEW(Unjoined);
}

static void *endAndLose(void *Argument) {
  // HELD: scan=now type=OfEndedThread state=lost calls=3
  Slot Mine = NEW(OfEndedThread);
  InThread = NEW(OfEndedThread);
  return NEW(OfEndedThread);
}

APART void startThreads(void) {
  start(plain, 0);
  void *Stacks[] = {malloc(4 * StackBytes),
                    mmap(0, 4 * StackBytes, RW, MAP_PRIVATE | MAP_ANON, -1, 0)};
  for (int I = 0; I < 2; ++I) {
    pthread_attr_t Attributes;
    pthread_attr_init(&Attributes);
    pthread_attr_setstack(&Attributes, Stacks[I], 4 * StackBytes);
    start(onGivenStack, &Attributes);
  }
  sigaction(
      SIGUSR1,
      &(struct sigaction){.sa_handler = parkInHandler, .sa_flags = SA_ONSTACK},
      0);
  for (UsesOwnFrame = 0; UsesOwnFrame < 2; ++UsesOwnFrame) {
    start(onSignalStack, 0);
    start(onFiber, 0);
  }
  pthread_t Thread;
  pthread_create(&Thread, 0, endWithResult, 0);
  while (!EndingThread || tgkill(getpid(), EndingThread, 0) == 0)
    usleep(1000);
  pthread_create(&Thread, 0, endAndLose, 0);
  pthread_join(Thread, 0);
}

static Slot *map(int Flags, int File) {
  return mmap(0, Page, RW, Flags, File, 0);
}

// Neither libc nor the runtime sees this call.
static Slot *mapUnseen(void) {
  long (*Call)(long, ...) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "syscall");
  return (Slot *)Call(SYS_mmap, 0, Page, RW, MAP_PRIVATE | MAP_ANON, -1, 0);
}

APART void fillMappings(void) {
  // HELD: scan=now type=Mapped root=(mapping) calls=7
  const int File = open("file", O_RDWR | O_CREAT | O_TRUNC, 0600);
  ftruncate(File, Page);
  Slot *Sealed = map(MAP_PRIVATE | MAP_ANON, -1);
  Slot *Places[] = {map(MAP_PRIVATE | MAP_ANON, -1),
                    map(MAP_SHARED | MAP_ANON, -1),
                    map(MAP_PRIVATE, File) + 1,
                    map(MAP_SHARED, File) + 2,
                    Sealed,
                    mapUnseen(),
                    sbrk(Page)};
  for (int I = 0; I < 7; ++I)
    Places[I][600] = NEW(Mapped);
  mprotect((void *)Sealed, Page, PROT_READ);
  // All that lies between the program's own break and the next block is a root.
  for (int I = 0; I < 4; ++I)
    Places[0][I] = malloc(100000);
}

APART void fillEnvironment(char **Arguments) {
  // HELD: scan=now type=Argument root=(stack) calls=1
  Arguments[0] = NEW(Argument);
}

// Freed blocks and the allocator's caches still point to these. An allocator's
// variables may point to a few.
APART void loseInFreeMemory(void) {
  // HELD: scan=now type=Forgotten state=lost,indirect calls>=995
  Slot *Lists[100];
  for (int I = 0; I < 100; ++I) {
    Lists[I] = malloc(I ? 200 * I : 1 << 22);
    for (int J = 0; J < 10; ++J)
      Lists[I][4 + J] = NEW(Forgotten);
  }
  for (int I = 0; I < 100; ++I)
    free((void *)Lists[I]);
}

// Under glibc it ends in the header of the top chunk, which libc points to.
APART void loseLastBlock(void) {
  // HELD: scan=now in=loseLastBlock state=lost calls=1
  Sink = malloc(100008);
  Sink = 0;
}

int main(int Count, char **Arguments) {
  sem_init(&Parked, 0, 0);
  for (int I = 0; I < 40; ++I)
    pthread_key_create(&Keys[I], 0);
  Fill = dlsym(dlopen("./libroots.so", RTLD_NOW), "fill");
  fillThread();
  fillMappings();
  fillEnvironment(Arguments);
  startThreads();
  loseBelowStackPointer();
  loseInFreeMemory();
  loseLastBlock();
  wipeStack();
  // Nothing of libc's or the loader's is lost. tcmalloc does lose one word.
  // HELD: scan=now state=lost,indirect type=? not_in=loseLastBlock bytes<=8
  return memprof_scan("now");
}
#endif
