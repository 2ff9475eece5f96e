// Which numbers a snapshot may hold. Each limit is above all that valid calls can lead to, and
// below what would overflow in a step.
#ifndef BW_WORLD_SNAPSHOT_VALUES_H
#define BW_WORLD_SNAPSHOT_VALUES_H

#include "base/maths.h"
#include "world/world.h"

/// The greatest acceleration, kept up for the longest time, stays within these.
#define BW_MOST_POSITION 1e30f
#define BW_MOST_SPEED 1e21f

/// NaN is between nothing.
BW_INLINE bool bw_is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

BW_INLINE bool bw_ticks_between(bw_ticks value, bw_ticks low, bw_ticks high) {
    return value >= low && value <= high;
}

BW_INLINE bool bw_vec3_within(bw_vec3 v, float most) {
    return fabsf(v.x) <= most && fabsf(v.y) <= most && fabsf(v.z) <= most;
}

/// Whether a squared length is 1, but for the rounding of floats.
BW_INLINE bool bw_is_unit(double square) {
    return bw_is_between(square, 0.9999, 1.0001);
}

BW_INLINE bool bw_quat_is_unit(bw_quat q) {
    const bw_rotation r = bw_rotation_from(q);
    return bw_is_unit(bw_dot(r.v, r.v) + r.w * r.w);
}

BW_INLINE bool bw_transform_within(const bw_transform *transform, float most) {
    return bw_vec3_within(transform->position, most) && bw_quat_is_unit(transform->rotation);
}

BW_INLINE bool bw_is_time_scale(double scale) {
    return bw_is_between(scale, 0.0, BW_MAX_TIME_SCALE);
}

#endif
