// Works out the bounding spheres and boxes of targets and parts.
#include "collision/targets.h"

/// Bounds are grown by this share of their coordinates: more than all rounding, and than the least
/// radius that a bouncing ray is given.
#define MARGIN 4e-6

typedef struct sphere {
    bw_vec center;
    double radius;
} sphere;

static bw_vec all(double value) {
    return bw_vec_of(value, value, value);
}

/// An extent that holds another at every scale that a piece has in the step.
static bw_extent scaled(const bw_piece *piece, bw_extent extent) {
    const double most = bw_largest_scale(piece);
    const double drift = (most - bw_least_scale(piece)) * bw_length(extent.center);
    return (bw_extent){bw_scale(extent.center, (double)piece->scale_to),
                       bw_add(bw_scale(extent.half, most), all(drift)),
                       extent.radius * most + drift};
}

/// Returns the extent of the piece's solid, before its scale.
static bw_extent measure_piece(const bw_targets *targets, bw_piece *piece) {
    const bw_extent extent = bw_solid_extent(targets->meshes, &piece->solid);
    const double angle = bw_quat_equal(piece->from.rotation, piece->to.rotation)
                             ? 0.0
                             : bw_angle_between(bw_rotation_from(piece->from.rotation),
                                                bw_rotation_from(piece->to.rotation));
    piece->reach = (float)((bw_length(extent.center) + extent.radius) * bw_largest_scale(piece) *
                           (1.0 + MARGIN));
    piece->turn = (float)(angle + bw_piece_growth(piece));
    return extent;
}

/// A sphere, in its target's frame before its scale, that holds a piece throughout the step.
static sphere sphere_of(bw_targets *targets, uint32_t index) {
    bw_piece *const piece = &targets->pieces[index];
    const bw_extent own = measure_piece(targets, piece);
    if (piece->target == index) {
        return (sphere){own.center, own.radius};
    }
    const bw_extent extent = scaled(piece, own);
    const bw_vec from = bw_vec_from(piece->from.position);
    const bw_vec half_way = bw_scale(bw_sub(bw_vec_from(piece->to.position), from), 0.5);
    const bw_vec middle = bw_add(from, half_way);
    if (piece->turn > 0.0f) {
        return (sphere){middle, (double)piece->reach + bw_length(half_way)};
    }
    return (sphere){bw_add(middle, bw_rotate(bw_rotation_from(piece->to.rotation), extent.center)),
                    extent.radius + bw_length(half_way)};
}

/// The middle of the box about the spheres of a compound's pieces from `first` on, as the step
/// starts or as it ends.
static bw_vec middle_of(const bw_targets *targets, uint32_t first, bool at_end) {
    bw_vec low = all(HUGE_VAL);
    bw_vec high = all(-HUGE_VAL);
    for (uint32_t i = first; i != BW_NONE; i = targets->pieces[i].next) {
        const bw_piece *const piece = &targets->pieces[i];
        bw_extent extent = bw_solid_extent(targets->meshes, &piece->solid);
        if (piece->target != i) {
            const bw_pose pose = bw_pose_from(at_end ? &piece->to : &piece->from);
            const double scale = (double)(at_end ? piece->scale_to : piece->scale_from);
            extent.center = bw_to_world(&pose, bw_scale(extent.center, scale));
            extent.radius *= scale;
        }
        low = bw_vec_min(low, bw_sub(extent.center, all(extent.radius)));
        high = bw_vec_max(high, bw_add(extent.center, all(extent.radius)));
    }
    return bw_lerp(low, high, 0.5);
}

bw_extent bw_compound_measure(bw_targets *targets, uint32_t target) {
    const bw_piece *const own = &targets->pieces[target];
    const uint32_t first = own->solid.form == BW_FORM_EMPTY ? own->next : target;
    bw_extent extent = {middle_of(targets, first, true), all(0.0), 0.0};
    bool is_still = true;
    for (uint32_t i = first; i != BW_NONE; i = targets->pieces[i].next) {
        const sphere part = sphere_of(targets, i);
        const bw_vec offset = bw_sub(part.center, extent.center);
        extent.half = bw_vec_max(extent.half, bw_add(bw_vec_abs(offset), all(part.radius)));
        extent.radius = bw_max(extent.radius, bw_length(offset) + part.radius);
        is_still = is_still && (i == target || bw_piece_is_still(&targets->pieces[i]));
    }
    const bw_vec drift =
        is_still ? all(0.0) : bw_sub(middle_of(targets, first, false), extent.center);
    targets->items[target].drift = bw_vec3_from(drift);
    extent.radius += bw_length(drift);
    return extent;
}

/// The box, relative to a target's position, that holds its extent throughout the step.
static bw_extent turned_extent(const bw_piece *own, bw_extent extent) {
    const bw_pose pose = bw_pose_from(&own->to);
    const bw_vec x = bw_vec_abs(bw_rotate(pose.rotation, bw_vec_of(extent.half.x, 0.0, 0.0)));
    const bw_vec y = bw_vec_abs(bw_rotate(pose.rotation, bw_vec_of(0.0, extent.half.y, 0.0)));
    const bw_vec z = bw_vec_abs(bw_rotate(pose.rotation, bw_vec_of(0.0, 0.0, extent.half.z)));
    // No point strays from where it ends by more than its arc, or leaves the sphere that it turns
    // in.
    const double reach = bw_length(extent.center) + extent.radius;
    const double arc = reach * (double)own->turn;
    if (arc > reach - extent.radius && arc > 0.5 * reach) {
        return (bw_extent){all(0.0), all(reach), reach};
    }
    const bw_vec half = bw_vec_min(bw_add(x, bw_add(y, z)), all(extent.radius));
    return (bw_extent){bw_rotate(pose.rotation, extent.center), bw_add(half, all(arc)), reach};
}

