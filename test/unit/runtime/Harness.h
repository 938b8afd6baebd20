//===- Harness.h - What the runtime's units share ---------------*- C++ -*-===//

#ifndef MEMPROF_TEST_UNIT_RUNTIME_HARNESS_H
#define MEMPROF_TEST_UNIT_RUNTIME_HARNESS_H

#include "support/SystemCall.h"

#include <gtest/gtest.h>

#include <string_view>

/// The runtime's tables last for good, so each test gets a process of its own.
/// It runs inside a BusyScope.
#define RUNTIME_TEST(Suite, Name)                                              \
  void run##Suite##Name();                                                     \
  TEST(Suite, Name) { mprof::rt::runInChild(run##Suite##Name); }               \
  void run##Suite##Name()

namespace mprof::rt {

void runInChild(void (*Body)());

/// The runtime's warnings so far, one to a line.
std::string_view warnings();

inline bool hasWarned(std::string_view Part) {
  return warnings().find(Part) != std::string_view::npos;
}

/// While it lives, the runtime gets no memory. GoogleTest still does.
class NoMemory {
public:
  NoMemory();
  ~NoMemory() { Refusal->IsWithdrawn = true; }
  NoMemory(const NoMemory &) = delete;
  NoMemory &operator=(const NoMemory &) = delete;

private:
  Confinement *Refusal;
};

} // namespace mprof::rt

#endif // MEMPROF_TEST_UNIT_RUNTIME_HARNESS_H
