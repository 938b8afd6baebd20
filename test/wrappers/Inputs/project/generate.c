// A tool that the build runs. It allocates, so it could leave a profile.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char *volatile Line = strdup("unsigned PointCount = 5;");
  puts(Line);
  free(Line);
}
