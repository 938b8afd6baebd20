// A child can exit though a thread of its parent held the loader's lock at the
// fork.
//
// RUN: %cc -pthread %s -o %t && %run timeout 60 %t

#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t held, forked;

static int hold(struct dl_phdr_info *info, size_t size, void *data) {
  sem_post(&held);
  sem_wait(&forked);
  return 1;
}

static void *iterate(void *unused) {
  dl_iterate_phdr(hold, NULL);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, iterate, NULL);
  sem_wait(&held);
  if (fork() == 0)
    exit(malloc(1) ? 7 : 1);
  sem_post(&forked);
  pthread_join(thread, NULL);
  int status;
  wait(&status);
  return WEXITSTATUS(status) != 7;
}
