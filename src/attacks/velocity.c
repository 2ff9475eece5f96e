// Finds the velocities and the headings of leaves, from differences of their positions.
#include "attacks/bend.h"
#include "attacks/frame.h"
#include "output/instances.h"

/// The interval of the differences: 1/240 s.
#define INTERVAL BW_SUBSTEP
/// A difference below this share of a position is only rounding.
#define ROUNDING 1e-6
/// The stretches of its past in which a leaf at rest looks for its last motion.
#define LOOKS_BACK 4
/// A chord of this share of a position is long enough to give a direction, and short enough to give
/// that of its end.
#define SHORT_CHORD 5e-4

/// The leaves' offsets from their attack's origin at an age. Far from the world's origin,
/// differences of whole positions would be mostly rounding.
static void offsets_at(bw_frame *frame, bw_simd simd, const bw_leaves *leaves, bw_ticks age,
                       bw_points *out) {
    bw_frame_set_age(frame, age);
    BW_KERNEL_FOR(simd, bw_place_leaves)(frame, leaves->numbers, leaves->count, out, 0, NULL);
}

static bool is_motion(bw_vec difference, bw_vec position) {
    return bw_largest(difference) > ROUNDING * bw_largest(position);
}

/// The velocity that an attack's move gives to what is at `offset` from its origin in `frame`.
static bw_vec carried_velocity(const bw_frame *frame, const bw_attacks *attacks, uint32_t attack,
                               bw_span step, bw_ticks moment, bw_vec offset) {
    const double first = bw_clamp(bw_span_fraction(step, moment) - 1e-4, 0.0, 1.0 - 2e-4);
    const bw_pose before = bw_attack_carried_pose(attacks, attack, first);
    const bw_pose after = bw_attack_carried_pose(attacks, attack, first + 2e-4);
    const bw_vec local = bw_unrotate(bw_rotation_from(frame->pose.rotation), offset);
    const bw_vec carried = bw_sub(bw_to_world(&after, local), bw_to_world(&before, local));
    return bw_scale(carried, 1.0 / (2e-4 * bw_span_seconds(step)));
}

/// Gives the leaves of `resting` that have moved by a `share` of their positions, from the second
/// of `ends` to the first, that direction. Returns whether any is left.
static bool take_headings(const bw_points ends[2], uint32_t count, double share, uint32_t *resting,
                          bw_points *out, uint32_t first) {
    for (uint32_t i = bw_bit_next(resting, 0, count); i < count;
         i = bw_bit_next(resting, i + 1, count)) {
        const bw_vec here = bw_vec_from(bw_points_get(&ends[0], i));
        const bw_vec moved = bw_sub(here, bw_vec_from(bw_points_get(&ends[1], i)));
        if (bw_largest(moved) > share * bw_largest(here)) {
            bw_points_put(out, first + i, bw_keep_heading((bw_vec3){0.0f, 0.0f, 0.0f}, moved));
            bw_bit_clear(resting, i);
        }
    }
    return bw_bit_next(resting, 0, count) < count;
}

/// Gives the leaves of `resting` the direction in which they last moved, or else their own forward.
static void find_headings(bw_frame *frame, bw_simd simd, const bw_leaves *leaves, bw_ticks age,
                          uint32_t *resting, bw_points *out, uint32_t first) {
    bw_points samples[2];
    bw_points *const turns = &samples[0];
    float *const rotation[4] = {turns->x, turns->y, turns->z, turns->turns};
    bw_frame_set_age(frame, age);
    BW_KERNEL_FOR(simd, bw_orient_leaves)(frame, leaves->numbers, leaves->count, rotation);
    for (uint32_t i = bw_bit_next(resting, 0, leaves->count); i < leaves->count;
         i = bw_bit_next(resting, i + 1, leaves->count)) {
        const bw_quat turn = {rotation[0][i], rotation[1][i], rotation[2][i], rotation[3][i]};
        const bw_vec forward = bw_rotate(bw_rotation_from(turn), bw_vec_of(1.0, 0.0, 0.0));
        bw_points_put(out, first + i, bw_keep_heading((bw_vec3){0.0f, 0.0f, 0.0f}, forward));
    }
    bool any = true;
    for (int look = 0; any && look < LOOKS_BACK && age > 0; look++) {
        const bw_ticks since =
            bw_branch_smooth_span(&frame->varied, age - 1, (bw_span){0, age - 1}).start;
        offsets_at(frame, simd, leaves, age - 1, &samples[0]);
        for (bw_ticks back = INTERVAL / 4, then = age; any && then > since; back *= 4) {
            then = bw_later(age - 1 - back, since);
            offsets_at(frame, simd, leaves, then, &samples[1]);
            any = take_headings(samples, leaves->count, then > since ? SHORT_CHORD : ROUNDING,
                                resting, out, first);
        }
        age = since;
    }
}

