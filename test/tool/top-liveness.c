// `top` goes on while the profile's own writer lives, whatever has its pid.
//
// RUN: %make_profiles %shop
// RUN: readings() { %memprof top "$@" -i 1ms -c 3 --json | wc -l; }
//
// A live process has the pid, but the writer is gone.
// RUN: echo "> profile gone.mprof flags=0 pid=$$" \
// RUN:   | %python -S %S/Inputs/make_profiles.py
// RUN: test $(readings gone.mprof) = 1
//
// A writer that is out of sight, as in another container, holds the lock.
// RUN: echo "> profile far.mprof flags=0 pid=2000000000" \
// RUN:   | %python -S %S/Inputs/make_profiles.py
// RUN: exec 5< far.mprof && flock 5 && test $(readings far.mprof) = 3
//
// A folder is the sum of its profiles, and is watched while any is written.
// RUN: test $(readings .) = 3 && exec 5<&- && test $(readings .) = 1
// RUN: %memprof top . --json | %json 'j["totals"]["live_bytes"]' | grep -x 840
//
// RUN: %memprof top . --type Odrer | grep "warning: no type matches 'Odrer'"
// RUN: %memprof top . --type Odrer --json 2>&1 | grep "no type matches 'Odrer'"
//
// A forked child keeps the lock of its dead parent, until its input ends.
// RUN: %cc %s -o app && mkfifo input && exec 6<> input
// RUN: env MEMPROF_OUTPUT=app.mprof ./app < input 6>&-
// RUN: test $(readings app.mprof) = 1

#include <unistd.h>

int main(void) {
  char Byte;
  if (fork() == 0)
    read(STDIN_FILENO, &Byte, 1);
  _exit(0);
}
