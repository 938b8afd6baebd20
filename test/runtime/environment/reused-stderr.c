// The typed report never lands in a file that took stderr's number.
//
// RUN: %cc %s -o %t && %run MEMPROF_REPORT=stderr %t %t.data
// RUN: test "$(cat %t.data)" = data

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  free(malloc(1));
  close(2);
  return open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0600) != 2 ||
         write(2, "data", 4) != 4;
}