void bw_frame_velocities(bw_frame *frame, const bw_attacks *attacks, bw_simd simd,
                         const bw_leaves *leaves, bw_span step, bw_ticks moment, bw_points *out,
                         uint32_t first, bool is_drawn) {
    const bw_attack *const item = &attacks->items[leaves->attack];
    const bw_ticks age = bw_attack_age(item, moment);
    frame->pose = bw_attack_pose(attacks, leaves->attack, step, moment, age);
    frame->pose.position = (bw_vec3){0.0f, 0.0f, 0.0f};

    // f' = (3 f(t) - 4 f(t - h) + f(t - 2h)) / 2h, on the longer side of the age if a break is
    // near. At a break it looks back, so a bullet that leaves as its layer stops has the speed that
    // it had.
    bw_ticks at = bw_later(age - 1, 0);
    const bw_span near = {bw_later(at - 2 * INTERVAL, 0), at + 2 * INTERVAL + 2};
    bw_span smooth = bw_branch_smooth_span(&frame->varied, at, near);
    if (smooth.end - smooth.start == 1) { // A formula such as abs(-t) starts with a corner.
        smooth = bw_branch_smooth_span(&frame->varied, ++at, near);
    }
    const bw_ticks behind = bw_earlier((at - smooth.start) / 2, INTERVAL);
    const bw_ticks ahead = bw_earlier((smooth.end - 1 - at) / 2, INTERVAL);
    const bw_ticks h = behind >= ahead ? bw_later(behind, 1) : -ahead;
    bw_points samples[3];
    for (int i = 0; i < 3; i++) {
        offsets_at(frame, simd, leaves, bw_later(at - i * h, smooth.start), &samples[i]);
    }
    const double rate = 0.5 / bw_seconds_from(h);
    const bw_attack_extra *const extra = &attacks->extras[leaves->attack];
    const bool has_route = bw_attack_has_route(attacks, leaves->attack);
    const bool is_led = item->drifts && extra->drifts_with_world;
    const bw_vec none = {0.0, 0.0, 0.0};
    const bw_vec drift = item->drifts && !is_led ? bw_vec_from(extra->velocity) : none;
    // No time scale acts on what it has from an emitter.
    const bw_vec route =
        has_route ? bw_route_velocity(attacks->routes, &extra->route, moment) : none;
    const bw_vec along = is_led ? bw_add(route, bw_vec_from(extra->velocity)) : route;
    const bw_differencing how = {
        bw_vec3_from(bw_add_scaled(along, drift, (double)item->time_scale)),
        (float)(rate * (double)item->time_scale), (float)ROUNDING};
    uint32_t left[BW_BLOCK_WORDS] = {0};
    if (is_drawn && !item->moves) {
        BW_KERNEL_FOR(simd, bw_draw_velocities)(samples, leaves->count, how, out, first, left);
    } else {
        bw_bits_put(left, 0, leaves->count, true);
    }
    uint32_t resting[BW_BLOCK_WORDS] = {0};
    for (uint32_t i = bw_bit_next(left, 0, leaves->count); i < leaves->count;
         i = bw_bit_next(left, i + 1, leaves->count)) {
        const bw_vec here = bw_vec_from(bw_points_get(&samples[0], i));
        const bw_vec last = bw_vec_from(bw_points_get(&samples[1], i));
        const bw_vec oldest = bw_vec_from(bw_points_get(&samples[2], i));
        const bw_vec sum = bw_add_scaled(bw_sub(oldest, last), bw_sub(here, last), 3.0);
        const bw_vec own = bw_add_scaled(drift, sum, is_motion(sum, here) ? rate : 0.0);
        bw_vec velocity = bw_scale(own, (double)item->time_scale);
        velocity = has_route || is_led ? bw_add(velocity, along) : velocity;
        if (item->moves && step.end > step.start) {
            velocity = bw_add(velocity,
                              carried_velocity(frame, attacks, leaves->attack, step, moment, here));
        }
        const bw_vec3 headed = bw_keep_heading(bw_vec3_from(velocity), own);
        bw_points_put(out, first + i, headed);
        bw_bit_put(resting, i, bw_vec3_is_zero(headed));
    }
    if (bw_bit_next(resting, 0, leaves->count) < leaves->count) {
        find_headings(frame, simd, leaves, age, resting, out, first);
    }
}

bw_vec3 bw_frame_velocity(bw_frame *frame, const bw_attacks *attacks, bw_simd simd, uint32_t attack,
                          uint32_t leaf, bw_span step, bw_ticks moment) {
    const uint32_t numbers[BW_LANES] = {leaf};
    bw_points velocity;
    bw_frame_velocities(frame, attacks, simd, &(bw_leaves){attack, 1, numbers}, step, moment,
                        &velocity, 0, false);
    return bw_points_get(&velocity, 0);
}
