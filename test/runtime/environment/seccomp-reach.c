// A filter stops no more of the runtime than it must, and never makes it leave
// an empty file. Each of these ways ends with whole profiles and no others.
//
// RUN: %fresh_folder && %cc %s -o prog
// RUN: for way in only-logs other-thread glibc-flags no-resizing no-removing; do \
// RUN:   rm -f profiles/*; ./prog $way; %expect %s profiles; ls profiles | count 1; \
// RUN:   %memprof check profiles --max-peak 1G; \
// RUN: done

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/// Answers `call` with `action`, if its fourth argument has all of `bits`.
static void confine(int call, unsigned bits, unsigned action) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
               offsetof(struct seccomp_data, args[3])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
    exit(1);
}

static void *confineThread(void *unused) {
  confine(SYS_mmap, 0, SECCOMP_RET_KILL_PROCESS);
  return unused;
}

void *volatile sink;

int main(int argc, char **argv) {
  pthread_t thread;
  if (!strcmp(argv[1], "only-logs"))
    confine(SYS_mmap, 0, SECCOMP_RET_LOG);
  else if (!strcmp(argv[1], "glibc-flags"))
    confine(SYS_mmap, MAP_NORESERVE, SECCOMP_RET_KILL_PROCESS);
  else if (!strcmp(argv[1], "no-resizing"))
    confine(SYS_ftruncate, 0, SECCOMP_RET_KILL_PROCESS);
  else if (!strcmp(argv[1], "no-removing"))
    confine(SYS_unlinkat, 0, SECCOMP_RET_KILL_PROCESS);
  else if (pthread_create(&thread, NULL, confineThread, NULL) ||
           pthread_join(thread, NULL))
    return 1;

  // EXPECT: type=long alloc_calls=40000
  for (int i = 0; i < 40000; ++i)
    sink = malloc(128 * sizeof(long));
  if (fork() == 0)
    _exit(0);
  int status;
  return wait(&status) < 0 || status != 0;
}
