// Nearest points and times of first contact, exact at faces, edges and corners.
#include "collision/shapes/geometry.h"

/// Triangles overlap by this share of their area, so that no ray slips between two of them.
#define SEAM 1e-9

bool bw_cross_sphere(bw_vec from, bw_vec travel, double radius, double *enter, double *leave) {
    // Working from the nearest approach avoids the cancellation of the usual discriminant.
    const double square = bw_dot(travel, travel);
    const double nearest = square > 1e-60 ? -bw_dot(from, travel) / square : 0.0;
    const bw_vec miss = bw_add_scaled(from, travel, nearest);
    const double depth = radius * radius - bw_dot(miss, miss);
    if (!(depth >= 0.0)) {
        return false;
    }
    const double half = square > 1e-60 ? sqrt(depth / square) : BW_MISS;
    *enter = nearest - half;
    *leave = nearest + half;
    return true;
}

/// Where a line that starts outside enters a sphere about the origin.
static double enter_round(bw_vec from, bw_vec travel, double radius) {
    double enter = 0.0;
    double leave = 0.0;
    const bool enters = bw_dot(from, travel) < 0.0 &&
                        bw_cross_sphere(from, travel, radius, &enter, &leave) && enter <= 1.0;
    return enters ? bw_max(enter, 0.0) : BW_MISS;
}

double bw_enter_sphere(const bw_segment *segment, bw_vec center, double radius) {
    return enter_round(bw_sub(segment->from, center), segment->travel, radius + segment->radius);
}

/// Where a segment enters the side of a capsule, between its ends.
static double enter_side(const bw_segment *segment, bw_vec from, bw_vec to, double radius) {
    const double length = bw_length(bw_sub(to, from));
    if (length == 0.0) {
        return BW_MISS;
    }
    const bw_vec axis = bw_scale(bw_sub(to, from), 1.0 / length);
    const bw_vec start = bw_sub(segment->from, from);
    const double fraction = enter_round(bw_reject(start, axis), bw_reject(segment->travel, axis),
                                        radius + segment->radius);
    const double along = bw_dot(bw_add_scaled(start, segment->travel, fraction), axis);
    return along >= 0.0 && along <= length ? fraction : BW_MISS;
}

double bw_enter_capsule(const bw_segment *segment, bw_vec from, bw_vec to, double radius) {
    return bw_min(
        enter_side(segment, from, to, radius),
        bw_min(bw_enter_sphere(segment, from, radius), bw_enter_sphere(segment, to, radius)));
}

/// Where a segment first touches one of a box's eight corners or twelve edges.
static double enter_frame(const bw_segment *segment, bw_vec half) {
    double first = BW_MISS;
    for (uint32_t i = 0; i < 8; i++) {
        const bw_vec corner = {(i & 1u) != 0 ? -half.x : half.x, (i & 2u) != 0 ? -half.y : half.y,
                               (i & 4u) != 0 ? -half.z : half.z};
        const bw_vec neighbours[3] = {{half.x, corner.y, corner.z},
                                      {corner.x, half.y, corner.z},
                                      {corner.x, corner.y, half.z}};
        first = bw_min(first, bw_enter_sphere(segment, corner, 0.0));
        for (int axis = 0; axis < 3; axis++) {
            first = bw_min(first, enter_side(segment, corner, neighbours[axis], 0.0));
        }
    }
    return first;
}

double bw_enter_box(const bw_segment *segment, bw_vec half) {
    const double starts[3] = {segment->from.x, segment->from.y, segment->from.z};
    const double travels[3] = {segment->travel.x, segment->travel.y, segment->travel.z};
    const double halves[3] = {half.x, half.y, half.z};
    double enter = 0.0;
    double leave = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double extent = copysign(halves[axis] + segment->radius, travels[axis]);
        if (travels[axis] != 0.0) {
            enter = bw_max(enter, (-extent - starts[axis]) / travels[axis]);
            leave = bw_min(leave, (extent - starts[axis]) / travels[axis]);
        } else if (fabs(starts[axis]) > fabs(extent)) {
            return BW_MISS;
        }
    }
    if (!(enter <= leave)) {
        return BW_MISS;
    }
    // The grown box is the true shape only over the faces; beyond them it is rounded.
    int beyond = 0;
    for (int axis = 0; axis < 3; axis++) {
        beyond += fabs(starts[axis] + travels[axis] * enter) > halves[axis] ? 1 : 0;
    }
    return beyond <= 1 || segment->radius == 0.0 ? enter : enter_frame(segment, half);
}

/// A triangle, widened to double.
typedef struct face {
    bw_vec corners[3];
    bw_vec normal; ///< Twice its area long.
    double square; ///< Of that length.
} face;

