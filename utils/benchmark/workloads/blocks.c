/* blocks COUNT THREADS: the threads share the making of COUNT blocks, which are
   all live at once, and then free them. */
#include <pthread.h>
#include <stdlib.h>

struct Link {
  struct Link *next;
  long payload[2];
};

static long each;
static pthread_barrier_t allMade;

static void *work(void *unused) {
  struct Link *list = NULL;
  for (long i = 0; i < each; ++i) {
    struct Link *link = malloc(sizeof *link);
    link->next = list;
    list = link;
  }
  pthread_barrier_wait(&allMade);
  for (struct Link *next; list; list = next) {
    next = list->next;
    free(list);
  }
  return unused;
}

int main(int argc, char **argv) {
  static pthread_t threads[1024];
  const int count = argc == 3 ? atoi(argv[2]) : 0;
  if (count < 1 || count > 1024)
    return count != 0;
  each = atol(argv[1]) / count;
  pthread_barrier_init(&allMade, NULL, count);
  for (int i = 0; i < count; ++i)
    if (pthread_create(&threads[i], NULL, work, NULL))
      return 1;
  for (int i = 0; i < count; ++i)
    pthread_join(threads[i], NULL);
}
