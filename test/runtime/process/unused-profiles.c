// A child that never allocates leaves no file, however it ends. The list of such
// children holds 2,048, and is swept as it fills.
//
// RUN: %fresh_folder && %cc %s -o shared
// RUN: %plain_cc -fplugin=%plugin -fpass-plugin=%plugin %s \
// RUN:   %lib/libmemprof_rt.a -o static
// RUN: for prog in shared static; do \
// RUN:   rm -f profiles/*; ./$prog 14; %expect %s profiles; \
// RUN: done
// RUN: rm profiles/* && ./shared 2100 killed && %expect %s profiles
//
// With no relative left to remove it, a folder's reader skips such a file, and
// `memprof run` removes it.
// RUN: rm profiles/* && not --crash ./shared 1 killed both && ls profiles | count 2
// RUN: %memprof export --format json profiles | grep '"merged": *false'
// RUN: rm profiles/* && not %memprof run -- ./shared 1 killed both
// RUN: ls profiles | count 1

#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;
void *volatile sink;

static void end(int way) {
  char *const words[] = {"true", NULL};
  switch (way) {
  case 0:
    raise(SIGKILL);
  case 1:
    exit(0);
  case 2:
    _exit(0);
  case 3:
    execl("/bin/true", "true", NULL);
  case 4:
    execvp("true", words);
  case 5:
    syscall(SYS_execve, "/bin/true", words, environ);
  default:
    execl("/missing", "missing", NULL);
    _exit(0);
  }
}

// EXPECT: type=long alloc_calls=1 profiles=2
int main(int argc, char **argv) {
  for (int i = 0; i < atoi(argv[1]); ++i) {
    if (fork() == 0)
      end(argc > 2 ? 0 : i % 7);
    wait(NULL);
    if (argc > 3)
      raise(SIGKILL);
  }
  // One that has forked, and whose `exec` has failed, may still allocate.
  if (fork() == 0) {
    if (fork() == 0)
      _exit(0);
    wait(NULL);
    execl("/missing", "missing", NULL);
    sink = malloc(sizeof(long));
    _exit(0);
  }
  wait(NULL);
}
