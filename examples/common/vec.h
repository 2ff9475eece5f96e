// The library's vectors as values that cglm can work on, and a few random numbers.
#ifndef SHELL_VEC_H
#define SHELL_VEC_H

#include <bulletweave/base.h>
#include <cglm/struct.h>

#define TAU (2.0f * GLM_PIf)

static inline bw_vec3 v3(float x, float y, float z) {
    return (bw_vec3){x, y, z};
}

static inline vec3s to_glm(bw_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline bw_vec3 from_glm(vec3s v) {
    return v3(v.raw[0], v.raw[1], v.raw[2]);
}

static inline versors quat_to_glm(bw_quat q) {
    return (versors){{q.x, q.y, q.z, q.w}};
}

static inline bw_quat quat_from_glm(versors q) {
    return (bw_quat){q.raw[0], q.raw[1], q.raw[2], q.raw[3]};
}

static inline bw_vec3 v3_add(bw_vec3 a, bw_vec3 b) {
    return from_glm(glms_vec3_add(to_glm(a), to_glm(b)));
}

static inline bw_vec3 v3_sub(bw_vec3 a, bw_vec3 b) {
    return from_glm(glms_vec3_sub(to_glm(a), to_glm(b)));
}

static inline bw_vec3 v3_scale(bw_vec3 v, float factor) {
    return from_glm(glms_vec3_scale(to_glm(v), factor));
}

/// `from` + `direction` * `amount`.
static inline bw_vec3 v3_along(bw_vec3 from, bw_vec3 direction, float amount) {
    return v3_add(from, v3_scale(direction, amount));
}

static inline bw_vec3 v3_cross(bw_vec3 a, bw_vec3 b) {
    return from_glm(glms_vec3_cross(to_glm(a), to_glm(b)));
}

static inline float v3_length(bw_vec3 v) {
    return glms_vec3_norm(to_glm(v));
}

/// Zero stays zero.
static inline bw_vec3 v3_unit(bw_vec3 v) {
    return from_glm(glms_vec3_normalize(to_glm(v)));
}

/// Moves `from` toward `to` so that the gap decays at `rate` a second, at any frame rate.
static inline bw_vec3 v3_ease(bw_vec3 from, bw_vec3 to, float rate, float dt) {
    return v3_along(to, v3_sub(from, to), expf(-rate * dt));
}

/// The unit vector `yaw` about Z from +X, and `pitch` above the XY plane.
static inline bw_vec3 v3_polar(float yaw, float pitch) {
    return v3(cosf(yaw) * cosf(pitch), sinf(yaw) * cosf(pitch), sinf(pitch));
}

/// A point of `pose`'s own space, in the world.
static inline bw_vec3 pose_point(bw_transform pose, bw_vec3 local) {
    const vec3s turned = glms_quat_rotatev(quat_to_glm(pose.rotation), to_glm(local));
    return v3_add(pose.position, from_glm(turned));
}

/// A pose that is given in `outer`'s own space, in the world.
static inline bw_transform pose_compose(bw_transform outer, bw_transform inner) {
    const versors q = glms_quat_mul(quat_to_glm(outer.rotation), quat_to_glm(inner.rotation));
    return (bw_transform){pose_point(outer, inner.position), quat_from_glm(q)};
}

/// Rolled about X, then pitched up, then turned about Z.
static inline bw_transform pose_turned(bw_vec3 position, float yaw, float pitch, float roll) {
    versors q = glms_quat_mul(glms_quat(yaw, 0, 0, 1), glms_quat(-pitch, 0, 1, 0));
    q = glms_quat_mul(q, glms_quat(roll, 1, 0, 0));
    return (bw_transform){position, quat_from_glm(q)};
}

/// With its +X along `direction`, and no roll.
static inline bw_transform pose_facing(bw_vec3 position, bw_vec3 direction) {
    const float pitch = atan2f(direction.z, hypotf(direction.x, direction.y));
    return pose_turned(position, atan2f(direction.y, direction.x), pitch, 0);
}

static inline bw_transform pose_at(bw_vec3 position) {
    return bw_transform_at(position.x, position.y, position.z);
}

/// The next number of the sequence that `seed` stands at, from `low` to `high`.
static inline float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525u + 1013904223u;
    const uint32_t mixed = (*seed ^ (*seed >> 15)) * 0x2C1B3C6Du;
    return low + (high - low) * (float)(mixed >> 8) / 16777216.0f;
}

/// A unit vector, evenly over the sphere.
static inline bw_vec3 random_direction(uint32_t *seed) {
    const float yaw = random_between(seed, 0, TAU);
    return v3_polar(yaw, asinf(random_between(seed, -1, 1)));
}

#endif
