// Works out the layers of a branch in double precision, so that an old attack is as exact as a
// young one.
#include "attacks/frame.h"
#include "attacks/layers/kinds.h"

/// The interval of the differences that give a leaf's velocity: 1/240 s.
#define VELOCITY_INTERVAL ((bw_ticks)2940000)

static bw_vec3 scale_at(const bw_stage *stage, double amount, double t) {
    const bw_vec rate = bw_add_scaled(bw_vec_from(stage->stretch_speed),
                                      bw_vec_from(stage->stretch_accel), 0.5 * t);
    const bw_vec stretch = bw_add_scaled(bw_vec_from(stage->stretch), rate, t);
    return bw_vec3_from(bw_add(stretch, bw_vec_of(amount, amount, amount)));
}

static void add_spin(bw_frame *frame, const bw_stage *stage, double turns) {
    frame->ops[frame->op_count++] =
        (bw_op){.stage = stage, .kind = BW_OP_SPIN, .count = 1.0f, .first = (float)bw_wrap(turns)};
}

/// Adds a stage that is neither a spin nor a fan.
static void add_other(bw_frame *frame, const bw_stage *stage, double amount, double t) {
    bw_op *const op = &frame->ops[frame->op_count++];
    *op = (bw_op){stage, stage->op, (float)stage->count, (float)amount, 0.0f, {0.0f, 0.0f, 0.0f}};
    frame->is_flat &= !stage->turns;
    if (stage->op == BW_OP_SCALE) {
        op->scale = scale_at(stage, amount, t);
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
        double amount = curve->start + t * (curve->speed + 0.5 * t * curve->accel);
        if (!curve->is_parabola) {
            amount += bw_curve_extras(curve, bw_pattern_data(frame->pattern, curve->keys), t);
        }
        if (stage->op == BW_OP_SPIN) {
            turns += amount * ((double)stage->axis.z * (1.0 / BW_TAU));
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
            add_other(frame, stage, amount, t);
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
    const bw_offset offset = bw_layer_class_of(op->stage->kind)->offset;
    if (offset == BW_OFFSET_NONE) {
        return 0.0;
    }
    return offset == BW_OFFSET_UNIT && !op->stage->is_uneven ? fabs((double)op->amount) : HUGE_VAL;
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

/// The leaves' offsets from their attack's origin at an age. Far from the world's origin,
/// differences of whole positions would be mostly rounding.
static void offsets_at(bw_frame *frame, bw_simd simd, const bw_leaves *leaves, bw_ticks age,
                       bw_points *out) {
    bw_frame_set_age(frame, age);
    BW_KERNEL_FOR(simd, bw_place_leaves)
    (frame, leaves->numbers, leaves->count, out, 0, NULL);
}

/// The velocity that an attack's move gives to what is at `offset` from its origin in `frame`.
static bw_vec carried_velocity(const bw_frame *frame, const bw_attacks *attacks, uint32_t attack,
                               bw_span step, bw_vec offset) {
    const bw_pose start = bw_pose_from(&attacks->extras[attack].start);
    const bw_pose end = bw_pose_from(&attacks->items[attack].pose);
    const bw_vec local = bw_unrotate(bw_rotation_from(frame->pose.rotation), offset);
    const bw_vec carried = bw_sub(bw_to_world(&end, local), bw_to_world(&start, local));
    return bw_scale(carried, 1.0 / bw_seconds_from(step.end - step.start));
}

void bw_frame_velocities(bw_frame *frame, const bw_attacks *attacks, bw_simd simd,
                         const bw_leaves *leaves, bw_span step, bw_ticks moment, bw_points *out,
                         uint32_t first) {
    const bw_attack *const item = &attacks->items[leaves->attack];
    const bw_ticks age = bw_attack_age(item, moment);
    frame->pose = bw_attack_pose(attacks, leaves->attack, step, moment, age);
    frame->pose.position = (bw_vec3){0.0f, 0.0f, 0.0f};
    // f' = (3 f(t) - 4 f(t - h) + f(t - 2h)) / 2h looks back, so that a bullet which leaves as its
    // layer stops or loops has the velocity that it had. A newborn one can only look ahead.
    const bw_ticks h = age >= 2 * VELOCITY_INTERVAL ? VELOCITY_INTERVAL : -VELOCITY_INTERVAL;
    bw_points samples[3];
    offsets_at(frame, simd, leaves, h > 0 ? age - 1 : age, &samples[0]);
    offsets_at(frame, simd, leaves, age - h, &samples[1]);
    offsets_at(frame, simd, leaves, age - 2 * h, &samples[2]);
    const double rate = 0.5 / bw_seconds_from(h);
    const bw_vec drift = item->drifts ? bw_vec_from(attacks->extras[leaves->attack].velocity)
                                      : bw_vec_of(0.0, 0.0, 0.0);
    for (uint32_t i = 0; i < leaves->count; i++) {
        const bw_vec here = bw_vec_from(bw_points_get(&samples[0], i));
        const bw_vec last = bw_vec_from(bw_points_get(&samples[1], i));
        const bw_vec oldest = bw_vec_from(bw_points_get(&samples[2], i));
        const bw_vec sum = bw_add_scaled(bw_sub(oldest, last), bw_sub(here, last), 3.0);
        bw_vec velocity = bw_scale(bw_add_scaled(drift, sum, rate), (double)item->time_scale);
        if (item->moves && step.end > step.start) {
            velocity =
                bw_add(velocity, carried_velocity(frame, attacks, leaves->attack, step, here));
        }
        bw_points_put(out, first + i, bw_vec3_from(velocity));
    }
}

bw_vec3 bw_frame_velocity(bw_frame *frame, const bw_attacks *attacks, bw_simd simd, uint32_t attack,
                          uint32_t leaf, bw_span step, bw_ticks moment) {
    const uint32_t numbers[BW_LANES] = {leaf};
    bw_points velocity;
    bw_frame_velocities(frame, attacks, simd, &(bw_leaves){attack, 1, numbers}, step, moment,
                        &velocity, 0);
    return bw_points_get(&velocity, 0);
}
