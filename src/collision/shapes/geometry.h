// Spheres swept against convex shapes and triangles, in the shape's own frame.
#ifndef BW_COLLISION_SHAPES_GEOMETRY_H
#define BW_COLLISION_SHAPES_GEOMETRY_H

#include "collision/shapes/nearest.h"

/// A fraction that is never reached.
#define BW_MISS 2.0

/// A sphere, or a capsule, whose centre moves from `from` by `travel`.
typedef struct bw_segment {
    bw_vec from, travel;
    double radius;
    /// An overlap at the start is no contact if it is at most this deep and the sphere is leaving.
    /// Zero makes every overlap a contact.
    double slop;
    bw_vec arm, swing; ///< From a capsule's centre to one end of its axis, and the change in that.
    bool is_capsule;
    bool trails_through; ///< The capsule touches nothing that its centre is leaving.
} bw_segment;

typedef struct bw_triangle {
    bw_vec3 corners[3];
} bw_triangle;

bw_nearest bw_nearest_on_triangle(const bw_triangle *triangle, bw_vec point, bw_vec travel);

/// The fractions at which a line enters and leaves a sphere about the origin; false if it never
/// does. One that does not move is inside from before 0 until after 1, or never.
bool bw_cross_sphere(bw_vec from, bw_vec travel, double radius, double *enter, double *leave);

// For a segment that starts outside, the fraction at which it first touches; or BW_MISS.

double bw_enter_sphere(const bw_segment *segment, bw_vec center, double radius);
double bw_enter_capsule(const bw_segment *segment, bw_vec from, bw_vec to, double radius);
double bw_enter_box(const bw_segment *segment, bw_vec half);

/// False if a segment stays clear of a triangle's plane, or beyond one of its edges.
bool bw_may_touch_triangle(const bw_segment *segment, const bw_triangle *triangle);

/// The fraction at which a segment first touches a triangle, 0 if it starts so; or BW_MISS.
double bw_touch_triangle(const bw_segment *segment, const bw_triangle *triangle);

/// Whether an overlap at the start of a segment is one that its slop forgives.
BW_INLINE bool bw_is_leaving(const bw_segment *segment, const bw_nearest *nearest) {
    return segment->slop > 0.0 && segment->radius - nearest->distance <= segment->slop &&
           bw_dot(segment->travel, nearest->normal) >= 0.0;
}

#endif
