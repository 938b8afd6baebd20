// `top` finds a running process's profile and shows how each type grows.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc %s -o app
// RUN: %python -S %S/Inputs/watch.py %memprof | FileCheck %s
//
// CHECK:      not finished
// CHECK:      LIVE GROWTH SINCE START BLOCKS CALLS/S PEAK TYPE
// CHECK:      640 B - - 10 - 640 B Session
// CHECK:      1.25 KiB +640 B +640 B 20 {{.*}} Session
// CHECK:      1.88 KiB +640 B +1.25 KiB 30 {{.*}} Session
// CHECK:      top ended with 0
//
// With nothing running, there is one reading.
// RUN: %memprof top app.mprof --json \
// RUN:   | %json '[(t["type"], t["live_bytes"]) for t in j["types"]]' \
// RUN:   | grep -Fx "[('Session', 1920)]"
// RUN: %exits 2 %memprof top $$ 2> out && grep 'it is writing no profile' out

#include <stdlib.h>
#include <unistd.h>

struct Session {
  char Data[64];
};

int main(void) {
  for (char Step; read(STDIN_FILENO, &Step, 1) == 1;) {
    for (int At = 0; At < 10; ++At)
      if (!malloc(sizeof(struct Session)))
        return 1;
    write(STDOUT_FILENO, &Step, 1);
  }
}
