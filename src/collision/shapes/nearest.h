// The nearest places on spheres, boxes and segments. Both C and GLSL read this file; see
// base/shared.h.
#ifndef BW_COLLISION_SHAPES_NEAREST_H
#define BW_COLLISION_SHAPES_NEAREST_H

#include "base/maths.h"
#include "base/shared.h"

/// The nearest place on a surface.
BW_RECORD(bw_nearest) {
    bw_vec point, normal;
    bw_real distance; ///< Negative inside.
};

/// `fallback` is the normal for a point that has no one nearest place.
BW_SHARED bw_nearest bw_nearest_on_sphere(bw_vec center, bw_real radius, bw_vec point,
                                          bw_vec fallback) {
    const bw_vec offset = bw_sub(point, center);
    bw_nearest nearest;
    nearest.normal = bw_unit_or(offset, fallback);
    nearest.point = bw_add_scaled(center, nearest.normal, radius);
    nearest.distance = bw_length(offset) - radius;
    return nearest;
}

BW_SHARED bw_nearest bw_nearest_on_box(bw_vec half_size, bw_vec point) {
    bw_nearest nearest;
    nearest.point = bw_vec_min(bw_vec_max(point, bw_scale(half_size, -1.0)), half_size);
    const bw_vec outside = bw_sub(point, nearest.point);
    nearest.distance = bw_length(outside);
    if (nearest.distance > 1e-30) {
        nearest.normal = bw_scale(outside, 1.0 / nearest.distance);
        return nearest;
    }
    const bw_vec gap = bw_sub(bw_vec_abs(point), half_size);
    nearest.distance = bw_max(gap.x, bw_max(gap.y, gap.z));
    nearest.normal = bw_vec_of(0.0, 0.0, 0.0);
    if (gap.x == nearest.distance) {
        nearest.normal.x = point.x < 0.0 ? -1.0 : 1.0;
    } else if (gap.y == nearest.distance) {
        nearest.normal.y = point.y < 0.0 ? -1.0 : 1.0;
    } else {
        nearest.normal.z = point.z < 0.0 ? -1.0 : 1.0;
    }
    nearest.point = bw_add_scaled(point, nearest.normal, -nearest.distance);
    return nearest;
}

/// The point of a segment that is nearest to `point`.
BW_SHARED bw_vec bw_nearest_on_segment(bw_vec from, bw_vec to, bw_vec point) {
    const bw_vec along = bw_sub(to, from);
    const bw_real squared = bw_dot(along, along);
    const bw_real fraction = squared > 0.0 ? bw_dot(bw_sub(point, from), along) / squared : 0.0;
    return bw_add_scaled(from, along, bw_clamp(fraction, 0.0, 1.0));
}

#endif
