// memprof_scan works wherever the process has put itself, and the process goes
// on as before, whatever becomes of the tool.
//
// RUN: %fresh_folder && %cc -O1 -pthread %s -o app
// RUN: memprof=%memprof expect=(%expect) && source %S/Inputs/run-helpers.sh
//
// RUN: ./app alone
// RUN: run --scan none ./app names && test "$(scans | wc -L)" = 255
// RUN: held 'scan=first type=Lost state=lost calls=1' 'scan=first type=Kept root=(stack) calls=1' \
// RUN:   'scan=together scans=8 verdicts=8' 'scan=together state=lost calls=8'
//
// RUN: chmod 777 profiles && run ./app jailed
// RUN: held 'scan=jailed type=Kept calls=1 verdicts=1' 'verdicts=1'
// RUN: run ./app filtered && held 'scan=filtered verdicts=1' 'verdicts=1'
// RUN: run ./app no-futex && held 'scans=1 verdicts=0'
// RUN: %memprof report profiles 2>&1 | grep "seccomp filter allow futex"
//
// The test kills the tool while the process waits for it.
// RUN: run_to 137 ./app orphan | grep -x 'went on'
//
// A signal that comes during the scan at exit is too late, as without a scan.
// RUN: run ./app late-signal && held 'verdicts=1'
//
// The tickets of processes that were killed after their answers are used again.
// RUN: run --scan none ./app abandoned && held 'scan=after verdicts=1'
//
// RUN: run ./app removed && grep 'dropped the scans in 1 profile that' log
//
// A daemon keeps its profile, and its scans so far go beside that.
// RUN: mkfifo go pipe && rm -f profiles/*
// RUN: %memprof run ./app daemon 3<> go > pipe 2> log & tool=$!
// RUN: exec 4< pipe && wait $tool && echo > go && grep -x 'went on' <&4
// RUN: grep 'still runs, so its scans are in profiles/[0-9]*.scans.mprof' log
// RUN: test "$(scans | sort | tr '\n' ,)" = early,exit,
// RUN: echo '# EXPECT: type=Late alloc_calls=1' > late.txt
// RUN: rm profiles/*.scans.mprof && %expect late.txt profiles

#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

struct Lost {
  long id[2];
};
struct Kept {
  long id[3];
};
struct Late {
  long id[4];
};

__attribute__((noinline)) static void lose(void) {
  struct Lost *volatile copies[64];
  copies[0] = malloc(sizeof(struct Lost));
  for (int i = 1; i < 64; ++i)
    copies[i] = copies[0];
}

static void *scanTogether(void *unused) {
  assert(memprof_scan("together") == 0);
  return unused;
}

static void names(void) {
  lose();
  errno = EDOM;
  assert(memprof_scan("first") == 0 && errno == EDOM);
  char name[257] = {0};
  assert(memprof_scan(NULL) == EINVAL && memprof_scan(name) == EINVAL);
  assert(memprof_scan(memset(name, 'n', 256)) == ENAMETOOLONG);
  assert(memprof_scan(name + 1) == 0);
  pthread_t threads[8];
  for (int i = 0; i < 8; ++i)
    pthread_create(&threads[i], NULL, scanTogether, NULL);
  for (int i = 0; i < 8; ++i)
    pthread_join(threads[i], NULL);
}

static void jailed(void) {
  int status;
  if (fork() != 0) {
    assert(wait(&status) > 0 && status == 0);
    return;
  }
  struct Kept *volatile kept = malloc(sizeof(struct Kept));
  // Where the test may not, it still has no descriptor to spare.
  if (chroot("profiles") == 0 && chdir("/") == 0)
    (void)setuid(65534);
  for (int file = 0; file < 100; ++file)
    close(file);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
  exit(memprof_scan("jailed") || !kept);
}

static void killOn(int call) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
               &(struct sock_fprog){4, steps}) == 0);
}

static void awaitState(pid_t process, char wanted) {
  char path[64], state = 0;
  sprintf(path, "/proc/%d/stat", process);
  while (state != wanted) {
    FILE *file = fopen(path, "r");
    assert(fscanf(file, "%*d %*s %c", &state) == 1);
    fclose(file);
    usleep(1000);
  }
}

static void orphan(void) {
  const pid_t tool = getppid(), asker = getpid();
  kill(tool, SIGSTOP);
  awaitState(tool, 'T');
  if (fork() == 0) {
    awaitState(asker, 'S');
    _exit(kill(tool, SIGKILL));
  }
  assert(memprof_scan("unanswered") == ENOTCONN);
  assert(memprof_scan("unheard") == ENOTCONN);
  puts("went on");
}

static void signalDuringExit(void) {
  const pid_t tool = getppid(), asker = getpid();
  kill(tool, SIGSTOP);
  awaitState(tool, 'T');
  if (fork() != 0)
    return;
  awaitState(asker, 'S');
  kill(asker, SIGALRM);
  kill(tool, SIGCONT);
  raise(SIGKILL);
}

static void abandonTickets(void) {
  enum { Tickets = 64 };
  const pid_t tool = getppid();
  pid_t askers[Tickets];
  kill(tool, SIGSTOP);
  awaitState(tool, 'T');
  for (int i = 0; i < Tickets; ++i) {
    if ((askers[i] = fork()) == 0)
      _exit(memprof_scan("abandoned"));
    awaitState(askers[i], 'S');
    kill(askers[i], SIGSTOP);
  }
  kill(tool, SIGCONT);
  // The tool is idle once it has answered all, and finds them alive.
  for (int i = 0; i < 20; ++i)
    awaitState(tool, 'S'), usleep(10000);
  for (int i = 0; i < Tickets; ++i)
    kill(askers[i], SIGKILL), wait(NULL);
  assert(memprof_scan("after") == 0);
}

static void removeProfile(void) {
  char path[64];
  sprintf(path, "profiles/%d.mprof", getpid());
  assert(unlink(path) == 0);
}

static void daemonize(void) {
  int ready[2];
  char byte = 0;
  pipe(ready);
  if (fork() != 0) {
    read(ready[0], &byte, 1);
    return;
  }
  struct Kept *volatile kept = malloc(sizeof(struct Kept));
  assert(memprof_scan("early") == 0 && kept);
  write(ready[1], &byte, 1);
  read(3, &byte, 1);
  struct Late *volatile late = malloc(sizeof(struct Late));
  assert(memprof_scan("late") == ENOTCONN && late);
  puts("went on");
}

int main(int count, char **words) {
  const char *mode = words[1];
  struct Kept *volatile kept = NULL;
  if (!strcmp(mode, "alone"))
    return memprof_scan("alone") != ENOTCONN;
  if (!strcmp(mode, "jailed")) {
    jailed();
    return 0;
  }
  kept = malloc(sizeof(struct Kept));
  if (!strcmp(mode, "names"))
    names();
  if (!strcmp(mode, "filtered")) {
    killOn(SYS_openat);
    killOn(SYS_socket);
    killOn(SYS_restart_syscall);
    assert(memprof_scan("filtered") == 0);
  }
  if (!strcmp(mode, "no-futex")) {
    killOn(SYS_futex);
    assert(memprof_scan("never") == EPERM);
  }
  if (!strcmp(mode, "orphan"))
    orphan();
  if (!strcmp(mode, "late-signal"))
    signalDuringExit();
  if (!strcmp(mode, "abandoned"))
    abandonTickets();
  if (!strcmp(mode, "removed"))
    removeProfile();
  if (!strcmp(mode, "daemon"))
    daemonize();
  free(kept);
}
