// Where the runtime may not change an allocator's symbol table, the program
// runs, one line says what is missed, and `check` does not judge.
//
// RUN: %plain_cc -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -O2 %s -o %t
// RUN: %run %t %t.so 2>&1 | FileCheck %s
// CHECK: memprof: cannot see the calls of je_malloc, {{.*}} mprotect
// RUN: not %memprof check %t.mprof --max-peak 1M

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifdef LIBRARY
void *je_malloc(size_t bytes) {
  static long space[8];
  return bytes <= sizeof space ? space : NULL;
}
#else
int main(int argc, char **argv) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
               offsetof(struct seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_WRITE, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
  void *library = dlopen(argv[argc - 1], RTLD_NOW);
  return !((void *(*)(size_t))dlsym(library, "je_malloc"))(8);
}
#endif
