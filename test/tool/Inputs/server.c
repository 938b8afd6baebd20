// A master that takes orders on standard input, such as `w 10`, and answers
// each with a pid. Its workers take theirs as signals. fleet.py drives it.

#include <memprof/memprof.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct Slot {
  long Word;
};
struct Session {
  char Data[64];
};
void *volatile Kept;

static void answer(void) { dprintf(STDOUT_FILENO, "%d\n", getpid()); }

static void addSlots(int Count) {
  for (int At = 0; At < Count; ++At)
    Kept = malloc(sizeof(struct Slot));
  memprof_count("orders", 1);
  answer();
}

static void *work(void *Count) {
  sigset_t Orders;
  sigfillset(&Orders);
  for (int Order = SIGUSR1; Order == SIGUSR1 || Order == SIGUSR2;
       sigwait(&Orders, &Order))
    if (Order == SIGUSR2)
      execl("./server", "server", "3", NULL);
    else
      addSlots((int)(long)Count);
  exit(0);
}

static void startWorker(char Kind, long Count) {
  if (fork() != 0)
    return;
  // A daemon forks twice.
  if (Kind == 'd' && (setsid() < 0 || fork() != 0))
    _exit(0);
  sigset_t Orders;
  sigfillset(&Orders);
  sigprocmask(SIG_BLOCK, &Orders, NULL);
  pthread_t Thread;
  if (Kind == 't' && pthread_create(&Thread, NULL, work, (void *)Count) == 0)
    pthread_exit(NULL);
  work((void *)Count);
}

int main(int Count, char **Arguments) {
  if (Count > 1)
    work((void *)atol(Arguments[1]));
  char Order;
  for (int Amount; scanf(" %c %d", &Order, &Amount) == 2;) {
    if (Order == 'a') {
      addSlots(Amount);
    } else if (Order == 's') {
      Kept = calloc(Amount, sizeof(struct Session));
      answer();
    } else if (Order == 'f') {
      free(Kept);
      answer();
    } else if (Order == 'r') {
      waitpid(Amount, NULL, 0);
      answer();
    } else {
      startWorker(Order, Amount);
    }
  }
}
