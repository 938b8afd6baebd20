// Scans near the peak and past a size.
//
// RUN: %fresh_folder && %cc -O1 -pthread %s -o app
// RUN: memprof=%memprof expect=(%expect) && source %S/Inputs/run-helpers.sh
//
// A size is met by the very block that reaches it, below a batch and above.
// RUN: run --scan 1000 --scan '100 k' --scan 400000 --scan 400001 ./app grow 4000
// RUN: held 'scan=1000 bytes=1000 scans=1' 'scan="100 k" bytes=102400' \
// RUN:   'scan=400000 bytes=400000' 'scan=400000 state=lost,indirect calls=0'
// RUN: test "$(scans | tr '\n' ,)" = '1000,100 k,400000,'
// RUN: grep 'there is no scan at 400001' log
//
// RUN: for count in 1 30 20000; do run --scan peak ./app churn $count; \
// RUN:   held "scan=peak type=Node bytes>=$((count * 90)) scans=1" \
// RUN:     'scan=peak state=lost,indirect calls=0'; done
// RUN: test "$(scans)" = peak
//
// The block whose free ends the peak is in it, with its owner.
// RUN: run --scan peak ./app large 4000000
// RUN: held 'scan=peak root=buffer bytes=4000000'
//
// The end may be the peak.
// RUN: run --scan exit --scan peak ./app keep 500
// RUN: held 'scan=peak bytes=50000' 'bytes=50000'
// RUN: run --scan peak ./app exec 500 && held 'scan=peak type=Node bytes=50000'
//
// A heap that only grew until it was killed has a scan that says how far off it is.
// RUN: run_to 137 --scan peak ./app kill 30000
// RUN: held 'scan=peak bytes>=1500000 verdicts=1'
// RUN: scans | grep 'but its peak was 2.86 MiB; pass --scan 2850000'
//
// RUN: run --scan peak --scan 1M ./app threads 10000
// RUN: held 'scan=peak type=Node bytes>=3600000 scans=1' \
// RUN:   'scan=1M bytes>=1048576 scans=1' 'scan=peak state=lost,indirect calls=0'
//
// RUN: refused() { run_to 2 "${@:2}" true; grep "$1" log; }
// RUN: refused "'soon' is not exit, peak" --scan soon
// RUN: refused "'0' is not" --scan 0
// RUN: refused 'none cannot be given with' --scan none --scan exit
// RUN: refused 'at most 64 sizes' $(seq -f --scan=%%g 65)
// RUN: run $(seq -f --scan=%%gG 64) true

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct __attribute__((packed)) Node {
  struct Node *next;
  char text[92];
};
_Thread_local struct Node *volatile head;
char *volatile buffer;
static int count;
static pthread_barrier_t full;

static void grow(int nodes, int churns) {
  for (int i = 0; i < nodes; ++i) {
    struct Node *node = calloc(1, sizeof(struct Node));
    node->next = head;
    head = node;
    if (churns) {
      void *volatile scratch = malloc(1);
      free(scratch);
    }
  }
}

static void shrink(void) {
  while (head) {
    struct Node *node = head;
    head = node->next;
    free(node);
  }
}

static void *work(void *unused) {
  grow(count, 1);
  pthread_barrier_wait(&full);
  shrink();
  return unused;
}

int main(int wordCount, char **words) {
  const char *mode = words[1];
  count = atoi(words[2]);
  if (!strcmp(mode, "large")) {
    buffer = malloc(count);
    free(buffer);
  } else if (!strcmp(mode, "threads")) {
    pthread_t threads[4];
    pthread_barrier_init(&full, NULL, 4);
    for (int i = 0; i < 4; ++i)
      pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; ++i)
      pthread_join(threads[i], NULL);
  } else {
    grow(count, !strcmp(mode, "churn"));
    if (!strcmp(mode, "kill"))
      raise(SIGKILL);
    if (!strcmp(mode, "exec"))
      execlp("true", "true", NULL);
    if (!strcmp(mode, "keep"))
      return 0;
    shrink();
    grow(count / 2, 0);
  }
}
