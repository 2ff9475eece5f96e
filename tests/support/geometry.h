// Plain double-precision geometry, for working out what a test expects.
#ifndef BW_TESTS_GEOMETRY_H
#define BW_TESTS_GEOMETRY_H

#include <bulletweave/base.h>

#include <math.h>

#define PI 3.14159265358979323846

typedef struct dvec3 {
    double x, y, z;
} dvec3;

static inline dvec3 d3(double x, double y, double z) {
    return (dvec3){x, y, z};
}

static inline bw_vec3 v3(double x, double y, double z) {
    return (bw_vec3){(float)x, (float)y, (float)z};
}

static inline dvec3 widen(bw_vec3 v) {
    return d3((double)v.x, (double)v.y, (double)v.z);
}

static inline bw_vec3 narrow(dvec3 v) {
    return v3(v.x, v.y, v.z);
}

static inline dvec3 d3_add(dvec3 a, dvec3 b) {
    return d3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline dvec3 d3_sub(dvec3 a, dvec3 b) {
    return d3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline dvec3 d3_scale(dvec3 v, double factor) {
    return d3(v.x * factor, v.y * factor, v.z * factor);
}

static inline dvec3 d3_lerp(dvec3 from, dvec3 to, double share) {
    return d3_add(from, d3_scale(d3_sub(to, from), share));
}

static inline double d3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec3 d3_cross(dvec3 a, dvec3 b) {
    return d3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double d3_length(dvec3 v) {
    return sqrt(d3_dot(v, v));
}

static inline double d3_distance(dvec3 a, dvec3 b) {
    return d3_length(d3_sub(a, b));
}

static inline dvec3 d3_unit(dvec3 v) {
    return d3_scale(v, 1.0 / d3_length(v));
}

/// `v` turned by a quaternion of any length.
dvec3 d3_rotate(bw_quat rotation, dvec3 v);
/// `v` turned back by a quaternion of any length.
dvec3 d3_unrotate(bw_quat rotation, dvec3 v);
/// A point that is given relative to `transform`, in the world.
dvec3 to_world(bw_transform transform, dvec3 point);
/// A point of the world, relative to `transform`.
dvec3 to_local(bw_transform transform, dvec3 point);

/// The transform at `position` that does not rotate.
bw_transform at(bw_vec3 position);
/// The transform at `position` that is turned by `angle` about Z.
bw_transform turned(bw_vec3 position, double angle);

#endif
