#include "shapes.h"

#include <stdlib.h>

struct Point *makePoints(unsigned Count) {
  struct Point *Points = calloc(Count, sizeof *Points);
  if (!Points)
    abort();
  return Points;
}
