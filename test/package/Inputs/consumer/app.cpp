#include <memprof/memprof.hpp>

namespace shop {
struct Order {
  long Id, Cents;
};
} // namespace shop

void *makeSecret();
void *volatile Kept;

int main() {
  memprof_region_begin("checkout");
  // EXPECT: type=shop::Order label=region:checkout stack=main$ alloc_objects=3
  Kept = new shop::Order[3];
  memprof_region_end();
  // EXPECT: type=? stack=makeSecret<main$ alloc_calls=1 alloc_bytes=40
  Kept = makeSecret();
}
