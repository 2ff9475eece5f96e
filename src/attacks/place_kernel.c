// Places and orients the leaves of an attack, one a lane, from the innermost layer outward.
#include "attacks/layers/children_wide.h"

#include <string.h>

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

/// Eight points, and the turns about Z that have been applied to them.
typedef struct placed {
    wide3 point;
    wide turns;
} placed;

/// Takes `at` from below the ops [first, end) to above them. Translations count `weight` times, so
/// that lanes with a weight of 0 carry directions.
BW_INLINE placed carry(const bw_frame *frame, uint32_t first, uint32_t end, wide index, placed at,
                       wide weight) {
    wide3 point = at.point;
    for (uint32_t i = end; i-- > first;) {
        const bw_op *const op = &frame->ops[i];
        const wide_nodes nodes = climb(&index, op, i == first);
        if (op->kind == BW_OP_FAN || op->kind == BW_OP_SPIN) {
            const wide turns = fan_turns(op, nodes.k);
            point.x = wide_add_scaled(point.x, amount_for(frame, op, nodes), weight);
            point = wide_fan_out(point, turns);
            at.turns = wide_add(at.turns, turns);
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
    return (placed){point, at.turns};
}

BW_INLINE bool is_turned(const bw_frame *frame) {
    return frame->pose.rotation.x != 0.0f || frame->pose.rotation.y != 0.0f ||
           frame->pose.rotation.z != 0.0f;
}

/// An attack's pose, in every lane.
typedef struct wide_pose {
    wide_axes axes;
    wide3 position;
    bool is_turned;
} wide_pose;

BW_INLINE wide_pose pose_of(const bw_frame *frame) {
    return (wide_pose){wide_axes_of(wide_quat_set(frame->pose.rotation)),
                       wide_origin(wide3_set(frame->pose.position)), is_turned(frame)};
}

BW_INLINE wide3 to_world(const wide_pose *pose, wide3 point, wide weight) {
    if (pose->is_turned) {
        point = wide3_add_scaled(wide_in_plane(pose->axes.x, pose->axes.y, point.x, point.y),
                                 pose->axes.z, point.z);
    }
    return wide3_add_scaled(point, pose->position, weight);
}

/// Where nodes of the last op are, seen from above op `first`.
BW_INLINE placed place_below(const bw_frame *frame, uint32_t first, widei index) {
    const wide zero = wide_set(0.0f);
    return carry(frame, first, frame->op_count, wide_from_int(index),
                 (placed){{zero, zero, zero}, zero}, wide_set(1.0f));
}

BW_INLINE void store(bw_points *out, uint32_t i, placed at) {
    wide3_store(out->x + i, out->y + i, out->z + i, at.point);
    wide_store(out->turns + i, at.turns);
}

/// An affine map: the images of the three axes, and of the origin.
typedef struct affine {
    wide3 columns[4];
    wide turns;
} affine;

/// The map of one node above the split. Four lanes carry its four columns up together.
BW_INLINE affine map_of_node(const bw_frame *frame, const wide_pose *pose, uint32_t node) {
    static const float unit[BW_LANES + 3] = {0.0f, 0.0f, 0.0f, 1.0f};
    const placed axes = {wide3_load(unit + 3, unit + 2, unit + 1), wide_set(0.0f)};
    const wide weight = wide_load(unit);
    float out[3][BW_LANES];
    const placed local = carry(frame, 0, frame->split, wide_set((float)node), axes, weight);
    wide3_store(out[0], out[1], out[2], to_world(pose, local.point, weight));
    affine map;
    for (int i = 0; i < 4; i++) {
        map.columns[i] = wide3_set((bw_vec3){out[0][i], out[1][i], out[2][i]});
    }
    map.turns = local.turns;
    return map;
}

BW_INLINE placed apply(const affine *map, placed at) {
    const wide3 sum =
        wide3_add_scaled(wide3_scale(map->columns[0], at.point.x), map->columns[1], at.point.y);
    return (placed){wide3_add(wide3_add_scaled(sum, map->columns[2], at.point.z), map->columns[3]),
                    wide_add(at.turns, map->turns)};
}

/// The inner points of eight leaves of the node whose first leaf is `base`.
BW_INLINE placed inner_at(const bw_frame *frame, const bw_points *table, const uint32_t *leaves,
                          uint32_t count, uint32_t base) {
    const uint32_t last = bw_min_u32(count, BW_LANES) - 1;
    if (table != NULL && leaves[last] - leaves[0] == last) {
        const uint32_t i = leaves[0] - base;
        return (placed){wide3_load(table->x + i, table->y + i, table->z + i),
                        wide_load(table->turns + i)};
    }
    const widei index =
        widei_and(widei_add(widei_load(leaves), widei_set(0u - base)), widei_set(255));
    if (table == NULL) {
        return place_below(frame, frame->split, index);
    }
    return (placed){
        {wide_gather(table->x, index), wide_gather(table->y, index), wide_gather(table->z, index)},
        wide_gather(table->turns, index)};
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

BW_INLINE void look_ahead(bw_lookahead *ahead, uint32_t done) {
    if (done % 32 == 0 && ahead != NULL) {
        bw_look_ahead(ahead);
    }
}

static void place_split(const bw_frame *frame, const uint32_t *leaves, uint32_t count,
                        bw_points *out, uint32_t offset, bw_lookahead *ahead) {
    // A few survivors are placed for less than the table would cost, and with the same bits.
    bw_points points;
    // cppcheck-suppress uninitvar ; the loop below fills it
    const bw_points *const table = count > frame->inner ? &points : NULL;
    for (uint32_t i = 0; table != NULL && i < frame->inner; i += BW_LANES) {
        store(&points, i, place_below(frame, frame->split, widei_add(widei_lanes(), widei_set(i))));
    }
    const wide_pose pose = pose_of(frame);
    for (uint32_t first = 0; first < count;) {
        const uint32_t node = leaves[first] / frame->inner;
        const uint32_t base = node * frame->inner;
        const uint32_t end = first_from(leaves, first, count, base + frame->inner);
        const affine map = map_of_node(frame, &pose, node);
        for (uint32_t i = first; i < end; i += BW_LANES) {
            look_ahead(ahead, i - first);
            store(out, offset + i, apply(&map, inner_at(frame, table, leaves + i, end - i, base)));
        }
        first = end;
    }
}

void BW_KERNEL(bw_place_leaves)(const bw_frame *frame, const uint32_t *leaves, uint32_t count,
                                bw_points *out, uint32_t first, bw_lookahead *ahead) {
    if (frame->split != BW_NONE) {
        place_split(frame, leaves, count, out, first, ahead);
        return;
    }
    const wide_pose pose = pose_of(frame);
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        look_ahead(ahead, i);
        const placed at = place_below(frame, 0, widei_load(leaves + i));
        store(out, first + i, (placed){to_world(&pose, at.point, wide_set(1.0f)), at.turns});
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
        } else if (op->kind == BW_OP_OTHER && op->stage->turns) {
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

void BW_KERNEL(bw_find_runs)(const bw_attacks *attacks, const bw_rows *rows, uint32_t block,
                             uint32_t starts[BW_BLOCK_WORDS]) {
    const uint32_t *const owners = rows->owner + (size_t)block * BW_GRANULE;
    const uint32_t words = bw_block_words(&rows->blocks[block]);
    for (uint32_t word = 0, carried = 1; word < words; word++) {
        // The last row of a block has no next one that is the block's to read.
        uint32_t ends = 0;
        for (uint32_t lane = 0; lane < 32; lane += BW_LANES) {
            const uint32_t *const row = owners + word * 32 + lane;
            const uint32_t back = lane + BW_LANES == 32 ? 1 : 0;
            const widei same = widei_equal(widei_load(row - back), widei_load(row - back + 1));
            ends |= (widei_signs(same) ^ 0xFFu) << (lane - back);
        }
        starts[word] = ends << 1 | carried;
        carried = word + 1 < words && owners[word * 32 + 31] != owners[word * 32 + 32];
        for (uint32_t bits = starts[word]; bits != 0; bits &= bits - 1) {
            bw_prefetch(&attacks->items[bw_owner_attack(owners[word * 32 + bw_lowest_bit(bits)])]);
        }
    }
}
