// The matrix of child k of each kind of layer, for eight nodes at once. Only for kernels.
#ifndef BW_ATTACKS_LAYERS_CHILDREN_WIDE_H
#define BW_ATTACKS_LAYERS_CHILDREN_WIDE_H

#include "attacks/frame.h"
#include "base/expressions/terms_wide.h"
#include "base/layer_kinds.h"
#include "base/wide/wide.h"

/// The largest angle, in turns, that wide_sincos_of is given.
#define MOST_TURNS 1e5f

/// Eight nodes of one stage.
typedef struct wide_nodes {
    wide index; ///< Among all of the stage's nodes.
    wide k;     ///< Among their siblings.
} wide_nodes;

/// A rotation, if it `turns`, and then a translation.
typedef struct wide_child {
    wide3 offset;
    wide_quat rotation;
    bool turns;
} wide_child;

/// Takes the lowest digit off whole numbers below 2^24, and returns it.
BW_INLINE wide take_digit(wide *number, float radix) {
    const wide quotient = wide_from_int(wide_to_int(wide_div(*number, wide_set(radix))));
    const wide digit = wide_sub(*number, wide_mul(quotient, wide_set(radix)));
    *number = quotient;
    return digit;
}

/// Draw number `draw` of each node.
BW_INLINE wide draw_for(const bw_frame *frame, const bw_stage *stage, wide_nodes nodes,
                        uint32_t draw) {
    return wide_random(bw_mix(bw_mix(frame->seed, stage->ordinal), draw), wide_to_int(nodes.index));
}

/// From 0 for the first of `count` to 1 for the last; `alone` if there is only one.
BW_INLINE wide along(wide k, float count, float alone) {
    return count > 1.0f ? wide_div(k, wide_set(count - 1.0f)) : wide_set(alone);
}

/// Each node's amount.
BW_INLINE wide amount_for(const bw_frame *frame, const bw_op *op, wide_nodes nodes) {
    const bw_stage *const stage = op->stage;
    wide amount = wide_set(op->amount);
    if (!stage->is_uneven) {
        return amount;
    }
    const wide rise = wide_set(stage->ramp_last - stage->ramp_first);
    amount = wide_mul(amount, wide_add_scaled(wide_set(stage->ramp_first), rise,
                                              along(nodes.k, op->count, 0.0f)));
    if (stage->kind == BW_LAYER_SPIRAL) {
        amount = wide_mul(amount, wide_div(wide_add(nodes.k, wide_set(1.0f)), wide_set(op->count)));
    }
    if (stage->scatter > 0.0f) {
        const wide draw = draw_for(frame, stage, nodes, 0);
        amount = wide_mul(amount, wide_add_scaled(wide_set(1.0f), draw, wide_set(stage->scatter)));
    }
    return amount;
}

/// The turns about Z of each child of a fan or a spin.
BW_INLINE wide fan_turns(const bw_op *op, wide k) {
    return wide_add_scaled(wide_set(op->first), k, wide_set(op->stage->step));
}

/// Turns points about Z.
BW_INLINE wide3 wide_fan_out(wide3 point, wide turns) {
    const wide_sincos angle = wide_sincos_of(turns);
    return (wide3){wide_sub(wide_mul(point.x, angle.cos), wide_mul(point.y, angle.sin)),
                   wide_add(wide_mul(point.x, angle.sin), wide_mul(point.y, angle.cos)), point.z};
}

BW_INLINE wide3 wide_in_plane(wide3 x_axis, wide3 y_axis, wide x, wide y) {
    return wide3_add_scaled(wide3_scale(x_axis, x), y_axis, y);
}

/// An attack's position with no negative zero. A sum with that has none either, so kernels that
/// leave out terms that are zero get the same bits.
BW_INLINE wide3 wide_origin(wide3 position) {
    return wide3_add(position, wide3_set((bw_vec3){0.0f, 0.0f, 0.0f}));
}

