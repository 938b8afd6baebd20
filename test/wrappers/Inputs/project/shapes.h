#ifndef SHAPES_H
#define SHAPES_H

#ifdef __cplusplus
extern "C" {
#endif

struct Point {
  double X, Y;
};

struct Point *makePoints(unsigned Count);

#ifdef __cplusplus
}
#endif

#endif
