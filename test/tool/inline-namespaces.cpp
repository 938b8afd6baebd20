// Function names lose their inline namespaces, and no others. Filters and
// suppressions match either spelling.
//
// RUN: %fresh_folder
// RUN: %cxx -O2 -DMAIN %s -Wl,--gc-sections -o prog && ./prog && %expect %s profiles
// RUN: rm prog && %memprof merge profiles/* -o all.mprof
// RUN: %memprof report all.mprof -f lib::Cord::append | FileCheck %s
// RUN: %memprof report all.mprof -f lib::blue::Cord::append | FileCheck %s
// RUN: echo 'leak:lib::Cord' > new.txt && echo 'leak:lib::blue::Cord' > old.txt
// RUN: not %memprof check all.mprof -f append --max-live 0
// RUN: %memprof check all.mprof -f append --max-live 0 --suppressions new.txt
// RUN: %memprof check all.mprof -f append --max-live 0 --suppressions old.txt
//
// From a precompiled header.
// RUN: rm profiles/* && %cxx -x c++-header %s -o lib.pch
// RUN: %cxx -DMAIN -include-pch lib.pch %s -o prog && ./prog && %expect %s profiles

// CHECK: Allocated 48 B in 2 calls
// CHECK: {{ }}lib::Cord::append

// A forked child's profile lists them too.
// EXPECT: stack=lib::Cord::append<main$ alloc_calls=2 profiles=2
// EXPECT: stack=lib::v2::make<main$ alloc_calls=1
#ifndef LIB_H
#define LIB_H
inline void *volatile Kept;
namespace lib {
inline namespace blue {
struct Cord {
  static void append() { Kept = new char[24]; }
};
} // namespace blue
namespace v2 {
inline namespace green {
inline void make() { Kept = new int; }
} // namespace green
} // namespace v2
} // namespace lib
#endif

#ifdef MAIN
extern "C" int fork() noexcept, wait(int *);

int main() {
  lib::v2::make();
  const int Child = fork();
  lib::Cord::append();
  if (Child)
    wait(nullptr);
}
#endif
