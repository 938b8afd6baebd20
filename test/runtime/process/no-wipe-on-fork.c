// Where the kernel refuses or ignores MADV_WIPEONFORK, as gVisor does, an
// earlier library's fork handler still counts in the child's profile alone.
//
// RUN: %fresh_folder && %plain_cc -DLAUNCHER %s -o launcher
// RUN: %plain_cc -DLIBRARY -fPIC -shared %s -o libearly.so
// RUN: %cc %s ./libearly.so -o prog
// RUN: for error in 0 22; do \
// RUN:   rm -f profiles/*; ./launcher $error ./prog > pid; \
// RUN:   %expect %s profiles/$(cat pid).mprof; \
// RUN:   %memprof export --format json profiles | grep '"alloc_bytes": *7777'; \
// RUN: done

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

extern void *volatile kept;

#if defined(LAUNCHER)
int main(int argc, char **argv) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
               offsetof(struct seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MADV_WIPEONFORK, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | atoi(argv[1])),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) ||
         execv(argv[2], argv + 2);
}
#elif defined(LIBRARY)
void *volatile kept;

static void renew(void) {
  free(kept);
  kept = malloc(7777);
}
__attribute__((constructor)) static void start(void) {
  pthread_atfork(NULL, NULL, renew);
}
#else
// EXPECT: alloc_calls=1 live_bytes=8
int main(void) {
  kept = malloc(sizeof(long));
  if (fork() == 0)
    exit(0);
  char pid[16];
  int status;
  return wait(&status) < 0 || status != 0 ||
         write(1, pid, sprintf(pid, "%d", getpid())) < 0;
}
#endif
