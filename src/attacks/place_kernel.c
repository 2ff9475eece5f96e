// Places and orients the leaves of an attack, one a lane, from the innermost layer outward.
#include "attacks/children_wide.h"

#include <string.h>

/// The most points below a node of a split branch, and room for a vector past them.
#define INNER_ROOM (256 + BW_LANES)

/// Splits `index` into the nodes of an op, and moves it up to their parents.
BW_INLINE wide_nodes climb(wide *index, const bw_op *op, bool is_outermost) {
    wide_nodes nodes = {*index, *index};
    if (op->count == 1.0f) {
        nodes.k = wide_set(0.0f);
    } else if (!is_outermost) {
        nodes.k = take_digit(index, op->count);
    }
    return nodes;
}

/// Takes `point` from below the ops [first, end) to above them. Translations count `weight` times,
/// so that lanes with a weight of 0 carry directions.
BW_INLINE wide3 carry(const bw_frame *frame, uint32_t first, uint32_t end, wide index, wide3 point,
                      wide weight) {
    for (uint32_t i = end; i-- > first;) {
        const bw_op *const op = &frame->ops[i];
        const wide_nodes nodes = climb(&index, op, i == first);
        if (op->kind == BW_OP_FAN || op->kind == BW_OP_SPIN) {
            const wide_sincos angle = wide_sincos_of(fan_turns(op, nodes.k));
            const wide x = wide_add_scaled(point.x, amount_for(frame, op, nodes), weight);
            point.x = wide_sub(wide_mul(x, angle.cos), wide_mul(point.y, angle.sin));
            point.y = wide_add(wide_mul(x, angle.sin), wide_mul(point.y, angle.cos));
        } else if (op->kind == BW_OP_SCALE) {
            const wide3 scale = wide3_set(op->scale);
            point = (wide3){wide_mul(point.x, scale.x), wide_mul(point.y, scale.y),
                            wide_mul(point.z, scale.z)};
        } else {
            const wide_nodes copy = nodes; // Keeps `nodes` in registers on the other paths.
            wide_child child;
            other_children(frame, op, &copy, &child);
            point = child.turns ? wide3_rotate(child.rotation, point) : point;
            point = wide3_add_scaled(point, child.offset, weight);
        }
    }
    return point;
}

BW_INLINE bool is_turned(const bw_frame *frame) {
    return frame->pose.rotation.x != 0.0f || frame->pose.rotation.y != 0.0f ||
           frame->pose.rotation.z != 0.0f;
}

BW_INLINE wide3 to_world(const bw_frame *frame, wide3 point, wide weight) {
    if (is_turned(frame)) {
        point = wide3_rotate(wide_quat_set(frame->pose.rotation), point);
    }
    return wide3_add_scaled(point, wide3_set(frame->pose.position), weight);
}

/// Where nodes of the last op are, seen from above op `first`.
BW_INLINE wide3 place_below(const bw_frame *frame, uint32_t first, widei index) {
    return carry(frame, first, frame->op_count, wide_from_int(index),
                 wide3_set((bw_vec3){0.0f, 0.0f, 0.0f}), wide_set(1.0f));
}

/// The points that lie below each node of a split branch.
typedef struct inner_points {
    float x[INNER_ROOM], y[INNER_ROOM], z[INNER_ROOM];
} inner_points;

/// An affine map: the images of the three axes, and of the origin.
typedef struct affine {
    wide3 columns[4];
} affine;

/// The map of one node above the split. Four lanes carry its four columns up together.
BW_INLINE affine map_of_node(const bw_frame *frame, uint32_t node) {
    static const float unit[BW_LANES + 3] = {0.0f, 0.0f, 0.0f, 1.0f};
    const wide3 axes = wide3_load(unit + 3, unit + 2, unit + 1);
    const wide weight = wide_load(unit);
    float out[3][BW_LANES];
    const wide3 local = carry(frame, 0, frame->split, wide_set((float)node), axes, weight);
    wide3_store(out[0], out[1], out[2], to_world(frame, local, weight));
    affine map;
    for (int i = 0; i < 4; i++) {
        map.columns[i] = wide3_set((bw_vec3){out[0][i], out[1][i], out[2][i]});
    }
    return map;
}

BW_INLINE wide3 apply(const affine *map, wide3 point) {
    const wide3 sum =
        wide3_add_scaled(wide3_scale(map->columns[0], point.x), map->columns[1], point.y);
    return wide3_add(wide3_add_scaled(sum, map->columns[2], point.z), map->columns[3]);
}

