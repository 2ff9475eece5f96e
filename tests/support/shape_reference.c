// Knows only distances, and finds contacts by creeping up on them, so it shares no formula with the
// library's sweeps.
#include "shape_reference.h"

#include <stdbool.h>

double segment_distance(dvec3 point, dvec3 from, dvec3 to) {
    const dvec3 along = d3_sub(to, from);
    const double squared = d3_dot(along, along);
    const double share = squared > 0 ? d3_dot(d3_sub(point, from), along) / squared : 0;
    return d3_distance(point, d3_lerp(from, to, fmin(fmax(share, 0), 1)));
}

static double box_distance(dvec3 point, dvec3 size) {
    const dvec3 out = d3_sub(d3(fabs(point.x), fabs(point.y), fabs(point.z)), d3_scale(size, 0.5));
    const double deepest = fmax(out.x, fmax(out.y, out.z));
    return deepest < 0 ? deepest : d3_length(d3(fmax(out.x, 0), fmax(out.y, 0), fmax(out.z, 0)));
}

static double triangle_distance(dvec3 point, const bw_vec3 corners[3]) {
    const dvec3 first = widen(corners[0]);
    const dvec3 normal =
        d3_unit(d3_cross(d3_sub(widen(corners[1]), first), d3_sub(widen(corners[2]), first)));
    double to_edges = HUGE_VAL;
    bool over_face = true;
    for (int i = 0; i < 3; i++) {
        const dvec3 from = widen(corners[i]);
        const dvec3 to = widen(corners[(i + 1) % 3]);
        to_edges = fmin(to_edges, segment_distance(point, from, to));
        over_face =
            over_face && d3_dot(d3_cross(d3_sub(to, from), d3_sub(point, from)), normal) > 0;
    }
    return over_face ? fabs(d3_dot(d3_sub(point, first), normal)) : to_edges;
}

/// From a point in the shape's own axes to its surface; negative inside a solid.
static double shape_distance(const reference_shape *shape, dvec3 point) {
    const bw_shape *solid = &shape->shape;
    switch (solid->kind) {
    case BW_SHAPE_SPHERE:
        return d3_length(point) - (double)solid->radius;
    case BW_SHAPE_BOX:
        return box_distance(point, widen(solid->size));
    case BW_SHAPE_CAPSULE:
        return segment_distance(point, widen(solid->from), widen(solid->to)) -
               (double)solid->radius;
    case BW_SHAPE_PLANE:
        return d3_dot(point, d3_unit(widen(solid->normal)));
    default:
        break;
    }
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < shape->triangle_count; i++) {
        nearest = fmin(nearest, triangle_distance(point, shape->corners + 3 * i));
    }
    return nearest;
}

static double quat_dot(bw_quat a, bw_quat b) {
    return d3_dot(d3((double)a.x, (double)a.y, (double)a.z),
                  d3((double)b.x, (double)b.y, (double)b.z)) +
           (double)a.w * (double)b.w;
}

/// The angle through which the target turns.
static double sweep_turn(const reference_sweep *sweep) {
    const bw_quat a = sweep->start.rotation;
    const bw_quat b = sweep->end.rotation;
    return 2 * acos(fmin(fabs(quat_dot(a, b)) / sqrt(quat_dot(a, a) * quat_dot(b, b)), 1));
}

static float mix(float a, double a_weight, float b, double b_weight) {
    return (float)((double)a * a_weight + (double)b * b_weight);
}

// Turning at a steady rate, the short way round. The result is not of unit length.
static bw_quat rotation_at(const reference_sweep *sweep, double share) {
    const bw_quat a = sweep->start.rotation;
    const bw_quat b = sweep->end.rotation;
    const double half = sweep_turn(sweep) / 2;
    if (half < 1e-6) {
        return a;
    }
    const double from = sin((1 - share) * half);
    const double to = copysign(sin(share * half), quat_dot(a, b));
    return (bw_quat){mix(a.x, from, b.x, to), mix(a.y, from, b.y, to), mix(a.z, from, b.z, to),
                     mix(a.w, from, b.w, to)};
}

static double scale_at(const reference_sweep *sweep, double share) {
    return 1 + sweep->swell[0] + (sweep->swell[1] - sweep->swell[0]) * share;
}

static dvec3 in_shape(const reference_sweep *sweep, dvec3 point, double share) {
    const dvec3 origin = d3_lerp(widen(sweep->start.position), widen(sweep->end.position), share);
    const dvec3 in_target = d3_unrotate(rotation_at(sweep, share), d3_sub(point, origin));
    return to_local(sweep->part, d3_scale(in_target, 1 / scale_at(sweep, share)));
}