static bw_box swept_box(const bw_piece *own, float graze_radius, bw_vec center, bw_vec half) {
    const bw_vec from = bw_vec_from(own->from.position);
    const bw_vec to = bw_vec_from(own->to.position);
    bw_vec low = bw_sub(center, half);
    bw_vec high = bw_add(center, half);
    if (graze_radius > 0.0f) {
        low = bw_vec_min(low, all(-(double)graze_radius));
        high = bw_vec_max(high, all((double)graze_radius));
    }
    low = bw_add(low, bw_vec_min(from, to));
    high = bw_add(high, bw_vec_max(from, to));
    const bw_vec margin = all(MARGIN * (bw_largest(bw_vec_max(bw_scale(low, -1.0), high)) + 2.0));
    return bw_box_of(bw_sub(low, margin), bw_add(high, margin));
}

/// Likewise for a sphere about the target's origin. Floats will do, since nothing cancels.
BW_INLINE bw_box swept_ball(const bw_piece *own, const bw_target *item) {
    const float radius = item->graze_radius > item->radius ? item->graze_radius : item->radius;
    const float from[3] = {own->from.position.x, own->from.position.y, own->from.position.z};
    const float to[3] = {own->to.position.x, own->to.position.y, own->to.position.z};
    float size = radius + 2.0f;
    for (int axis = 0; axis < 3; axis++) {
        size += fabsf(from[axis]) > fabsf(to[axis]) ? fabsf(from[axis]) : fabsf(to[axis]);
    }
    const float reach = radius + (float)MARGIN * size;
    bw_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (from[axis] < to[axis] ? from[axis] : to[axis]) - reach;
        box.high[axis] = (from[axis] > to[axis] ? from[axis] : to[axis]) + reach;
    }
    return box;
}

/// A large compound that has only moved is as it was in its own frame.
static bw_extent extent_of_compound(bw_targets *targets, uint32_t target) {
    const bw_part_tree *const tree = bw_target_tree(targets, target);
    return tree != NULL && !targets->items[target].is_reshaped
               ? tree->extent
               : bw_compound_measure(targets, target);
}

void bw_target_measure(bw_targets *targets, uint32_t target) {
    bw_piece *const own = &targets->pieces[target];
    bw_target *const item = &targets->items[target];
    bw_box *const box = &targets->boxes[target];
    item->is_ball =
        own->solid.kind == BW_SHAPE_SPHERE && item->part_count == 0 && bw_piece_is_unscaled(own);
    if (item->part_count == 0) {
        item->drift = (bw_vec3){0.0f, 0.0f, 0.0f};
    }
    if (item->is_ball) {
        // The usual target of a horde needs none of the work below.
        item->center = (bw_vec3){0.0f, 0.0f, 0.0f};
        item->radius = own->solid.radius;
        own->reach = own->solid.radius;
        own->turn = 0.0f;
        *box = swept_ball(own, item);
    } else {
        const bw_extent alone = measure_piece(targets, own);
        const bw_extent extent =
            scaled(own, item->part_count > 0 ? extent_of_compound(targets, target) : alone);
        const bw_extent turned = turned_extent(own, extent);
        item->center = bw_vec3_from(extent.center);
        item->radius = (float)(extent.radius + MARGIN * (extent.radius + bw_length(extent.center)));
        *box = swept_box(own, item->graze_radius, turned.center, turned.half);
    }
    if (own->solid.form == BW_FORM_HALF_SPACE) {
        item->center = (bw_vec3){0.0f, 0.0f, 0.0f};
        item->radius = HUGE_VALF;
        own->reach = HUGE_VALF;
        *box = bw_box_of(all(-(double)BW_FAR), all((double)BW_FAR));
    }
    if (!item->enabled) {
        *box = bw_box_empty();
    }
}

uint32_t bw_balls_measure(bw_targets *targets, uint32_t first, uint32_t bits) {
    const bw_piece *const pieces = targets->pieces;
    const bw_target *const items = targets->items;
    bw_box *const boxes = targets->boxes;
    uint32_t rest = 0;
    for (; bits != 0; bits &= bits - 1) {
        const uint32_t i = first + bw_lowest_bit(bits);
        if (!items[i].is_reshaped && items[i].is_ball && items[i].enabled &&
            bw_piece_is_unscaled(&pieces[i])) {
            boxes[i] = swept_ball(&pieces[i], &items[i]);
        } else {
            rest |= bits & (0u - bits);
        }
    }
    return rest;
}

bw_box bw_hull_box(const bw_targets *targets, uint32_t target) {
    const bw_piece *const own = &targets->pieces[target];
    const float ring = targets->items[target].graze_radius;
    const bw_extent turned =
        turned_extent(own, scaled(own, bw_solid_extent(targets->meshes, &own->solid)));
    return own->solid.form == BW_FORM_EMPTY && ring == 0.0f
               ? bw_box_empty()
               : swept_box(own, ring, turned.center, turned.half);
}

bw_box bw_part_box(const bw_targets *targets, uint32_t piece) {
    const bw_piece *const part = &targets->pieces[piece];
    const bw_extent turned =
        turned_extent(part, scaled(part, bw_solid_extent(targets->meshes, &part->solid)));
    return swept_box(part, 0.0f, turned.center, turned.half);
}
