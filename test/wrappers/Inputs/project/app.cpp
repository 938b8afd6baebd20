#include "shapes.h"

#include <cstdlib>

extern "C" unsigned PointCount;

struct Polygon {
  Point *Corners;
};

Polygon *volatile Kept;

int main() {
  // EXPECT: type=Polygon stack=main:@+1$ alloc_calls=1 live_bytes=8
  Kept = new Polygon;
  // EXPECT: type=Point stack=makePoints<main:@+1$ alloc_objects=5 free_bytes=80
  Kept->Corners = makePoints(PointCount);
  std::free(Kept->Corners);
}
