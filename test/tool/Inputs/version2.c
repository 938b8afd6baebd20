// The program that wrote version2.mprof: an arena and mappings that peak apart
// from the heap. It was built in this folder, as
// `memprof-cc version2.c -o version2`.

#include <memprof/memprof.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { Unit = 64 << 10 };

int main(void) {
  static char Chunk[64];
  free(malloc(100));

  memprof_arena *Arena = memprof_arena_create("bump", "scratch");
  memprof_arena_note_alloc(Arena, Chunk, 24);
  memprof_arena_note_alloc(Arena, Chunk + 24, 24);
  memprof_arena_reset(Arena);
  memprof_arena_note_alloc(Arena, Chunk, 8);

  const int Flags = MAP_PRIVATE | MAP_ANONYMOUS;
  char *Pages = mmap(NULL, 4 * Unit, PROT_READ | PROT_WRITE, Flags, -1, 0);
  mmap(NULL, 8 * Unit, PROT_NONE, Flags, -1, 0);
  return munmap(Pages + Unit, Unit);
}
