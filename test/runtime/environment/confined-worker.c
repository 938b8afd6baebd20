// A forked worker has its profile, though it loses the right to make one before
// its first allocation.
//
// REQUIRES: namespaces
// RUN: %fresh_folder && %cc %s -o prog && mkdir empty
// RUN: for way in chroot descriptors rights; do \
// RUN:   rm -f profiles/*; unshare --user --map-root-user ./prog $way; \
// RUN:   chmod 700 profiles; %expect %s profiles; \
// RUN: done

#define _GNU_SOURCE
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void *volatile sink;

static int confine(const char *way) {
  if (!strcmp(way, "chroot"))
    return chroot("empty") || chdir("/");
  if (!strcmp(way, "descriptors"))
    return close_range(0, ~0U, 0) ||
           setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
  // In a new namespace, root's rights over the folder are gone.
  return chmod("profiles", 0500) || unshare(CLONE_NEWUSER);
}

// EXPECT: type=long alloc_calls=100 profiles=2 finished=2
int main(int argc, char **argv) {
  if (fork() == 0) {
    if (confine(argv[1]))
      _exit(1);
    for (int i = 0; i < 100; ++i)
      sink = malloc(sizeof(long));
    exit(0);
  }
  int status;
  return wait(&status) < 0 || status != 0;
}
