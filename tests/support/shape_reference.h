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

/// A sphere or a capsule that moves for a second, while a shape goes from one pose to another.
typedef struct reference_sweep {
    reference_shape shape;
    bw_transform start, end; ///< Of the target.
    bw_transform part;       ///< Of the shape, relative to the target.
    dvec3 from, to;
    double radius;
    double half_length; ///< Of a capsule, which lies along its velocity.
    dvec3 acceleration;
    double swell[2]; ///< The target's scale at the start and the end, less 1.
} reference_sweep;

/// From a point in the world to the shape's surface, `share` of the way through the sweep.
double sweep_distance(const reference_sweep *sweep, dvec3 point, double share);
/// The middle of the sphere or the capsule.
dvec3 sweep_center(const reference_sweep *sweep, double share);
/// From there to the tip of the capsule's axis.
dvec3 sweep_arm(const reference_sweep *sweep, double share);
double segment_distance(dvec3 point, dvec3 from, dvec3 to);
/// The gap of a capsule that lies along `arm`.
double capsule_gap(const reference_sweep *sweep, dvec3 center, dvec3 arm, double share);
/// Between the sphere and the shape, `share` of the way through; negative if they overlap.
double sweep_gap(const reference_sweep *sweep, double share);
/// The first share, up to `limit`, at which they overlap by `depth` or more; or -1 if there is
/// none. An overlap of twice `depth` is never missed.
double sweep_first_overlap(const reference_sweep *sweep, double depth, double limit);

#endif
