// Under a filter that kills for any call which the program and libc would not
// make, the program runs to its end and all its blocks count: with threads, a
// fork, and more records than the profile had room for at the start.
//
// RUN: %fresh_folder && %cc -O1 %s -o prog
// RUN: for way in prctl syscall all-threads; do \
// RUN:   rm -f profiles/*; ./prog $way | grep done; %expect %s profiles; \
// RUN: done
//
// The child may not open a file, so no limit passes.
// RUN: rm profiles/* && ./prog prctl fork | grep done
// RUN: not %memprof check profiles --max-peak 1G 2>&1 | FileCheck %s
// CHECK: cannot judge a limit, {{.*}} a forked child could not write its profile
//
// RUN: ./prog strict | grep done

#define _GNU_SOURCE
#include <memprof/memprof.h>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const int allowed[] = {SYS_write,
                              SYS_brk,
                              SYS_mmap,
                              SYS_munmap,
                              SYS_mprotect,
                              SYS_madvise,
                              SYS_futex,
                              SYS_getrandom,
                              SYS_clone,
                              SYS_clone3,
                              SYS_set_robust_list,
                              SYS_rseq,
                              SYS_rt_sigprocmask,
                              SYS_rt_sigaction,
                              SYS_wait4,
                              SYS_exit,
                              SYS_exit_group};
enum { Count = sizeof allowed / sizeof *allowed };

static long confine(const char *way) {
  struct sock_filter rules[Count + 3] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
  for (int i = 0; i < Count; ++i)
    rules[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K,
                                                allowed[i], Count - i, 0);
  rules[Count + 1] =
      (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
  rules[Count + 2] =
      (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  const struct sock_fprog program = {Count + 3, rules};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (!strcmp(way, "strict"))
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
  if (!strcmp(way, "prctl"))
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                 strcmp(way, "syscall") ? SECCOMP_FILTER_FLAG_TSYNC : 0,
                 &program);
}

void *volatile sink;

// EXPECT: type=long in=work alloc_calls=41600 live_calls=0 finished=1
static void *work(void *unused) {
  for (int i = 0; i < 26 * 40; ++i) {
    memprof_label_set("part", (char[]){'a' + i % 26, 'A' + i / 26, 0});
    free(sink = malloc(sizeof(long)));
  }
  return unused;
}

int main(int argc, char **argv) {
  free(sink = malloc(1));
  if (confine(argv[1]))
    return 1;
  if (!strcmp(argv[1], "strict")) {
    free(sink = malloc(1));
    syscall(SYS_exit, write(1, "done\n", 5) != 5);
  }
  pthread_t thread;
  for (int i = 0; i < 40; ++i)
    if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
      return 2;
  int status = 0;
  if (argc > 2 && fork() == 0)
    exit(!!work(NULL));
  wait(&status);
  return status || write(1, "done\n", 5) != 5;
}
