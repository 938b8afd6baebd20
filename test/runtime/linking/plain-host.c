// An instrumented plugin loads and works in a program that was not rebuilt,
// also on a thread that already runs.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cc %{opt} -DPART -shared -fPIC %s -o plugin.so \
// DEFINE:   && %plain_cc %{opt} -pthread %s -ldl -o prog \
// DEFINE:   && ./prog
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef PART
long *volatile latest;
long *increment(long *old) {
  long *next = malloc(sizeof *next);
  *next = *old + 1;
  free(old);
  return latest = next;
}
#else
static long *(*increment)(long *);
static pthread_barrier_t loaded, unloaded;

static void *use(void *value) {
  pthread_barrier_wait(&loaded);
  for (int i = 0; i < 1000; ++i)
    value = increment(value);
  pthread_barrier_wait(&loaded);
  pthread_barrier_wait(&unloaded); // the thread ends after the plugin has gone
  return value;
}

int main(void) {
  pthread_t thread;
  void *result;
  pthread_barrier_init(&loaded, NULL, 2);
  pthread_barrier_init(&unloaded, NULL, 2);
  if (pthread_create(&thread, NULL, use, calloc(1, sizeof(long))))
    return 1;
  void *plugin = dlopen("./plugin.so", RTLD_NOW);
  if (!plugin)
    return puts(dlerror()), 2;
  increment = (long *(*)(long *))dlsym(plugin, "increment");
  pthread_barrier_wait(&loaded);
  pthread_barrier_wait(&loaded);
  if (dlclose(plugin))
    return 3;
  pthread_barrier_wait(&unloaded);
  pthread_join(thread, &result);
  long total = *(long *)result;
  free(result);
  return total != 1000;
}
#endif
