// Scalar geometry in double precision, built only from operations that IEEE 754 rounds exactly,
// so that it gives the same bits everywhere. State is stored in floats and worked on in these.
#ifndef BW_BASE_MATHS_H
#define BW_BASE_MATHS_H

#include "base/compiler.h"

#include <bulletweave/base.h>
#include <math.h>

#define BW_PI 3.14159265358979323846
#define BW_TAU (2.0 * BW_PI)

typedef struct bw_vec {
    double x, y, z;
} bw_vec;

/// A unit quaternion.
typedef struct bw_rotation {
    bw_vec v;
    double w;
} bw_rotation;

/// A rotation followed by a translation.
typedef struct bw_pose {
    bw_vec position;
    bw_rotation rotation;
} bw_pose;

typedef struct bw_sincos {
    double sin, cos;
} bw_sincos;

// Our own elementary functions, good to about 1e-15: libm's differ from platform to platform.

bw_sincos bw_sincos_of(double radians);
/// The angle of (x, y), from -pi to pi; 0 for the origin.
double bw_atan2(double y, double x);
/// e^x for x <= 0. It reaches exactly 0 long before a float would turn denormal.
double bw_exp(double x);

/// The rotation by `radians` about a unit axis.
bw_rotation bw_rotation_about(bw_vec axis, double radians);
/// The rotation that takes +X to `forward`, and +Z as near to `up` as it can. Neither need be of
/// unit length; if `forward` is zero it is the identity.
bw_rotation bw_rotation_toward(bw_vec forward, bw_vec up);
/// Some unit vector at right angles to a unit vector.
bw_vec bw_perpendicular(bw_vec unit);
/// The angle, from 0 to pi, of the short way from one rotation to another.
double bw_angle_between(bw_rotation from, bw_rotation to);
/// The pose at `fraction` of an even movement and turn. It is exactly `from` at 0 and `to` at 1.
bw_pose bw_pose_between(const bw_transform *from, const bw_transform *to, double fraction);

BW_INLINE double bw_min(double a, double b) {
    return a < b ? a : b;
}

BW_INLINE double bw_max(double a, double b) {
    return a > b ? a : b;
}

/// NaN becomes `low`.
BW_INLINE double bw_clamp(double value, double low, double high) {
    return bw_min(bw_max(value, low), high);
}

/// The nearest whole number to one below 2^51: adding 1.5 * 2^52 rounds it.
BW_INLINE double bw_round(double value) {
    return (value + 0x1.8p52) - 0x1.8p52;
}

/// What is left of `value` after taking the nearest whole number away: from -0.5 to 0.5.
BW_INLINE double bw_wrap(double value) {
    return fabs(value) < 1e15 ? value - bw_round(value) : 0.0;
}

/// The sine and cosine of from -0.5 to 0.5 turns. They are exact at quarter turns. It has no
/// branch, so that a loop of it can be vectorised.
BW_INLINE bw_sincos bw_sincos_of_turns(double turns) {
    // Reduce to whole quarter turns and a rest of at most pi / 4, then sum Taylor's series.
    const double whole = bw_round(4.0 * turns);
    const double x = (4.0 * turns - whole) * (BW_PI / 2.0);
    const double square = x * x;
    static const double sine_terms[] = {1.0 / 210, 1.0 / 156, 1.0 / 110, 1.0 / 72,
                                        1.0 / 42,  1.0 / 20,  1.0 / 6};
    static const double cosine_terms[] = {1.0 / 182, 1.0 / 132, 1.0 / 90, 1.0 / 56,
                                          1.0 / 30,  1.0 / 12,  1.0 / 2};
    double s = 1.0;
    double c = 1.0 - square / 240.0;
    for (size_t i = 0; i < BW_COUNT_OF(sine_terms); i++) {
        s = 1.0 - square * sine_terms[i] * s;
        c = 1.0 - square * cosine_terms[i] * c;
    }
    s *= x;
    // The sine and the cosine of the whole quarters, of which there are from -2 to 2.
    const double across = whole * (2.0 - fabs(whole));
    const double along = 1.0 - fabs(whole);
    return (bw_sincos){s * along + c * across, c * along - s * across};
}

BW_INLINE bw_vec bw_vec_of(double x, double y, double z) {
    return (bw_vec){x, y, z};
}

BW_INLINE bw_vec bw_vec_from(bw_vec3 v) {
    return bw_vec_of((double)v.x, (double)v.y, (double)v.z);
}

BW_INLINE bw_vec3 bw_vec3_from(bw_vec v) {
    return (bw_vec3){(float)v.x, (float)v.y, (float)v.z};
}

