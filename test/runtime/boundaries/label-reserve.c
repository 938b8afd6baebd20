// With a new key for each request, the sets with [other] in them run out too, at
// 65,536 sets. Later blocks have no label, and earlier sets still work.
//
// RUN: %profile_test

#include <memprof/memprof.h>

#include <stdio.h>
#include <stdlib.h>

void *volatile sink;

static void serve(long request) {
  char key[32];
  snprintf(key, sizeof key, "%ld", request);
  memprof_labels_swap(NULL);
  memprof_label_set(key, "yes");
  if (request == 1 || request > 65530)
    sink = malloc(sizeof(long));
}

// EXPECT: label=65536:[other] alloc_calls=1
// EXPECT: label=65537:[other] alloc_calls=0
// EXPECT: label=1:yes alloc_calls=2
// EXPECT: type=long alloc_calls=12
int main(void) {
  for (long request = 1; request <= 65540; ++request)
    serve(request);
  serve(1);
}
