// The profile has each type's layout, and what a container's node holds.
//
// DEFINE: %{check} = %run %t && %memprof export --format json %t.mprof \
// DEFINE:   | %python %S/Inputs/layouts.py | FileCheck %s
// RUN: %cxx %s -o %t && %{check}
// RUN: %if libcxx %{ %cxx -stdlib=libc++ %s -o %t && %{check} %}

#include <list>
#include <map>
#include <memory>
#include <set>

struct Empty {};
struct Base {
  virtual ~Base() = default;
  char tag = 0;
};

// CHECK-DAG: Derived size=16 align=8: Base@0+72 short:count@80+16
struct Derived : Empty, Base {
  short count = 0;
};
// CHECK-DAG: Base size=16 align=8: void*:vptr@0+64 char:tag@64+8
// CHECK-DAG: Padded size=24 align=8: char:a@0+8 double:b@64+64 int:c@128+3 char[2]:d@136+16
struct Padded {
  char a;
  double b;
  int c : 3;
  char d[2];
};
// CHECK-DAG: Word size=8 align=8: long:wide@0+64 char:narrow@0+8
union Word {
  long wide;
  char narrow;
};

void *volatile sink;

int main() {
  sink = new Derived;
  sink = new Base;
  sink = new Padded;
  sink = new Word;

  // CHECK-DAG: std::list<Padded> node holds Padded
  const std::list<Padded> list(1);
  // CHECK-DAG: std::map<int, Padded> node holds Padded
  const std::map<int, Padded> map = {{1, {}}};
  // CHECK-DAG: std::set<int> node holds int
  const std::set<int> set = {1};
  // CHECK-DAG: std::shared_ptr<Word> block holds Word
  const auto shared = std::make_shared<Word>();
  // CHECK-DAG: std::shared_ptr<Word> control block holds None
  const std::shared_ptr<Word> adopted(new Word);
}