BW_INLINE bool bw_vec3_equal(bw_vec3 a, bw_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

BW_INLINE bool bw_vec3_is_zero(bw_vec3 v) {
    return v.x == 0.0f && v.y == 0.0f && v.z == 0.0f;
}

BW_INLINE bool bw_quat_equal(bw_quat a, bw_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

BW_INLINE bool bw_transform_equal(const bw_transform *a, const bw_transform *b) {
    return bw_vec3_equal(a->position, b->position) && bw_quat_equal(a->rotation, b->rotation);
}

BW_INLINE bw_vec bw_add(bw_vec a, bw_vec b) {
    return bw_vec_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

BW_INLINE bw_vec bw_sub(bw_vec a, bw_vec b) {
    return bw_vec_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

BW_INLINE bw_vec bw_scale(bw_vec v, double factor) {
    return bw_vec_of(v.x * factor, v.y * factor, v.z * factor);
}

/// a + b * factor
BW_INLINE bw_vec bw_add_scaled(bw_vec a, bw_vec b, double factor) {
    return bw_add(a, bw_scale(b, factor));
}

BW_INLINE bw_vec bw_lerp(bw_vec from, bw_vec to, double fraction) {
    return fraction >= 1.0 ? to : bw_add_scaled(from, bw_sub(to, from), fraction);
}

BW_INLINE bw_vec bw_vec_min(bw_vec a, bw_vec b) {
    return bw_vec_of(bw_min(a.x, b.x), bw_min(a.y, b.y), bw_min(a.z, b.z));
}

BW_INLINE bw_vec bw_vec_max(bw_vec a, bw_vec b) {
    return bw_vec_of(bw_max(a.x, b.x), bw_max(a.y, b.y), bw_max(a.z, b.z));
}

BW_INLINE bw_vec bw_vec_abs(bw_vec v) {
    return bw_vec_of(fabs(v.x), fabs(v.y), fabs(v.z));
}

/// The largest magnitude among the components.
BW_INLINE double bw_largest(bw_vec v) {
    return bw_max(fabs(v.x), bw_max(fabs(v.y), fabs(v.z)));
}

BW_INLINE double bw_dot(bw_vec a, bw_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

BW_INLINE bw_vec bw_cross(bw_vec a, bw_vec b) {
    return bw_vec_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

BW_INLINE double bw_length(bw_vec v) {
    return sqrt(bw_dot(v, v));
}

/// `v` at unit length, or `fallback` if it has no direction.
BW_INLINE bw_vec bw_unit_or(bw_vec v, bw_vec fallback) {
    const double length = bw_length(v);
    return length > 1e-30 ? bw_scale(v, 1.0 / length) : fallback;
}

/// `v` less its part along a unit vector.
BW_INLINE bw_vec bw_reject(bw_vec v, bw_vec unit) {
    return bw_add_scaled(v, unit, -bw_dot(v, unit));
}

BW_INLINE bw_rotation bw_rotation_from(bw_quat q) {
    return (bw_rotation){{(double)q.x, (double)q.y, (double)q.z}, (double)q.w};
}

BW_INLINE bw_quat bw_quat_from(bw_rotation r) {
    return (bw_quat){(float)r.v.x, (float)r.v.y, (float)r.v.z, (float)r.w};
}

BW_INLINE bw_rotation bw_rotation_unit(bw_rotation r) {
    const double factor = 1.0 / sqrt(bw_dot(r.v, r.v) + r.w * r.w);
    return (bw_rotation){bw_scale(r.v, factor), r.w * factor};
}

BW_INLINE bw_rotation bw_rotation_inverse(bw_rotation r) {
    return (bw_rotation){bw_scale(r.v, -1.0), r.w};
}

/// `inner`, then `outer`.
BW_INLINE bw_rotation bw_rotation_mul(bw_rotation outer, bw_rotation inner) {
    const bw_vec sum = bw_add_scaled(bw_scale(inner.v, outer.w), outer.v, inner.w);
    return (bw_rotation){bw_add(sum, bw_cross(outer.v, inner.v)),
                         outer.w * inner.w - bw_dot(outer.v, inner.v)};
}

BW_INLINE bw_vec bw_rotate(bw_rotation r, bw_vec v) {
    // v + 2w (q x v) + 2 q x (q x v)
    const bw_vec twice = bw_scale(bw_cross(r.v, v), 2.0);
    return bw_add(bw_add_scaled(v, twice, r.w), bw_cross(r.v, twice));
}

BW_INLINE bw_vec bw_unrotate(bw_rotation r, bw_vec v) {
    return bw_rotate(bw_rotation_inverse(r), v);
}

/// A float quaternion is only nearly of unit length, which shows far from its origin; so this
/// normalises it again, with the first Newton step of 1 / sqrt(x) about 1.
BW_INLINE bw_pose bw_pose_from(const bw_transform *transform) {
    const bw_rotation r = bw_rotation_from(transform->rotation);
    const double factor = 1.5 - 0.5 * (bw_dot(r.v, r.v) + r.w * r.w);
    return (bw_pose){bw_vec_from(transform->position), {bw_scale(r.v, factor), r.w * factor}};
}

BW_INLINE bw_transform bw_transform_from(bw_pose pose) {
    return (bw_transform){bw_vec3_from(pose.position), bw_quat_from(pose.rotation)};
}

/// The host's transform, checked already, with its rotation at unit length.
BW_INLINE bw_transform bw_transform_unit(bw_transform transform) {
    transform.rotation = bw_quat_from(bw_rotation_unit(bw_rotation_from(transform.rotation)));
    return transform;
}

BW_INLINE bw_vec bw_to_world(const bw_pose *pose, bw_vec local) {
    return bw_add(pose->position, bw_rotate(pose->rotation, local));
}

BW_INLINE bw_vec bw_to_local(const bw_pose *pose, bw_vec world) {
    return bw_unrotate(pose->rotation, bw_sub(world, pose->position));
}

/// `inner`, then `outer`.
BW_INLINE bw_pose bw_pose_mul(const bw_pose *outer, const bw_pose *inner) {
    return (bw_pose){bw_to_world(outer, inner->position),
                     bw_rotation_mul(outer->rotation, inner->rotation)};
}

/// Moves a point into the frame whose (0, 0, 0) is `origin`.
BW_INLINE void bw_shift(bw_vec3 *point, bw_vec origin) {
    *point = bw_vec3_from(bw_sub(bw_vec_from(*point), origin));
}

#endif
