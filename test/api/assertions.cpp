// Heap assertions hold in GoogleTest while another thread allocates, and under
// sampling. One that fails prints the stacks at fault.
//
// RUN: %cxx -std=c++17 %s -lgtest -lgtest_main -pthread -o %t
// RUN: %run %t 2>&1 | FileCheck %s
// RUN: %run MEMPROF_SAMPLE=1M %t 2>&1 | FileCheck %s

#include <gtest/gtest.h>
#include <memprof/memprof.hpp>

#include <atomic>
#include <thread>
#include <vector>

namespace geo {
struct Point {
  double x, y;
};
} // namespace geo

TEST(Path, ReservesOnce) {
  memprof::HeapScope heap;
  {
    std::vector<geo::Point> path;
    path.reserve(100);
    path.resize(100);
  }
  EXPECT_TRUE(heap.calls_at_most(1));
  EXPECT_TRUE(heap.of<geo::Point>().peak_at_most(1600));
  EXPECT_TRUE(heap.no_leaks());
  EXPECT_EQ(heap.of<geo::Point>().usage().bytes, 1600);
}

TEST(Scope, SeesOnlyItsThreadButAnyFree) {
  std::atomic<geo::Point *> handed(nullptr);
  std::thread other([&] {
    while (!handed)
      delete new geo::Point;
    delete handed.load();
  });
  memprof::HeapScope outer;
  for (int i = 0; i < 5000; ++i)
    delete new std::vector<int>;
  memprof::HeapScope inner;
  handed = new geo::Point;
  other.join();
  EXPECT_EQ(outer.usage().calls, 5001);
  EXPECT_EQ(outer.usage().peak_bytes, 24);
  EXPECT_EQ(outer.of<std::vector<int>>().usage().calls, 5000);
  EXPECT_EQ(inner.usage().calls, 1);
  EXPECT_TRUE(outer.no_leaks());
}

// CHECK: memprof: live blocks of geo::Point: 1, over the limit of 0
// CHECK-NEXT: 32 bytes in 1 block of geo::Point
// CHECK-NEXT: leak() {{.*}}assertions.cpp:[[#@LINE+1]]
static geo::Point *leak() { return new geo::Point[2]; }

TEST(Scope, NamesTheLeak) {
  memprof::HeapScope heap;
  geo::Point *points = leak();
  EXPECT_FALSE(heap.of("geo::Point").no_leaks());
  delete[] points;
}

// CHECK: PASSED{{.*}} 3 tests
