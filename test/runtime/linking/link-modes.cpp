// Types, stacks and lines survive link-time optimisation, section collection,
// code folding and stripping.
//
// DEFINE: %{opt} = -O2 -flto
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cxx %{opt} -ffunction-sections -fdata-sections -w -DPART -c %s -o part.o \
// DEFINE:   && %cxx %{opt} -ffunction-sections -fdata-sections -w -c %s -o main.o \
// DEFINE:   && %cxx %{opt} -fuse-ld=lld -Wl,--gc-sections -s main.o part.o -o prog \
// DEFINE:   && (./prog && rm prog) \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2 -flto=thin
// RUN: %{check}
// REDEFINE: %{opt} = -O0 -flto=thin
// RUN: %{check}
// REDEFINE: %{opt} = -O0
// RUN: %{check}
// REDEFINE: %{opt} = -O2 -Xlinker --icf=all
// RUN: %{check}

struct Circle {
  long x, y;
};
struct Square {
  long x, y;
};
void addCircle();
void addSquare();
extern void *volatile sink;

#ifdef PART
void *volatile sink;
// The two have the same machine code, and link-time optimisation inlines them into the other file.
// EXPECT: type=Circle stack=addCircle:@+1<draw<main$ alloc_calls=100 alloc_bytes=1600
void addCircle() { sink = new Circle; }
// EXPECT: type=Square stack=addSquare:@+1<draw<main$ alloc_calls=100 alloc_bytes=1600
void addSquare() { sink = new Square; }

// Nothing calls this, so the link succeeds only if the linker can still drop it.
void definedNowhere(void *);
void unused() {
  definedNowhere(new Circle);
  sink = nullptr;
}
#else
static volatile int drawn;
static void draw() {
  addCircle();
  addSquare();
  drawn = drawn + 1;
}

int main() {
  for (int i = 0; i < 100; ++i)
    draw();
  return drawn != 100;
}
#endif
