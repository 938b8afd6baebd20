// What every program of random_source.py starts with: its log, the ways to
// reach its starting point, and callees that are not random.
//
// Only one thread runs at a time, so the globals need no lock.

#include <memprof/memprof.h>

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <initializer_list>

// Bookkeeping takes no slot, or it would move the top after each random call.
#define PLAIN MEMPROF_NO_INSTRUMENT __attribute__((noinline)) static
#define NOINLINE __attribute__((noinline)) static

// The true stack.
struct Frame {
  const Frame *caller;
  const char *function;
  int line;
};
#define HERE (Frame{&caller, __func__, __LINE__})
typedef void Body(const Frame &caller);
static const Frame outside = {};

// As Start in random_programs.py.
static struct {
  long depth, bytes, burst, stacks, threads, regions, state;
} start;

struct Slot {
  void *block;
  long id;
  bool fromNew;
};
static Slot slots[16];
static long blocks;
static volatile int steps;
static thread_local long regions;

// Where a jump may go, and whether a throw would be caught. A jump never skips
// a try block, nor a throw a setjmp.
static struct Exits {
  jmp_buf *target;
  bool catches;
} exits;

PLAIN unsigned draw(unsigned bound) {
  start.state = (start.state * 1103515245 + 12345) & 0x7fffffff;
  return (start.state >> 16) % bound;
}

PLAIN long drawCount(long size) {
  const long nearEdge = start.bytes / size - 2 + draw(5);
  return draw(2) && nearEdge > 0 ? nearEdge : 1 + draw(40);
}

// How often an allocation is repeated. Bursts are few, to keep the log short.
PLAIN long drawRepeats() {
  static int bursts;
  return draw(8) == 0 && bursts++ < 3 ? start.burst : 1;
}

PLAIN void forget(Slot &slot) {
  if (slot.block)
    printf("free %ld\n", slot.id);
  slot.block = nullptr;
}

// Returns an empty slot or, for `realloc`, one with a block from `malloc`.
PLAIN Slot &drawSlot(bool toResize = false) {
  Slot &slot = slots[draw(sizeof slots / sizeof *slots)];
  if (toResize && !slot.fromNew)
    return slot;
  slot.fromNew ? operator delete[](slot.block) : free(slot.block);
  forget(slot);
  return slot;
}

PLAIN void keep(Slot &slot, void *block, bool fromNew, const char *type,
                long objects, long bytes, const Frame &at) {
  forget(slot);
  slot = {block, ++blocks, fromNew};
  printf("alloc %ld %s %ld %ld %ld", blocks, type, objects, bytes, regions);
  for (const Frame *frame = &at; frame->caller; frame = frame->caller)
    printf(" %s:%d", frame->function, frame->line);
  puts("");
}

PLAIN void nestRegionsTo(long depth) {
  for (; regions < depth; ++regions) {
    const char name[] = {char('a' + regions % 26), 0};
    memprof_region_begin(name);
  }
  for (; regions > depth && regions > 0; --regions)
    memprof_region_end();
}

// Tail calls through pointers, which may lose their frames on a deep stack. The
// first passes its caller's type on, and the others must not.
NOINLINE void *wrapMalloc(size_t bytes) { return malloc(bytes); }
static void *(*volatile allocator)(size_t) = wrapMalloc;
NOINLINE void *wrapSame(size_t bytes) { return allocator(bytes); }
NOINLINE void *wrapHalf(size_t bytes) { return allocator(bytes / 2); }
NOINLINE void *wrapForced(size_t bytes) {
  [[clang::musttail]] return allocator(bytes / 2);
}
static void *(*volatile same)(size_t) = wrapSame;
static void *(*volatile half)(size_t) = wrapHalf;
static void *(*volatile forced)(size_t) = wrapForced;

PLAIN void catchIn(Body *body, const Frame &caller) {
  try {
    body(caller);
  } catch (int) {
  }
}

PLAIN void setjmpIn(Body *body, const Frame &caller) {
  jmp_buf here;
  exits.target = &here;
  if (!setjmp(here))
    body(caller);
}

static Body *pendingBody;
static const Frame *interrupted;

PLAIN void handle(int) { pendingBody(*interrupted); }

PLAIN void raiseIn(Body *body, const Frame &caller) {
  pendingBody = body;
  interrupted = &caller;
  raise(SIGUSR1);
}

// Called through pointers, these add no frame with their name.
typedef void Through(Body *body, const Frame &caller);
static Through *volatile plainCatch = catchIn;
static Through *volatile plainSetjmp = setjmpIn;
static Through *volatile inHandler = raiseIn;

// Calls `body` with `start.depth` slots in use, of which `used` are already.
// The recursion folds to its innermost frame.
NOINLINE void descend(Body *volatile body, long used, const Frame &caller) {
  if (used + 1 < start.depth)
    descend(body, used + 1, caller);
  else
    body(HERE);
  steps = 1;
}

static void *startThread(void *body) {
  const Frame &caller = outside;
  nestRegionsTo(start.regions);
  descend((Body *)body, 1, HERE);
  return nullptr;
}

PLAIN void runThread(Body *body) {
  pthread_t thread;
  if (pthread_create(&thread, nullptr, startThread, (void *)body))
    abort();
  pthread_join(thread, nullptr);
}

// These are generated. The bits of `path` lead from `branch0` to `leaf`.
static Body f0, f1, f2, f3, branch0, leaf;
static long path;

static sem_t hasAllocated;

static void *idle(void *) {
  const Frame &caller = outside;
  leaf(HERE);
  sem_post(&hasAllocated);
  for (;;)
    pause();
}

int main(int, char **argv) {
  const Frame &caller = outside;
  for (long *field : {&start.depth, &start.bytes, &start.burst, &start.stacks,
                      &start.threads, &start.regions, &start.state})
    *field = atol(*++argv);
  struct sigaction action = {};
  action.sa_handler = handle;
  action.sa_flags = SA_NODEFER;
  sigaction(SIGUSR1, &action, nullptr);

  for (path = 0; path < start.stacks; ++path)
    branch0(HERE);
  sem_init(&hasAllocated, 0, 0);
  for (long i = 0; i < start.threads; ++i) {
    pthread_t thread;
    if (pthread_create(&thread, nullptr, idle, nullptr))
      abort();
    sem_wait(&hasAllocated);
  }
  nestRegionsTo(start.regions);

  const long enough = blocks + 3 * start.burst + 300;
  // The random functions of some seeds may never allocate.
  while (blocks < enough)
    for (Body *body : {f0, f1, f2, f3, leaf})
      descend(body, 1, HERE);
}
