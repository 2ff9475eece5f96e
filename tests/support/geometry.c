// Rotations and transforms in double precision.
#include "geometry.h"

// v + 2 q x (q x v + w v) / |q|^2
dvec3 d3_rotate(bw_quat rotation, dvec3 v) {
    const dvec3 q = d3((double)rotation.x, (double)rotation.y, (double)rotation.z);
    const double w = (double)rotation.w;
    const dvec3 inner = d3_add(d3_cross(q, v), d3_scale(v, w));
    return d3_add(v, d3_scale(d3_cross(q, inner), 2.0 / (d3_dot(q, q) + w * w)));
}

dvec3 d3_unrotate(bw_quat rotation, dvec3 v) {
    rotation.w = -rotation.w;
    return d3_rotate(rotation, v);
}

dvec3 to_world(bw_transform transform, dvec3 point) {
    return d3_add(widen(transform.position), d3_rotate(transform.rotation, point));
}

dvec3 to_local(bw_transform transform, dvec3 point) {
    return d3_unrotate(transform.rotation, d3_sub(point, widen(transform.position)));
}

bw_transform at(bw_vec3 position) {
    return turned(position, 0.0);
}

bw_transform turned(bw_vec3 position, double angle) {
    const bw_quat rotation = {0.0f, 0.0f, (float)sin(angle / 2), (float)cos(angle / 2)};
    return (bw_transform){position, rotation};
}
