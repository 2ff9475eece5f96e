// The sweeps that have no closed form. They ask a convex shape for nothing but nearest points.
#ifndef BW_COLLISION_SHAPES_CONVEX_H
#define BW_COLLISION_SHAPES_CONVEX_H

#include "collision/shapes/geometry.h"

/// Any convex shape, a triangle included.
typedef struct bw_convex {
    bw_nearest (*nearest)(const void *shape, bw_vec point);
    const void *shape;
} bw_convex;

// Each returns the fraction at which a segment first touches, and where; or BW_MISS.

/// For a capsule. The distance in `nearest` is that of its axis.
double bw_convex_touch_capsule(bw_convex convex, const bw_segment *segment, bw_nearest *nearest);

/// For a sphere or a capsule whose centre starts inside a hollow shape. The normal points inward.
double bw_convex_touch_within(bw_convex convex, const bw_segment *segment, bw_nearest *nearest);

#endif
