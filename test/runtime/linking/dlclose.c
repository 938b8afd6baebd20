// Names outlive a library that is unloaded and deleted, and are not mixed up
// with the next one at its address.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cc %{opt} -DPART -DFRUIT=Apple -DGROW=grow_apple -shared -fPIC %s -o apple.so \
// DEFINE:   && %cc %{opt} -DPART -DFRUIT=Melon -DGROW=grow_melon -shared -fPIC %s -o melon.so \
// DEFINE:   && %cc %{opt} %s -ldl -o prog \
// DEFINE:   && ./prog \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

// EXPECT: type=Apple stack=grow_apple<harvest<visit<main$ alloc_calls=30 alloc_bytes=480 live_calls=0
// EXPECT: type=Melon stack=grow_melon<harvest<visit<main$ alloc_calls=20 alloc_bytes=320 live_calls=0
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef PART
struct FRUIT {
  long weight, price;
};
__attribute__((noinline)) static void *GROW(void) {
  struct FRUIT *fruit = malloc(sizeof *fruit);
  fruit->weight = 1;
  return fruit;
}
void harvest(void **basket) {
  for (int i = 0; i < 10; ++i)
    basket[i] = GROW();
}
#else
__attribute__((noinline)) static int visit(const char *path) {
  void *basket[10], *library = dlopen(path, RTLD_NOW);
  if (!library)
    return 1;
  ((void (*)(void **))dlsym(library, "harvest"))(basket);
  if (dlclose(library) || dlopen(path, RTLD_NOW | RTLD_NOLOAD))
    return 1; // it must really be gone
  for (int i = 0; i < 10; ++i)
    free(basket[i]);
  return 0;
}

int main(void) {
  static const char *const paths[] = {"./apple.so", "./melon.so"};
  for (volatile int i = 0; i < 5; ++i)
    if (visit(paths[i % 2]))
      return 1;
  return unlink(paths[0]) || unlink(paths[1]);
}
#endif
