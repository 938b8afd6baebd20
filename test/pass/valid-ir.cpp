// The IR is valid at every level, for awkward control flow and for other
// targets, and no debug information appears that was not asked for.
//
// DEFINE: %{verify} = -std=c++20 -S -emit-llvm %s -o - | %opt -passes=verify -S -o %t.ll
// RUN: for level in -O0 -O1 -O3 -Oz '-O2 -g' '-O2 -flto=thin'; do \
// RUN:   %cxx $level %{verify}; \
// RUN:   FileCheck %s --check-prefix=IR < %t.ll; \
// RUN: done
// IR: define {{.*}}switches
// IR: __mprof_top
// IR: define {{.*}}catches
//
// RUN: %cxx -O2 -fsanitize=address %{verify}
// RUN: %cxx -O2 -std=c++20 --target=aarch64-linux-gnu -c %s -o %t.o
// RUN: %cxx -O2 -std=c++20 -c %s -o %t.o
// RUN: llvm-readelf --sections --symbols %t.o | FileCheck %s --implicit-check-not=.debug_
// CHECK: __mprof_top

extern "C" int setjmp(long *) __attribute__((returns_twice));
void work(int);
int *lookup(int);
struct Guard {
  ~Guard();
};

int switches(int kind) {
  switch (kind) {
  case 1:
  case 2:
    work(1);
    [[fallthrough]];
  case 3:
    return kind;
  default:
    if (kind > 100)
      throw kind;
  }
  return 0;
}

int catches(int count) try {
  Guard guard;
  for (int i = 0; i < count; ++i)
    if (i % 7 == 0)
      work(*new int(i));
  return 1;
} catch (long) {
  work(2);
  throw;
}

int jumps(long *buffer, int size) {
  Guard guard;
  if (setjmp(buffer))
    return 1;
  work(*static_cast<int *>(__builtin_alloca(size)));
  return 0;
}

int *forwards(int key) { return key % 2 ? lookup(key) : lookup(-key); }

int threaded(const char *code) {
  static void *const labels[] = {&&stop, &&call};
call:
  work(3);
  goto *labels[*code++ & 1];
stop:
  return 0;
}
