// `run` reports on a program and its children, and passes on how it ended.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc %s -o app
// RUN: %plain_cc %s -o plain
//
// The program's arguments, input and output are its own.
// RUN: echo in | %exits 3 %memprof run -- ./app 3 '[a,b]' --json '' -- \
// RUN:   > out 2> report
// RUN: echo '<[a,b]><--json><><-->in' | diff - out
// RUN: FileCheck %s -D#CALLS=10 < report
// RUN: rm memprof.app.*.mprof
// RUN: %exits 0 %memprof run --report report -o one.mprof ./app 0 -x < out
// RUN: FileCheck %s -D#CALLS=10 < report
//
// Descendants count; the shell around them and older runs do not.
// RUN: %memprof run -- ./app 0 < out
// RUN: %memprof run -- sh -c './app 0; cd / && "$OLDPWD/app" 0; true' \
// RUN:   < out 2>&1 | FileCheck %s -D#CALLS=20
// RUN: test $(ls memprof.*.mprof | wc -l) = 3
//
// Nor does another job in the folder, also when the first process writes no
// profile. Its files stay.
// RUN: rm memprof.*.mprof
// RUN: %memprof run --no-preload -- sh -c './app 0; env -u MEMPROF_RUN ./app 0; \
// RUN:   env -u MEMPROF_RUN LD_PRELOAD=%lib/libmemprof_rt.so ./plain 0; true' \
// RUN:   < out 2>&1 | FileCheck %s -D#CALLS=10
// RUN: test $(ls memprof.*.mprof | wc -l) = 3
//
// A program that lost the environment is known by its pid.
// RUN: %memprof run -- env -i ./app 0 < out 2>&1 | FileCheck %s -D#CALLS=10
//
// A signal's death is a shell's 128 + N, and is still reported on.
// RUN: %exits 137 %memprof run -- ./app -9 < out 2> report
// RUN: grep 'killed by signal 9' report && FileCheck %s -D#CALLS=10 < report
//
// A signal to the tool reaches the program.
// RUN: mkfifo input output
// RUN: %memprof run -- ./app 0 ready < input > output 2> report & \
// RUN:   exec 3> input 4< output && read -n 7 <&4 && kill $! && \
// RUN:   { wait $! || test $? = 143; }
// RUN: grep 'killed by signal 15' report && FileCheck %s -D#CALLS=10 < report
//
// A program that was not rebuilt has totals, through the preloaded runtime.
// RUN: %memprof run --by size -- ./plain 0 < out 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// PLAIN: 400 B {{.*}} 33 to 40 B <unknown>
// PLAIN: no rebuilt code allocated
// RUN: %exits 4 %memprof run --no-preload -- ./plain 4 < out 2> report
// RUN: grep 'it wrote no profile' report
// RUN: LD_PRELOAD=libm.so.6 %memprof run -- printenv LD_PRELOAD \
// RUN:   | grep -x '/.*/lib/libmemprof_rt.so:libm.so.6'
//
// RUN: %exits 127 %memprof run -- ./missing
// RUN: %exits 126 %memprof run -- ./out

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

struct Job {
  char Name[40];
};

int main(int Count, char **Arguments) {
  // CHECK: [[#mul(CALLS, 40)]] B [[#CALLS]] {{.*}}40 B Job
  // CHECK: main {{.*}}run.c:[[#@LINE+2]]
  for (int At = 0; At < 10; ++At)
    if (!malloc(sizeof(struct Job)))
      return 1;
  for (int At = 2; At < Count; ++At)
    printf("<%s>", Arguments[At]);
  fflush(stdout);
  for (int C; (C = getchar()) != EOF;)
    putchar(C);
  const int Status = atoi(Arguments[1]);
  return Status < 0 ? raise(-Status) : Status;
}
