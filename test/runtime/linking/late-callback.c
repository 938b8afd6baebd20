// A plugin may still run after its destructors, called from its dependency's.
// The next plugin at its address has its own names and types all the same.
//
// RUN: %fresh_folder && %cc -DBUS -fPIC -shared %s -o libbus.so
// RUN: %cc -DKIND=Cat -DLEAVE=purr -fPIC -shared %s ./libbus.so -o cat.so
// RUN: %cc -DKIND=Dog -DLEAVE=bark -fPIC -shared %s ./libbus.so -o dog.so
// RUN: %cc %s -o prog && ./prog && %expect %s profiles

#include <dlfcn.h>
#include <stdlib.h>

extern void (*listener)(void);

#if defined(BUS)
void (*listener)(void);
__attribute__((destructor)) static void close(void) { listener(); }
#elif defined(KIND)
struct KIND {
  long legs;
};
static void LEAVE(void) { free(malloc(sizeof(struct KIND))); }
__attribute__((constructor)) static void subscribe(void) {
  (listener = LEAVE)();
}
#else
// EXPECT: type=Cat in=purr alloc_calls=6
// EXPECT: type=Dog in=bark alloc_calls=4
int main(void) {
  for (int i = 0; i < 5; ++i)
    if (dlclose(dlopen(i % 2 ? "./dog.so" : "./cat.so", RTLD_NOW)))
      return 1;
}
#endif