BW_INLINE face face_of(const bw_triangle *triangle) {
    const bw_vec a = bw_vec_from(triangle->corners[0]);
    const bw_vec b = bw_vec_from(triangle->corners[1]);
    const bw_vec c = bw_vec_from(triangle->corners[2]);
    const bw_vec normal = bw_cross(bw_sub(b, a), bw_sub(c, a));
    return (face){{a, b, c}, normal, bw_dot(normal, normal)};
}

/// Whether a point is straight above or below the face.
static bool is_over(const face *f, bw_vec point) {
    for (int i = 0; i < 3; i++) {
        const bw_vec edge = bw_sub(f->corners[(i + 1) % 3], f->corners[i]);
        if (bw_dot(bw_cross(edge, bw_sub(point, f->corners[i])), f->normal) < -SEAM * f->square) {
            return false;
        }
    }
    return true;
}

bw_nearest bw_nearest_on_triangle(const bw_triangle *triangle, bw_vec point, bw_vec travel) {
    const face f = face_of(triangle);
    const bw_vec up = bw_scale(f.normal, 1.0 / sqrt(f.square));
    const double height = bw_dot(bw_sub(point, f.corners[0]), up);
    // A point in the plane, to within rounding, is on the side that it came from.
    const bool is_level = fabs(height) <= 1e-12 * (bw_largest(point) + bw_largest(travel));
    const bool is_above = is_level ? bw_dot(travel, up) <= 0.0 : height > 0.0;
    const bw_vec side = bw_scale(up, is_above ? 1.0 : -1.0);
    if (is_over(&f, point)) {
        return (bw_nearest){bw_add_scaled(point, up, -height), side, fabs(height)};
    }
    bw_nearest best = {.distance = HUGE_VAL};
    for (int i = 0; i < 3; i++) {
        const bw_vec on_edge = bw_nearest_on_segment(f.corners[i], f.corners[(i + 1) % 3], point);
        const bw_nearest nearest = bw_nearest_on_sphere(on_edge, 0.0, point, side);
        best = nearest.distance < best.distance ? nearest : best;
    }
    return best;
}

/// Whether a segment stays well in front of a plane, whose normal may have any length.
BW_INLINE bool stays_before(const bw_segment *segment, bw_vec point, bw_vec normal, double margin) {
    const double height = bw_dot(bw_sub(segment->from, point), normal);
    const double lowest = bw_min(height, height + bw_dot(segment->travel, normal)) - margin;
    return lowest > 0.0 &&
           lowest * lowest > 1.001 * segment->radius * segment->radius * bw_dot(normal, normal);
}

static bool stays_beside(const bw_segment *segment, const face *f) {
    for (int i = 0; i < 3; i++) {
        const bw_vec edge = bw_sub(f->corners[(i + 1) % 3], f->corners[i]);
        if (stays_before(segment, f->corners[i], bw_cross(edge, f->normal),
                         1e3 * SEAM * f->square)) {
            return true;
        }
    }
    return false;
}

bool bw_may_touch_triangle(const bw_segment *segment, const bw_triangle *triangle) {
    const face f = face_of(triangle);
    const double side = bw_dot(bw_sub(segment->from, f.corners[0]), f.normal) < 0.0 ? -1.0 : 1.0;
    return !stays_before(segment, f.corners[0], bw_scale(f.normal, side), 0.0) &&
           !stays_beside(segment, &f);
}

double bw_touch_triangle(const bw_segment *segment, const bw_triangle *triangle) {
    // Heights are scaled by the normal's length, and signed so that the start is above.
    const face f = face_of(triangle);
    const double signed_height = bw_dot(bw_sub(segment->from, f.corners[0]), f.normal);
    const double height = fabs(signed_height);
    const double fall = bw_dot(segment->travel, f.normal) * (signed_height < 0.0 ? 1.0 : -1.0);
    const double lowest = bw_min(height, height - fall);
    if ((lowest > 0.0 && lowest * lowest > segment->radius * segment->radius * f.square) ||
        stays_beside(segment, &f)) {
        return BW_MISS;
    }
    const double clearance = height - segment->radius * sqrt(f.square);
    if (clearance <= 0.0) {
        const bw_nearest nearest = bw_nearest_on_triangle(triangle, segment->from, segment->travel);
        if (nearest.distance <= segment->radius) {
            return bw_is_leaving(segment, &nearest) ? BW_MISS : 0.0;
        }
    } else if (fall > 0.0) {
        const double fraction = bw_min(clearance / fall, 1.0);
        if (is_over(&f, bw_add_scaled(segment->from, segment->travel, fraction))) {
            return fraction;
        }
    }
    double first = BW_MISS;
    for (int i = 0; i < 3 && segment->radius > 0.0; i++) {
        first = bw_min(first, bw_enter_sphere(segment, f.corners[i], 0.0));
        first = bw_min(first, enter_side(segment, f.corners[i], f.corners[(i + 1) % 3], 0.0));
    }
    return first;
}
