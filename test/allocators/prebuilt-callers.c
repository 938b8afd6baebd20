// A library that was not rebuilt calls jemalloc's own functions: by lazy or
// eager binding, through its data, by dlsym, and from its constructor.
//
// DEFINE: %{library} = %plain_cc -O1 -DLIBRARY -shared -fPIC %s -ljemalloc -o %t.so
// RUN: %{library} -Wl,-z,lazy
// RUN: %profile_test -O2 %t.so -ljemalloc
// RUN: %{library} -Wl,-z,now,-z,relro -fno-plt
// RUN: %profile_test -O2 %t.so -ljemalloc
// Opened later, and bringing jemalloc along, beside libc's heap.
// RUN: %profile_test -O2 '-DOPENED="%t.so"' -DTLS_ROOM
// RUN: %profile_test -O2 '-DOPENED="%t.so"' -ljemalloc

#include <dlfcn.h>
#include <jemalloc/jemalloc.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef LIBRARY
void *volatile kept;
void (*const volatile release)(void *, int) = dallocx;

// EXPECT: records>=1 alloc_bytes>=7000001
__attribute__((constructor)) static void start(void) {
  kept = mallocx(7000001, 0);
}

void churn(void) {
  void *(*found)(size_t, int) =
      (void *(*)(size_t, int))dlsym(RTLD_DEFAULT, "mallocx");
  if (found != mallocx)
    abort();
  sdallocx(mallocx(1000, 0), 1000, 0);
  release(found(100, 0), 0);
  kept = mallocx(10, 0);
}
#else
void churn(void);

int main(int argc, char **argv) {
#ifdef TLS_ROOM
  // jemalloc's thread-local data does not fit the loader's usual reserve.
  if (argc == 1) {
    setenv("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=16384", 1);
    return execl(argv[0], argv[0], "again", NULL);
  }
#endif
#ifdef OPENED
  void (*churn)(void) =
      (void (*)(void))dlsym(dlopen(OPENED, RTLD_LAZY), "churn");
#endif
  // EXPECT: in=main:@+1 alloc_calls=3 alloc_bytes=1110 live_bytes=10
  churn();
}
#endif