BW_INLINE wide_quat rotation_about(bw_vec3 axis, wide turns) {
    const wide bounded = wide_clamp(turns, wide_set(-MOST_TURNS), wide_set(MOST_TURNS));
    const wide_sincos half = wide_sincos_of(wide_mul(bounded, wide_set(0.5f)));
    return (wide_quat){wide3_scale(wide3_set(axis), half.sin), half.cos};
}

BW_INLINE wide_quat rotation_about_z(wide turns) {
    return rotation_about((bw_vec3){0.0f, 0.0f, 1.0f}, turns);
}

BW_INLINE wide_child moved_by(wide3 offset) {
    return (wide_child){offset, wide_quat_set((bw_quat){0.0f, 0.0f, 0.0f, 1.0f}), false};
}

/// A child that is turned, and `amount` out along its own +X.
BW_INLINE wide_child facing_out(wide_quat rotation, wide amount) {
    const wide3 out = {amount, wide_set(0.0f), wide_set(0.0f)};
    return (wide_child){wide3_rotate(rotation, out), rotation, true};
}

/// Eight nodes whose children a layer places.
typedef struct wide_parents {
    const bw_frame *frame;
    const bw_op *op;
    wide_nodes nodes;
    wide amount;
} wide_parents;

BW_INLINE wide_child linear_child(const wide_parents *at) {
    // Lanes past the end of a run hold any number.
    const widei index =
        wide_to_int(wide_clamp(at->nodes.k, wide_set(0.0f), wide_set(at->op->count - 1.0f)));
    const float *const paths = bw_pattern_data(at->frame->pattern, at->op->stage->paths);
    const size_t count = at->op->stage->count;
    wide columns[6];
    for (size_t i = 0; i < BW_COUNT_OF(columns); i++) {
        columns[i] = wide_gather(paths + i * count, index);
    }
    return moved_by(wide3_add_scaled((wide3){columns[0], columns[1], columns[2]},
                                     (wide3){columns[3], columns[4], columns[5]}, at->amount));
}

BW_INLINE wide_child cone_child(const wide_parents *at) {
    const wide_quat roll = rotation_about((bw_vec3){1.0f, 0.0f, 0.0f},
                                          wide_mul(at->nodes.k, wide_set(at->op->stage->step)));
    return facing_out(wide_quat_mul(roll, rotation_about_z(wide_set((float)at->op->stage->first))),
                      at->amount);
}

BW_INLINE wide_child sphere_child(const wide_parents *at) {
    // Each child is a golden angle round from the last. The product wraps at exactly a whole turn.
    const widei phase = widei_right(widei_mul(wide_to_int(at->nodes.k), widei_set(0x61C88647u)), 8);
    const wide turns = wide_mul(wide_from_int(phase), wide_set(1.0f / 16777216.0f));
    // Its height is z = 1 - 2u, so half its elevation has sine and cosine (a -+ b) / sqrt 2,
    // where a = sqrt(1 - u) and b = sqrt(u).
    const wide u =
        wide_clamp(wide_div(wide_add(at->nodes.k, wide_set(0.5f)), wide_set(at->op->count)),
                   wide_set(0.0f), wide_set(1.0f));
    const wide a = wide_sqrt(wide_mul(wide_sub(wide_set(1.0f), u), wide_set(0.5f)));
    const wide b = wide_sqrt(wide_mul(u, wide_set(0.5f)));
    const wide_quat pitch = {{wide_set(0.0f), wide_sub(b, a), wide_set(0.0f)}, wide_add(a, b)};
    return facing_out(wide_quat_mul(rotation_about_z(turns), pitch), at->amount);
}

BW_INLINE wide_child grid_child(const wide_parents *at) {
    wide k = at->nodes.k;
    wide cell[3];
    for (int axis = 0; axis < 3; axis++) {
        const float count = (float)at->op->stage->cells[axis];
        cell[axis] = wide_sub(take_digit(&k, count), wide_set(0.5f * (count - 1.0f)));
    }
    return moved_by(wide3_scale((wide3){cell[0], cell[1], cell[2]}, at->amount));
}

