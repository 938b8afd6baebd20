// Another thread's realloc gives up an address. A scope that is handed that
// address before the realloc returns keeps its block.
//
// RUN: split-file --leading-lines %s %t.dir
// RUN: %plain_cc -shared -fPIC %t.dir/slow.c -o %t.so
// RUN: %cc -pthread %t.dir/main.c %t.so -o %t && %run timeout 60 %t

//--- slow.c
#include <semaphore.h>
#include <stddef.h>

void *__libc_malloc(size_t), *__libc_realloc(void *, size_t);
sem_t released, reused;
static void *spare;

void *malloc(size_t size) {
  void *block = __atomic_exchange_n(&spare, NULL, __ATOMIC_SEQ_CST);
  return block ? block : __libc_malloc(size);
}

void *realloc(void *block, size_t size) {
  if (size != 4321)
    return __libc_realloc(block, size);
  spare = block;
  sem_post(&released);
  sem_wait(&reused);
  return __libc_malloc(size);
}

//--- main.c
#include <memprof/memprof.h>
#include <pthread.h>
#include <semaphore.h> // NOLINT(readability-duplicate-include)
#include <stdlib.h>

extern sem_t released, reused;
static sem_t started;

static void *grow(void *unused) {
  sem_wait(&started);
  return realloc(malloc(8), 4321);
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, grow, NULL);
  memprof_scope *scope = memprof_scope_begin();
  sem_post(&started);
  sem_wait(&released);
  void *leaked = malloc(8);
  sem_post(&reused);
  pthread_join(other, NULL);
  memprof_usage usage;
  memprof_scope_read(scope, NULL, &usage);
  return !leaked || usage.live_bytes != 8;
}
