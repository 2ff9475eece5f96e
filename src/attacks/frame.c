// Works out the layers of a branch in double precision, so that an old attack is as exact as a
// young one.
#include "attacks/frame.h"

static bw_vec3 scale_at(const bw_frame *frame, const bw_stage *stage, double amount, double t,
                        bw_ticks age) {
    const bw_vec rate = bw_add_scaled(bw_vec_from(stage->stretch_speed),
                                      bw_vec_from(stage->stretch_accel), 0.5 * t);
    const bw_vec stretch = bw_add_scaled(bw_vec_from(stage->stretch), rate, t);
    double parts[3] = {amount, amount, amount};
    for (uint32_t axis = 0; !stage->curve.is_parabola && axis < 3; axis++) {
        if (stage->timed[1 + axis] != 0) {
            parts[axis] += bw_stage_timed(stage, frame->varied.live, 1 + axis, age);
        }
    }
    return bw_vec3_from(bw_add(stretch, bw_vec_of(parts[0], parts[1], parts[2])));
}

static void add_spin(bw_frame *frame, const bw_stage *stage, double turns) {
    frame->ops[frame->op_count++] =
        (bw_op){.stage = stage, .kind = BW_OP_SPIN, .count = 1.0f, .first = (float)bw_wrap(turns)};
}

/// Adds a stage that is neither a spin nor a fan.
static void add_other(bw_frame *frame, const bw_stage *stage, double amount, double t,
                      bw_ticks age) {
    bw_op *const op = &frame->ops[frame->op_count++];
    *op = (bw_op){stage, stage->op, (float)stage->count, (float)amount, 0.0f, {0.0f, 0.0f, 0.0f}};
    frame->is_flat &= !stage->turns;
    if (stage->op == BW_OP_SCALE) {
        op->scale = scale_at(frame, stage, amount, t, age);
        if (stage->resize) {
            frame->radius_scale =
                (float)bw_min((double)frame->radius_scale * fabs(amount), BW_MAX_MAGNITUDE);
        }
    } else if (stage->kind == BW_LAYER_ROTATE) {
        // Whole turns matter if each node takes its own multiple of them.
        op->amount = (float)(stage->is_uneven ? amount / BW_TAU : bw_wrap(amount / BW_TAU));
    }
}

void bw_frame_set_age(bw_frame *frame, bw_ticks age) {
    const bw_branch *const branch = frame->varied.branch;
    const double seconds = (double)age * BW_SECONDS_PER_TICK;
    const bw_stage *spin = NULL; // The last of the spins that no op has taken up yet.
    double turns = 0.0;
    frame->op_count = 0;
    frame->split = BW_NONE;
    frame->inner = branch->inner;
    frame->radius_scale = 1.0f;
    frame->is_flat = true;
    for (uint32_t i = 0; i < branch->stage_count; i++) {
        const bw_stage *const stage = &frame->varied.stages[i];
        const bw_curve *const curve = &stage->curve;
        const double t = curve->is_parabola ? seconds : bw_curve_time(curve, age);
        double amount = bw_stage_parabola(stage, t);
        if (!curve->is_parabola) {
            amount += bw_curve_extras(curve, bw_pattern_data(frame->pattern, curve->keys), t);
            amount +=
                stage->timed[0] != 0 ? bw_stage_timed(stage, frame->varied.live, 0, age) : 0.0;
        }
        if (stage->op == BW_OP_SPIN) {
            turns += bw_spin_turns(stage, amount);
            spin = stage;
            continue;
        }
        if (stage->op == BW_OP_FAN) {
            bw_op *const op = &frame->ops[frame->op_count++];
            op->stage = stage;
            op->kind = BW_OP_FAN;
            op->count = (float)stage->count;
            op->amount = (float)amount;
            op->first = (float)bw_wrap(turns + stage->first);
        } else {
            if (spin != NULL) {
                add_spin(frame, spin, turns);
            }
            add_other(frame, stage, amount, t, age);
        }
        if (i == branch->split) {
            frame->split = frame->op_count - 1;
        }
        spin = NULL;
        turns = 0.0;
    }
    if (spin != NULL) {
        add_spin(frame, spin, turns);
    }
}

/// The farthest that an op moves a child from its parent.
static double reach_of(const bw_op *op) {
    const bw_leverage *const leverage = &op->stage->leverage;
    return (double)leverage->base + (double)leverage->arm * fabs((double)op->amount);
}

double bw_frame_bound_nodes(bw_frame *frame, bw_simd simd, uint32_t first, uint32_t count,
                            bw_points *origins) {
    const uint32_t op_count = frame->op_count;
    const uint32_t split = frame->split;
    double reach = 0.0;
    for (uint32_t i = 0; i < op_count; i++) {
        reach += frame->ops[i].kind == BW_OP_SCALE ? HUGE_VAL
                 : i < split                       ? 0.0
                                                   : reach_of(&frame->ops[i]);
    }
    uint32_t nodes[BW_LANES];
    for (uint32_t i = 0; i < BW_LANES; i++) {
        nodes[i] = first + i;
    }
    // Cut off below the split, the tree has those nodes for its leaves.
    frame->op_count = split;
    frame->split = BW_NONE;
    BW_KERNEL_FOR(simd, bw_place_leaves)(frame, nodes, count, origins, 0, NULL);
    frame->op_count = op_count;
    frame->split = split;
    return reach;
}

bw_vec3 bw_frame_position(const bw_frame *frame, bw_simd simd, uint32_t leaf) {
    const uint32_t leaves[BW_LANES] = {leaf};
    bw_points out;
    // cppcheck-suppress uninitvar ; the kernel only writes it
    BW_KERNEL_FOR(simd, bw_place_leaves)(frame, leaves, 1, &out, 0, NULL);
    return bw_points_get(&out, 0);
}

bw_quat bw_frame_rotation(const bw_frame *frame, bw_simd simd, uint32_t leaf) {
    const uint32_t leaves[BW_LANES] = {leaf};
    float out[4][BW_LANES] = {{0.0f}};
    float *const columns[4] = {out[0], out[1], out[2], out[3]};
    BW_KERNEL_FOR(simd, bw_orient_leaves)(frame, leaves, 1, columns);
    return (bw_quat){out[0][0], out[1][0], out[2][0], out[3][0]};
}
