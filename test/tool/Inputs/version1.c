// The program that wrote version1.mprof, with one record of every kind. It was
// built in this folder, as `memprof-cc version1.c -o version1`.

#include <memprof/memprof.h>
#include <stdlib.h>

struct Point {
  char Tag;
  double X;
};

int main(void) {
  static char Chunk[64];
  memprof_region_begin("load");
  struct Point *Points = malloc(4 * sizeof *Points);
  memprof_region_end();
  free(malloc(100));
  memprof_arena *Arena = memprof_arena_create("bump", "scratch");
  memprof_arena_note_alloc(Arena, Chunk, 24);
  memprof_count("retries", 3);
  return Points == NULL;
}
