// Carries bounds on position, velocity and acceleration from the leaves up through the layers.
#include "attacks/bend.h"
#include "base/env.h"

/// A span is cut at no more breaks than this. A curve that has more is only sampled.
#define MOST_BREAKS 1024

bw_span bw_branch_smooth_span(const bw_varied_branch *varied, bw_ticks age, bw_span within) {
    bw_span smooth = {0, BW_NEVER};
    for (uint32_t i = 0; varied->branch->has_breaks && i < varied->branch->stage_count; i++) {
        if (!varied->stages[i].curve.is_parabola) {
            smooth = bw_span_overlap(
                smooth, bw_stage_smooth_span(&varied->stages[i], varied->live, age, within));
        }
    }
    return smooth;
}

bw_span bw_attack_smooth_span(const bw_attacks *attacks, uint32_t attack,
                              const bw_varied_branch *varied, bw_span span, bw_ticks moment,
                              bool *jumps) {
    const bw_attack *const item = &attacks->items[attack];
    const bw_span within = {bw_attack_age(item, span.start), bw_attack_age(item, span.end)};
    const bw_span ages = bw_branch_smooth_span(varied, bw_attack_age(item, moment), within);
    bw_span smooth = {bw_later(bw_attack_moment(item, ages.start), span.start),
                      bw_later(bw_attack_moment(item, ages.end), moment + 1)};
    if (bw_attack_has_route(attacks, attack)) {
        const bw_route *const route = &attacks->extras[attack].route;
        smooth =
            bw_span_overlap(smooth, bw_route_smooth_span(attacks->routes, route, moment, span));
    }
    // What follows at once on a break is not swept, but it must lead on.
    const bw_ticks least = moment + (span.end - span.start) / MOST_BREAKS;
    *jumps = smooth.end <= span.end;
    if (*jumps && smooth.end < least && smooth.end - smooth.start < least - moment) {
        return (bw_span){bw_earlier(least, span.end), bw_earlier(least, span.end)};
    }
    return (bw_span){bw_earlier(smooth.start, moment), bw_earlier(smooth.end, span.end)};
}

/// Points that are bounded by `below`, as they are seen from a frame in which they turn.
BW_INLINE bw_rates turned(bw_rates below, double speed, double accel) {
    return (bw_rates){below.value, below.speed + speed * below.value,
                      below.accel + 2.0 * speed * below.speed +
                          (speed * speed + accel) * below.value};
}

BW_INLINE bw_rates product(bw_rates a, bw_rates b) {
    return (bw_rates){a.value * b.value, a.value * b.speed + a.speed * b.value,
                      a.value * b.accel + 2.0 * a.speed * b.speed + a.accel * b.value};
}

BW_INLINE bw_rates sum(bw_rates a, bw_rates b) {
    return (bw_rates){a.value + b.value, a.speed + b.speed, a.accel + b.accel};
}

/// The factor of a scale layer on any axis.
static bw_rates stretched(const bw_stage *stage, bw_live live, bw_rates amount, bw_span ages) {
    const bw_rates stretch = bw_parabola_bound(
        bw_largest(bw_vec_from(stage->stretch)), bw_largest(bw_vec_from(stage->stretch_speed)),
        bw_largest(bw_vec_from(stage->stretch_accel)), bw_curve_time(&stage->curve, ages.start),
        bw_seconds_from(ages.end - ages.start));
    for (uint32_t i = 1; i < BW_TIMED_COUNT; i++) {
        amount = sum(amount, bw_stage_bound_timed(stage, live, i, ages));
    }
    return sum(amount, stretch);
}

/// Bounds on a branch's leaves in their attack's frame, and on the scale of their radii.
typedef struct leaf_bounds {
    bw_rates point, scale;
} leaf_bounds;

static leaf_bounds bound_layers(const bw_varied_branch *varied, bw_span ages) {
    const double t = (double)ages.start * BW_SECONDS_PER_TICK;
    const double seconds = (double)(ages.end - ages.start) * BW_SECONDS_PER_TICK;
    bw_rates point = {0.0, 0.0, 0.0};
    bw_rates scale = {1.0, 0.0, 0.0};
    for (uint32_t i = varied->branch->stage_count; i-- > 0;) {
        const bw_stage *const stage = &varied->stages[i];
        const bw_curve *const curve = &stage->curve;
        const bw_rates amount =
            curve->is_parabola
                ? bw_parabola_bound(curve->start, curve->speed, curve->accel, t, seconds)
                : sum(bw_curve_bound(curve, bw_pattern_data(varied->live.pattern, curve->keys),
                                     ages),
                      bw_stage_bound_timed(stage, varied->live, 0, ages));
        const double spin = (double)stage->leverage.spin;
        const double arm = (double)stage->leverage.arm;
        if (stage->op == BW_OP_SCALE) {
            point = product(point, stretched(stage, varied->live, amount, ages));
            scale = stage->resize ? product(scale, amount) : scale;
        } else if (spin != 0.0) {
            point = turned(point, spin * amount.speed, spin * amount.accel);
        }
        point.value += (double)stage->leverage.base + arm * amount.value;
        point.speed += arm * amount.speed;
        point.accel += arm * amount.accel;
    }
    return (leaf_bounds){point, scale};
}

static bw_bend bend_of(bw_rates point, bw_rates scale, double pace) {
    return (bw_bend){point.accel, 2.0 * point.value, bw_min(scale.value, BW_MAX_MAGNITUDE),
                     scale.speed * pace};
}

bw_bend bw_layers_bend(const bw_varied_branch *varied, bw_span ages) {
    const leaf_bounds bounds = bound_layers(varied, ages);
    return bend_of(bounds.point, bounds.scale, 1.0);
}

bw_bend bw_branch_bend(const bw_attacks *attacks, uint32_t attack, const bw_varied_branch *varied,
                       bw_span step, bw_span part) {
    const bw_attack *const item = &attacks->items[attack];
    const leaf_bounds bounds = bound_layers(
        varied, (bw_span){bw_attack_age(item, part.start), bw_attack_age(item, part.end)});
    bw_rates point = bounds.point;
    const double pace = (double)item->time_scale;
    point.speed *= pace;
    point.accel *= pace * pace;
    if (item->moves) {
        const bw_attack_extra *const extra = &attacks->extras[attack];
        const double angle = bw_angle_between(bw_rotation_from(extra->start.rotation),
                                              bw_rotation_from(item->pose.rotation));
        point.value += bw_length(bw_vec_from(extra->pivot));
        point = turned(point, angle / bw_span_seconds(step), 0.0);
    }
    if (bw_attack_has_route(attacks, attack)) {
        const bw_route_bound way =
            bw_route_bound_over(attacks->routes, &attacks->extras[attack].route, part);
        point = sum(point, (bw_rates){way.distance, way.speed, way.accel});
    }
    return bend_of(point, bounds.scale, pace);
}
