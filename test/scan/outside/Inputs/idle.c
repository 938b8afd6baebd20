// Loses one block, holds one by a thread's stack and one by a mapping, and then
// waits until its input ends. With an argument, no core has the mapping.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_barrier_t ready;
static void *volatile last;

static void *hold(void *unused) {
  void *volatile held = malloc(2000);
  pthread_barrier_wait(&ready);
  pause();
  return held;
}

// What an ended thread had in its registers and on its stack keeps nothing.
static void *allocate(void *mapping) {
  *(void **)mapping = malloc(3000);
  last = malloc(1000);
  last = NULL;
  return NULL;
}

int main(int argc, char **argv) {
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  void *mapping = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (argc > 1)
    madvise(mapping, 4096, MADV_DONTDUMP);

  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 256 << 10);
  pthread_t thread;
  pthread_barrier_init(&ready, NULL, 2);
  pthread_create(&thread, &small, hold, NULL);
  pthread_barrier_wait(&ready);
  pthread_create(&thread, &small, allocate, mapping);
  pthread_join(thread, NULL);

  const int poll = epoll_create1(0);
  struct epoll_event event = {.events = EPOLLIN};
  epoll_ctl(poll, EPOLL_CTL_ADD, 0, &event);
  puts("ready");
  fflush(stdout);
  // gdb would make epoll_wait fail.
  if (getenv("EPOLL"))
    return epoll_wait(poll, &event, 1, -1) != 1;
  return getchar() != EOF;
}