double sweep_distance(const reference_sweep *sweep, dvec3 point, double share) {
    const double distance = shape_distance(&sweep->shape, in_shape(sweep, point, share));
    return (sweep->shape.shape.hollow ? fabs(distance) : distance) * scale_at(sweep, share);
}

/// The least distance along a segment to a convex shape, by golden section.
static double least_along(const reference_shape *shape, dvec3 from, dvec3 to) {
    const double golden = 0.3819660112501051;
    double best = shape_distance(shape, d3_lerp(from, to, golden));
    for (int i = 0; i < 26; i++) {
        const double other = shape_distance(shape, d3_lerp(to, from, golden));
        // The best point stays the one that is nearer to `from`.
        const dvec3 start = from;
        from = other < best ? d3_lerp(from, to, golden) : d3_lerp(to, from, golden);
        to = other < best ? to : start;
        best = fmin(best, other);
    }
    return best;
}

static double axis_distance(const reference_shape *shape, dvec3 from, dvec3 to) {
    if (shape->shape.kind != BW_SHAPE_MESH) {
        const double least = least_along(shape, from, to);
        const double most = fmax(shape_distance(shape, from), shape_distance(shape, to));
        return shape->shape.hollow ? fmax(fmax(least, -most), 0) : least;
    }
    const dvec3 middle = d3_lerp(from, to, 0.5);
    double nearest = shape_distance(shape, middle);
    for (size_t i = 0; i < shape->triangle_count; i++) {
        const reference_shape one = {shape->shape, shape->corners + 3 * i, 1};
        if (shape_distance(&one, middle) - d3_distance(from, middle) < nearest) {
            nearest = fmin(nearest, least_along(&one, from, to));
        }
    }
    return nearest;
}

dvec3 sweep_center(const reference_sweep *sweep, double share) {
    return d3_add(d3_lerp(sweep->from, sweep->to, share),
                  d3_scale(sweep->acceleration, share * (share - 1) / 2));
}

static dvec3 sweep_velocity(const reference_sweep *sweep, double share) {
    return d3_add(d3_sub(sweep->to, sweep->from), d3_scale(sweep->acceleration, share - 0.5));
}

dvec3 sweep_arm(const reference_sweep *sweep, double share) {
    const dvec3 velocity = sweep_velocity(sweep, share);
    return d3_scale(d3_length(velocity) > 0 ? d3_unit(velocity) : d3(1, 0, 0), sweep->half_length);
}

double capsule_gap(const reference_sweep *sweep, dvec3 center, dvec3 arm, double share) {
    if (d3_length(arm) == 0) {
        return sweep_distance(sweep, center, share) - sweep->radius;
    }
    return axis_distance(&sweep->shape, in_shape(sweep, d3_sub(center, arm), share),
                         in_shape(sweep, d3_add(center, arm), share)) *
               scale_at(sweep, share) -
           sweep->radius;
}

double sweep_gap(const reference_sweep *sweep, double share) {
    return capsule_gap(sweep, sweep_center(sweep, share), sweep_arm(sweep, share), share);
}

double sweep_first_overlap(const reference_sweep *sweep, double depth, double limit) {
    const dvec3 from = d3_sub(sweep->from, widen(sweep->start.position));
    const dvec3 to = d3_sub(sweep->to, widen(sweep->end.position));
    const double pull = d3_length(sweep->acceleration);
    const double farthest = fmax(d3_length(from), d3_length(to)) + pull / 8 + sweep->half_length;
    // The gap changes no faster than the bullet moves in the target's axes, and no shape of a test
    // reaches farther than 8.
    const double fastest = d3_distance(from, to) + pull / 2 + sweep_turn(sweep) * farthest +
                           8 * fabs(sweep->swell[1] - sweep->swell[0]);
    double share = 0;
    while (share <= limit) {
        const double gap = sweep_gap(sweep, share);
        if (gap <= -depth) {
            return share;
        }
        // In this time a capsule keeps half its speed, and turns by less than a radian.
        const double turning = pull > 0 ? d3_length(sweep_velocity(sweep, share)) / (2 * pull) : 1;
        const double swing = pull > 0 ? sweep->half_length / turning : 0;
        share += fmax(fmin((gap + 2 * depth) / fmax(fastest + swing, 1e-9), turning), 1e-9);
    }
    return -1;
}
