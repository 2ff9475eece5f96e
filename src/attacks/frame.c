// Works out the layers of a branch in double precision, so that an old attack is as exact as a
// young one.
#include "attacks/frame.h"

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

bw_vec3 bw_frame_position(const bw_frame *frame, bw_simd simd, uint32_t leaf) {
    const uint32_t leaves[BW_LANES] = {leaf};
    float out[3][BW_LANES];
    BW_KERNEL_FOR(simd, bw_place_leaves)(frame, leaves, 1, out[0], out[1], out[2]);
    return (bw_vec3){out[0][0], out[1][0], out[2][0]};
}

bw_quat bw_frame_rotation(const bw_frame *frame, bw_simd simd, uint32_t leaf) {
    const uint32_t leaves[BW_LANES] = {leaf};
    float out[4][BW_LANES] = {{0.0f}};
    float *const columns[4] = {out[0], out[1], out[2], out[3]};
    BW_KERNEL_FOR(simd, bw_orient_leaves)(frame, leaves, 1, columns);
    return (bw_quat){out[0][0], out[1][0], out[2][0], out[3][0]};
}

/// A leaf's offset from its attack's origin at an age. Far from the world's origin, differences of
/// whole positions would be mostly rounding.
static bw_vec offset_at(bw_frame *frame, bw_simd simd, uint32_t leaf, bw_ticks age) {
    bw_frame_set_age(frame, age);
    return bw_vec_from(bw_frame_position(frame, simd, leaf));
}

bw_vec3 bw_frame_velocity(bw_frame *frame, const bw_attacks *attacks, bw_simd simd, uint32_t attack,
                          uint32_t leaf, bw_span step, bw_ticks moment) {
    const bw_attack *const item = &attacks->items[attack];
    const bw_attack_extra *const extra = &attacks->extras[attack];
    const bw_ticks age = bw_attack_age(item, moment);
    frame->pose = bw_attack_pose(attacks, attack, step, moment, age);
    frame->pose.position = (bw_vec3){0.0f, 0.0f, 0.0f};

    // f' = (3 f(t) - 4 f(t - h) + f(t - 2h)) / 2h looks back, so that a bullet which leaves as its
    // layer stops or loops has the velocity that it had. A newborn one can only look ahead.
    const bw_ticks h = age >= 2 * VELOCITY_INTERVAL ? VELOCITY_INTERVAL : -VELOCITY_INTERVAL;
    const bw_vec near = offset_at(frame, simd, leaf, age - 1 * h);
    const bw_vec far = offset_at(frame, simd, leaf, age - 2 * h);
    const bw_vec here = offset_at(frame, simd, leaf, h > 0 ? age - 1 : age);
    const bw_vec sum = bw_add_scaled(bw_sub(far, near), bw_sub(here, near), 3.0);
    bw_vec velocity = bw_scale(sum, 0.5 / bw_seconds_from(h));
    if (item->drifts) {
        velocity = bw_add(velocity, bw_vec_from(extra->velocity));
    }
    velocity = bw_scale(velocity, (double)item->time_scale);

    if (item->moves && step.end > step.start) {
        const bw_pose start = bw_pose_from(&extra->start);
        const bw_pose end = bw_pose_from(&item->pose);
        const bw_vec local = bw_unrotate(bw_rotation_from(frame->pose.rotation), here);
        const bw_vec carried = bw_sub(bw_to_world(&end, local), bw_to_world(&start, local));
        velocity = bw_add_scaled(velocity, carried, 1.0 / bw_seconds_from(step.end - step.start));
    }
    return bw_vec3_from(velocity);
}
