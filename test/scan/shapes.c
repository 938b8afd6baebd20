// The members of C's types, and variables however they are linked.
// RUN: %fresh_folder
// RUN: held() { rm -f profiles/* && %memprof run --report /dev/null -- ./prog && %expect "$@" profiles; }
// RUN: %cc -O2 -c %S/Inputs/namesake.c -o namesake.o
// RUN: %cc -O2 -c %s -o shapes.o -fdata-sections -ffunction-sections
// RUN: %cc shapes.o namesake.o -o prog && held %s && held %S/Inputs/namesake.c
// RUN: %cc shapes.o namesake.o -o prog -no-pie && held %s

// Stripping and collecting lose only the thread-local's name, and the records keep nothing alive.
// RUN: sed '/perThread/d' %s > stripped.c
// RUN: for linker in bfd lld; do \
// RUN:   %cc shapes.o namesake.o -o prog -fuse-ld=$linker -Wl,--gc-sections && \
// RUN:   llvm-nm prog > symbols && grep -q ' roots$' symbols && not grep neverUsed symbols && \
// RUN:   strip prog && held stripped.c || exit 1; done

// So after a partial link. gold drops the addresses, and symbols stand in for them.
// RUN: ld.bfd -r shapes.o namesake.o -o both.o && %cc both.o -o prog -fuse-ld=bfd -Wl,--gc-sections
// RUN: llvm-nm prog | not grep neverUsed && held %s
// RUN: sed '/HELD.*head/d' %s > gold.c
// RUN: if command -v ld.gold; then %cc shapes.o namesake.o -o prog -fuse-ld=gold -Wl,--gc-sections && held gold.c; fi

// A scan says when the records were stripped.
// RUN: %if x86_64 %{ %cc shapes.o namesake.o -o prog && llvm-strip prog && rm profiles/* && \
// RUN:   %memprof run --report /dev/null -- ./prog && %memprof export --format json profiles/* > scan.json && \
// RUN:   grep -q 'members of prog have no names: strip it with --keep-section=.mprof.shapes' scan.json %}

// RUN: %cc -O0 -fPIC -shared %S/Inputs/namesake.c -o libnamesake.so
// RUN: %cc -O0 -g %s ./libnamesake.so -o prog && held %s && held %S/Inputs/namesake.c

// The linker may split variables too, and tells no one.
// RUN: sed '/HELD.*\(split\|head\)/d' %s > lto.c
// RUN: for kind in thin full; do \
// RUN:   %cc -O2 -flto=$kind -fuse-ld=lld %s %S/Inputs/namesake.c -o prog && held lto.c || exit 1; done

#include <stdlib.h>

#define OPAQUE __attribute__((noinline))
OPAQUE void *grab(size_t bytes) { return calloc(1, bytes); }
volatile size_t one = 1;
// A block without a type.
#define RAW(bytes) grab(one *(bytes))
void fillNamesakes(void);

typedef struct {
  void *inTypedef;
} Named;
struct Pair {
  void *first, *second;
};
struct Flexible {
  long count;
  struct Pair pairs[];
};
struct Trailing {
  long count;
  void *items[1];
};
struct __attribute__((packed)) Packed {
  char tag;
  void *odd;
};
struct Hidden {
  long id;
  void *inside;
};

struct Roots {
  // HELD: path=roots>Roots::named>Named::inTypedef bytes=11
  Named named;
  // HELD: path=roots>Roots::anonymous bytes=12
  struct {
    long number;
    void *anonymous;
  };
  // HELD: path=roots>Roots::only bytes=13
  union {
    long integer;
    void *only;
  };
  // HELD: path=roots>Roots::text|pair bytes=14
  union {
    char *text;
    struct Pair *pair;
  };
  // HELD: path=roots>Roots::a|b|c bytes=34
  union {
    void *a, *b, *c;
  };
  // HELD: path=roots>Roots::d|e|f|... bytes=35
  union {
    void *d, *e, *f, *g, *h;
  };
  // HELD: path=roots>Roots::either bytes=15
  union {
    char *text;
    struct Pair pair;
  } either;
  // HELD: path=roots>Roots::unnamed>Roots::unnamed::member bytes=17
  struct {
    void *member;
  } unnamed;
  // HELD: path=roots>Roots::flexible>Flexible::pairs>Pair::second bytes=18
  struct Flexible *flexible;
  // HELD: path=roots>Roots::trailing>Trailing::items bytes=19
  struct Trailing *trailing;
  // Here the array ends with its struct.
  struct Trailing closed;
  // HELD: path=roots>Roots::packed>Packed::odd bytes=20
  struct Packed *packed;
  // HELD: type=? path=roots>Roots::hidden>Hidden::inside bytes=21
  struct Hidden **hidden;
  // HELD: path=roots>Roots::atomic bytes=22
  _Atomic(void *) atomic;
} roots;

// HELD: path=split>Pair::second bytes=23
// HELD: path=split>Pair::first bytes=29
static struct Pair split;
// HELD: path=pairs>Pair::second bytes=25
struct Pair pairs[3];
// HELD: path=perThread>Pair::second bytes=26
_Thread_local struct Pair perThread;
struct Pair neverUsed;

// The other file has a `head` and a `struct node` of the same size.
// HELD: path=head>node::mine bytes=27
struct node {
  void *mine;
  long number;
};
static struct node *volatile head;

OPAQUE struct Pair *cache(void) {
  // HELD: path=inFunction>Pair::first bytes=28
  static struct Pair inFunction;
  return &inFunction;
}

OPAQUE void setSplit(void) {
  free(split.first);
  free(split.second);
  split.first = RAW(29);
  split.second = RAW(23);
}

int main(void) {
  roots.named.inTypedef = RAW(11);
  roots.anonymous = RAW(12);
  roots.only = RAW(13);
  roots.text = RAW(14);
  roots.c = RAW(34);
  roots.h = RAW(35);
  roots.either.pair.first = RAW(15);
  roots.unnamed.member = RAW(17);
  roots.flexible = calloc(1, sizeof(struct Flexible) + 3 * sizeof(struct Pair));
  roots.flexible->pairs[2].second = RAW(18);
  roots.trailing = calloc(1, sizeof(struct Trailing) + 4 * sizeof(void *));
  roots.trailing->items[one * 4] = RAW(19);
  roots.packed = calloc(1, sizeof(struct Packed));
  roots.packed->odd = RAW(20);
  void *volatile untyped = RAW(32);
  roots.hidden = untyped;
  untyped = RAW(16);
  roots.hidden[3] = untyped;
  roots.hidden[3]->inside = RAW(21);
  roots.atomic = RAW(22);
  setSplit();
  pairs[2].second = RAW(25);
  perThread.second = RAW(26);
  head = calloc(1, sizeof(struct node));
  head->mine = RAW(27);
  cache()->first = RAW(28);
  fillNamesakes();
  __asm__ volatile("" ::"r"(&roots), "r"(pairs), "r"(&perThread), "r"(cache())
                   : "memory");
  // HELD: state=lost,indirect calls=0
}
