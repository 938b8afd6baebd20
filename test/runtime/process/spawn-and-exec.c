// However a process is started, each image keeps its own profile and the
// parent's stack is unchanged.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cc %{opt} %s -o prog \
// DEFINE:   && ./prog \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

// EXPECT: profiles>=7
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

struct Parent {
  long a;
};
struct Forked {
  long a, b;
};
struct Child {
  long a, b, c;
};
void *volatile sink;
extern char **environ;
static char *arguments[] = {"./prog", "child", NULL};

// EXPECT: type=Parent stack=in_parent<main$ alloc_calls=3 alloc_bytes=24
// EXPECT: type=Parent stack=in_parent<with_vfork<main$ alloc_calls=1 alloc_bytes=8
NOINLINE static void in_parent(void) {
  struct Parent *parent = malloc(sizeof *parent);
  sink = parent;
}
// EXPECT: type=Forked stack=before_exec<main$ alloc_calls=1 alloc_bytes=16
NOINLINE static void before_exec(void) {
  struct Forked *forked = malloc(sizeof *forked);
  sink = forked;
}
// EXPECT: type=Child stack=in_child<main$ alloc_calls=5 alloc_bytes=120
NOINLINE static void in_child(void) {
  struct Child *child = malloc(sizeof *child);
  sink = child;
}

NOINLINE static void become_child(void) {
  execv(arguments[0], arguments);
  _exit(127);
}
static int failed(pid_t pid) {
  int status;
  return pid < 0 || waitpid(pid, &status, 0) != pid || status;
}

NOINLINE static pid_t with_vfork(void) {
  pid_t pid = vfork();
  if (pid == 0)
    become_child(); // in the parent's memory, and it never returns
  in_parent();
  return pid;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    in_child();
    return argv[1][0] != 'c';
  }
  pid_t pid = fork();
  if (pid == 0) {
    before_exec();
    become_child();
  }
  if (failed(pid))
    return 1;
  in_parent();
  if (failed(with_vfork()))
    return 2;
  if (posix_spawn(&pid, arguments[0], NULL, NULL, arguments, environ) ||
      failed(pid))
    return 3;
  in_parent();
  if (system("./prog child"))
    return 4;
  in_parent();
  become_child(); // the same pid, a new image
}