BW_INLINE wide_child polygon_child(const wide_parents *at) {
    const wide sides = wide_set((float)at->op->stage->sides);
    const wide turns = wide_div(at->nodes.k, wide_set(at->op->count));
    const wide place = wide_mul(turns, sides);
    const wide side = wide_from_int(wide_to_int(place));
    const wide_sincos a = wide_sincos_of(wide_div(side, sides));
    const wide_sincos b = wide_sincos_of(wide_div(wide_add(side, wide_set(1.0f)), sides));
    const wide3 from = {a.cos, a.sin, wide_set(0.0f)};
    const wide3 to = {b.cos, b.sin, wide_set(0.0f)};
    const wide3 point = wide3_add_scaled(from, wide3_sub(to, from), wide_sub(place, side));
    return (wide_child){wide3_scale(point, at->amount), rotation_about_z(turns), true};
}

BW_INLINE wide_child jitter_child(const wide_parents *at) {
    const wide3 offset = {
        wide_mul(draw_for(at->frame, at->op->stage, at->nodes, 1), wide_set(at->op->stage->axis.x)),
        wide_mul(draw_for(at->frame, at->op->stage, at->nodes, 2), wide_set(at->op->stage->axis.y)),
        wide_mul(draw_for(at->frame, at->op->stage, at->nodes, 3),
                 wide_set(at->op->stage->axis.z))};
    const wide turns = wide_mul(draw_for(at->frame, at->op->stage, at->nodes, 4),
                                wide_set((float)at->op->stage->first));
    return (wide_child){wide3_scale(offset, at->amount),
                        rotation_about_z(wide_mul(turns, at->amount)), true};
}

BW_INLINE wide_child rotate_child(const wide_parents *at) {
    return facing_out(rotation_about(at->op->stage->axis, at->amount), wide_set(0.0f));
}

BW_INLINE wide_child line_child(const wide_parents *at) {
    const wide place = wide_sub(along(at->nodes.k, at->op->count, 0.5f), wide_set(0.5f));
    return moved_by(wide3_scale(wide3_set(at->op->stage->axis), wide_mul(place, at->amount)));
}

/// Only a curve that differs from attack to attack comes this way. The others are linear stages.
static inline wide_child curve_child(const wide_parents *at) {
    const bw_stage *const stage = at->op->stage;
    const bw_live live = at->frame->varied.live;
    const bw_inputs inputs = bw_live_inputs(live);
    float values[BW_LANES];
    wide_doubles shares;
    wide_store(values, wide_clamp(at->nodes.k, wide_set(0.0f), wide_set(at->op->count - 1.0f)));
    EACH_LANE {
        shares.lanes[i] = (double)values[i] / stage->count;
    }
    wide parts[3] = {wide_set(stage->offset.x), wide_set(stage->offset.y),
                     wide_set(stage->offset.z)};
    for (size_t axis = 0; axis < 3; axis++) {
        if (stage->shape[axis] != 0) {
            wide_terms_values(bw_terms_at(live.pattern, stage->shape[axis]), &inputs, &shares,
                              values);
            parts[axis] = wide_load(values);
        }
    }
    return moved_by(wide3_scale((wide3){parts[0], parts[1], parts[2]}, at->amount));
}

/// For the kinds that have an op of their own, and never come this way.
BW_INLINE wide_child no_child(const wide_parents *at) {
    (void)at;
    return moved_by(wide3_set((bw_vec3){0.0f, 0.0f, 0.0f}));
}

#define mesh_child linear_child
#define scale_child no_child
#define ring_child no_child
#define arc_child no_child
#define spiral_child no_child

/// The children of an op of kind BW_OP_OTHER.
static inline void other_children(const bw_frame *frame, const bw_op *op, const wide_nodes *nodes,
                                  wide_child *child) {
    const wide_parents at = {frame, op, *nodes, amount_for(frame, op, *nodes)};
#define PLACE(constant, name)                                                                      \
    case constant:                                                                                 \
        *child = name##_child(&at);                                                                \
        return;
    // NOLINTNEXTLINE(bugprone-branch-clone): several kinds share a function.
    switch ((bw_layer_kind)op->stage->kind) { BW_LAYER_KINDS(PLACE) }
#undef PLACE
    *child = no_child(&at);
}

#endif
