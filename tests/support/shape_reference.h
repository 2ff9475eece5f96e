// Distances to shapes, and a slow search for how near a sweep comes to one.
#ifndef BW_TESTS_SHAPE_REFERENCE_H
#define BW_TESTS_SHAPE_REFERENCE_H

#include "geometry.h"

#include <bulletweave/shapes.h>

/// A shape, with the corners of its triangles if it is a mesh.
typedef struct reference_shape {
    bw_shape shape;
    const bw_vec3 *corners;
    uint32_t triangle_count;
} reference_shape;

/// A sphere that moves in a line, while a shape goes from one pose to another.
typedef struct reference_sweep {
    reference_shape shape;
    bw_transform start, end; ///< Of the target.
    bw_transform part;       ///< Of the shape, relative to the target.
    dvec3 from, to;
    double radius;
} reference_sweep;

/// From a point in the world to the shape's surface, `share` of the way through the sweep.
double sweep_distance(const reference_sweep *sweep, dvec3 point, double share);
/// Between the sphere and the shape, `share` of the way through; negative if they overlap.
double sweep_gap(const reference_sweep *sweep, double share);
/// The first share, up to `limit`, at which they overlap by `depth` or more; or -1 if there is
/// none. An overlap of twice `depth` is never missed.
double sweep_first_overlap(const reference_sweep *sweep, double depth, double limit);

#endif