/// The inner points of eight leaves of the node whose first leaf is `base`.
BW_INLINE wide3 inner_at(const bw_frame *frame, const inner_points *table, const uint32_t *leaves,
                         uint32_t count, uint32_t base) {
    const uint32_t last = bw_min_u32(count, BW_LANES) - 1;
    if (table != NULL && leaves[last] - leaves[0] == last) {
        const uint32_t i = leaves[0] - base;
        return wide3_load(table->x + i, table->y + i, table->z + i);
    }
    const widei index =
        widei_and(widei_add(widei_load(leaves), widei_set(0u - base)), widei_set(255));
    if (table == NULL) {
        return place_below(frame, frame->split, index);
    }
    return (wide3){wide_gather(table->x, index), wide_gather(table->y, index),
                   wide_gather(table->z, index)};
}

/// The first of ascending leaves, from `first` on, that is at least `limit`.
BW_INLINE uint32_t first_from(const uint32_t *leaves, uint32_t first, uint32_t count,
                              uint32_t limit) {
    uint32_t end = bw_min_u32(first + (limit - leaves[first]), count);
    while (leaves[end - 1] >= limit) {
        end--;
    }
    return end;
}

static void place_split(const bw_frame *frame, const uint32_t *leaves, uint32_t count, float *x,
                        float *y, float *z) {
    // A few survivors are placed for less than the table would cost, and with the same bits.
    inner_points points;
    const inner_points *const table = count > frame->inner ? &points : NULL;
    for (uint32_t i = 0; table != NULL && i < frame->inner; i += BW_LANES) {
        const wide3 point =
            place_below(frame, frame->split, widei_add(widei_lanes(), widei_set(i)));
        wide3_store(points.x + i, points.y + i, points.z + i, point);
    }
    for (uint32_t first = 0; first < count;) {
        const uint32_t node = leaves[first] / frame->inner;
        const uint32_t base = node * frame->inner;
        const uint32_t end = first_from(leaves, first, count, base + frame->inner);
        const affine map = map_of_node(frame, node);
        for (uint32_t i = first; i < end; i += BW_LANES) {
            const wide3 point = inner_at(frame, table, leaves + i, end - i, base);
            wide3_store(x + i, y + i, z + i, apply(&map, point));
        }
        first = end;
    }
}

void BW_KERNEL(bw_place_leaves)(const bw_frame *frame, const uint32_t *leaves, uint32_t count,
                                float *x, float *y, float *z) {
    if (frame->split != BW_NONE) {
        place_split(frame, leaves, count, x, y, z);
        return;
    }
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide3 point = place_below(frame, 0, widei_load(leaves + i));
        wide3_store(x + i, y + i, z + i, to_world(frame, point, wide_set(1.0f)));
    }
}

/// Turns about Z add up, so a flat pattern needs one sine and cosine for all its layers.
BW_INLINE wide_quat orient(const bw_frame *frame, wide index) {
    wide_quat below = wide_quat_set((bw_quat){0.0f, 0.0f, 0.0f, 1.0f});
    bool is_flat = true;
    wide turns = wide_set(0.0f);
    for (uint32_t i = frame->op_count; i-- > 0;) {
        const bw_op *const op = &frame->ops[i];
        const wide_nodes nodes = climb(&index, op, i == 0);
        if (op->kind == BW_OP_FAN || op->kind == BW_OP_SPIN) {
            turns = wide_add(turns, fan_turns(op, nodes.k));
        } else if (op->kind == BW_OP_OTHER && op->stage->kind != BW_LAYER_LINEAR &&
                   op->stage->kind != BW_LAYER_MESH) {
            const wide_nodes copy = nodes;
            wide_child child;
            other_children(frame, op, &copy, &child);
            below = wide_quat_mul(child.rotation, wide_quat_mul(rotation_about_z(turns), below));
            turns = wide_set(0.0f);
            is_flat = false;
        }
    }
    const wide_sincos half = wide_sincos_of(wide_mul(turns, wide_set(0.5f)));
    const wide_quat above = {{wide_set(0.0f), wide_set(0.0f), half.sin}, half.cos};
    return is_flat ? above : wide_quat_mul(above, below);
}

void BW_KERNEL(bw_orient_leaves)(const bw_frame *frame, const uint32_t *leaves, uint32_t count,
                                 float *const columns[4]) {
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        wide_quat rotation = orient(frame, wide_from_int(widei_load(leaves + i)));
        if (is_turned(frame)) {
            rotation = wide_quat_mul(wide_quat_set(frame->pose.rotation), rotation);
        }
        wide3_store(columns[0] + i, columns[1] + i, columns[2] + i, rotation.v);
        wide_store(columns[3] + i, rotation.w);
    }
}

uint32_t BW_KERNEL(bw_run_end)(const uint32_t *owners, uint32_t first, uint32_t end) {
    const widei owner = widei_set(owners[first]);
    for (uint32_t i = first; i < end; i += BW_LANES) {
        const uint32_t others = widei_signs(widei_equal(widei_load(owners + i), owner)) ^ 0xFFu;
        if (others != 0) {
            return bw_min_u32(i + bw_lowest_bit(others), end);
        }
    }
    return end;
}
