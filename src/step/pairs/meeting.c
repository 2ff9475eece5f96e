// Sweeps the segments of two bullets against each other, for the time that they share.
#include "step/pairs/meeting.h"
#include "collision/shapes/geometry.h"

/// Two capsules are brought together in at most about this many strides.
#define MOST_STRIDES 512.0

void bw_legs_begin(bw_legs *legs, const bw_bullets *bullets, uint32_t row, bw_span span) {
    bw_course_open(&legs->course, bullets, row, span.start);
    legs->next = 0;
    legs->from = span.start;
    legs->until = span.end;
}

bool bw_legs_next(bw_legs *legs) {
    bw_course *const course = &legs->course;
    for (;; legs->next++) {
        while (!course->sweeps || legs->next == course->segments) {
            const bw_ticks end = course->span.end;
            if (!course->is_in_tree || end > legs->until ||
                end >= course->bullets->env->slice.end) {
                return false;
            }
            bw_course_open(course, course->bullets, course->row, end);
            legs->next = 0;
            if (course->span.end <= end) {
                return false;
            }
        }
        legs->segment =
            (bw_span){bw_course_cut(course, legs->next), bw_course_cut(course, legs->next + 1)};
        if (legs->segment.end >= legs->from) {
            break;
        }
    }
    if (legs->segment.start > legs->until) {
        return false;
    }
    legs->ends[0] = bw_course_at(course, legs->segment.start);
    legs->ends[1] = bw_course_at(course, legs->segment.end);
    legs->slack = bw_course_sweep(course, legs->segment, legs->ends, &legs->sweep);
    legs->next++;
    return true;
}

bw_chord bw_chord_about(bw_vec center, double radius) {
    const bool is_sound =
        bw_is_reachable(bw_vec3_from(center)) && radius < 4.0 * (double)BW_FARTHEST;
    return (bw_chord){.middle = bw_vec3_from(center),
                      .radius =
                          is_sound ? (float)(1.00001 * radius + 8.0 * bw_skin(center)) : -1.0f};
}

static bw_vec arm_of(const bw_sweep *sweep, double along) {
    return sweep->half_length > 0.0 ? bw_sweep_arm(sweep, along) : bw_vec_of(0.0, 0.0, 0.0);
}

/// The share of an arm, from -1 to 1, that leads nearest to an offset from its root.
static double share_toward(bw_vec arm, bw_vec offset) {
    const double square = bw_dot(arm, arm);
    return square > 0.0 ? bw_clamp(bw_dot(arm, offset) / square, -1.0, 1.0) : 0.0;
}

void bw_sweeps_nearest(const bw_sweep *a, double along_a, const bw_sweep *b, double along_b,
                       bw_vec nearest[2]) {
    const bw_vec centers[] = {bw_lerp(a->from, a->to, along_a), bw_lerp(b->from, b->to, along_b)};
    if (a->half_length == 0.0 && b->half_length == 0.0) {
        nearest[0] = centers[0];
        nearest[1] = centers[1];
        return;
    }
    const bw_vec arms[] = {arm_of(a, along_a), arm_of(b, along_b)};
    // Seen along the second axis, that is a point.
    const double square = bw_dot(arms[1], arms[1]);
    const bw_vec across =
        bw_add_scaled(arms[0], arms[1], square > 0.0 ? -bw_dot(arms[0], arms[1]) / square : 0.0);
    nearest[0] =
        bw_add_scaled(centers[0], arms[0], share_toward(across, bw_sub(centers[1], centers[0])));
    nearest[1] =
        bw_add_scaled(centers[1], arms[1], share_toward(arms[1], bw_sub(nearest[0], centers[1])));
    nearest[0] =
        bw_add_scaled(centers[0], arms[0], share_toward(arms[0], bw_sub(nearest[1], centers[0])));
}

/// One bullet's segment, for the time that it shares with another's.
typedef struct stretch {
    const bw_sweep *sweep;
    double first, share; ///< Of its fractions.
} stretch;

static stretch stretch_of(const bw_sweep *sweep, bw_span segment, bw_span shared) {
    const double first = bw_span_fraction(segment, shared.start);
    return (stretch){sweep, first, bw_span_fraction(segment, shared.end) - first};
}

static bw_vec travel_of(stretch s) {
    return bw_scale(bw_sub(s.sweep->to, s.sweep->from), s.share);
}

double bw_sweep_swing(const bw_sweep *sweep) {
    const bw_vec first = bw_vec_from(sweep->velocities[0]);
    const bw_vec last = bw_vec_from(sweep->velocities[1]);
    const double change = bw_length(bw_sub(last, first));
    const double slowest = bw_length(bw_nearest_on_segment(first, last, bw_vec_of(0.0, 0.0, 0.0)));
    return change > 0.0 ? sweep->half_length * change / bw_max(slowest, change / 64) : 0.0;
}

/// The first fraction from `from` on at which two stretches touch, or BW_MISS. Each stride is as
/// long as they take to close their gap, at the least.
static double close_in(stretch a, stretch b, double from) {
    const bw_vec closing = bw_sub(travel_of(b), travel_of(a));
    const double swing = a.share * bw_sweep_swing(a.sweep) + b.share * bw_sweep_swing(b.sweep);
    const double reach = a.sweep->radius + b.sweep->radius;
    const double near = 1e-6 * reach + bw_skin(a.sweep->from);
    for (double u = from, strides = 0.0; u <= 1.0; strides++) {
        bw_vec nearest[2];
        bw_sweeps_nearest(a.sweep, a.first + u * a.share, b.sweep, b.first + u * b.share, nearest);
        const bw_vec gap = bw_sub(nearest[0], nearest[1]);
        const double distance = bw_length(gap);
        if (distance <= reach + near) {
            return u;
        }
        const double rate = bw_dot(closing, gap) / distance + swing;
        if (rate <= 0.0) {
            break;
        }
        u += bw_max((distance - reach) / rate, strides > 32.0 ? 1.0 / MOST_STRIDES : 0.0);
    }
    return BW_MISS;
}

/// Likewise, in one stride for two spheres.
static double first_touch(stretch a, stretch b, double from) {
    if (a.sweep->half_length > 0.0 || b.sweep->half_length > 0.0) {
        // The strides set out from the start, so that the bits do not depend on when it looks.
        const double first = close_in(a, b, 0.0);
        return first >= from ? first : close_in(a, b, from);
    }
    const bw_vec move = bw_sub(travel_of(a), travel_of(b));
    const bw_vec gap = bw_sub(bw_lerp(a.sweep->from, a.sweep->to, a.first),
                              bw_lerp(b.sweep->from, b.sweep->to, b.first));
    const double reach = a.sweep->radius + b.sweep->radius;
    const double square = bw_dot(move, move);
    if (square == 0.0) {
        return bw_dot(gap, gap) <= reach * reach ? from : BW_MISS;
    }
    const double middle = -bw_dot(gap, move) / square;
    const bw_vec closest = bw_add_scaled(gap, move, middle);
    const double depth = reach * reach - bw_dot(closest, closest);
    if (depth < 0.0) {
        return BW_MISS;
    }
    const double half = sqrt(depth / square);
    return middle + half >= from ? bw_max(middle - half, from) : BW_MISS;
}

/// A flight that looks for bullets.
typedef struct lookout {
    const bw_flight_input *in;
    bw_flight *flight;
    uint32_t row;
    bw_span span; ///< In which a meeting counts.
} lookout;

/// The moment, from `earliest` on, at which a flight's segment meets another bullet's; or BW_NEVER.
static bw_ticks meet_leg(const lookout *out, const bw_legs *legs, bw_ticks earliest,
                         bool comes_first) {
    const bw_flight *const flight = out->flight;
    const bw_span shared = {bw_later(flight->segment.start, legs->segment.start),
                            bw_earlier(flight->segment.end, legs->segment.end)};
    if (shared.end < bw_later(shared.start, earliest) || !bw_is_reachable(legs->ends[0].center) ||
        !bw_is_reachable(legs->ends[1].center)) {
        return BW_NEVER;
    }
    const stretch own = stretch_of(&flight->sweep, flight->segment, shared);
    const stretch other = stretch_of(&legs->sweep, legs->segment, shared);
    const double from = earliest > shared.start ? bw_span_fraction(shared, earliest) : 0.0;
    // The bits must not depend on which of them looks.
    const double fraction =
        comes_first ? first_touch(own, other, from) : first_touch(other, own, from);
    const bw_ticks moment =
        fraction <= 1.0 ? bw_later(bw_span_moment(shared, fraction), earliest) : BW_NEVER;
    return legs->course.is_last && moment > legs->course.span.end - BW_OPEN_END ? BW_NEVER : moment;
}

static void consider(void *context, uint32_t query, uint32_t row) {
    (void)query;
    const lookout *const out = context;
    const bw_bullets *const bullets = out->in->bullets;
    bw_flight *const flight = out->flight;
    if (!bw_is_in_play(bullets, row)) {
        return;
    }
    const uint32_t slot = bullets->rows.records[row].id.index;
    const bw_ticks due =
        bw_earlier(bw_shot_due(bullets, out->row, row), bw_shot_due(bullets, row, out->row));
    const bw_span span = {bw_later(out->span.start, due),
                          bw_earlier(out->span.end, flight->moment)};
    if (span.start > span.end) {
        return;
    }
    bw_legs legs;
    bw_ticks moment = BW_NEVER;
    for (bw_legs_begin(&legs, bullets, row, span); moment == BW_NEVER && bw_legs_next(&legs);) {
        moment = meet_leg(out, &legs, span.start, flight->progress.slot < slot);
    }
    const bool wins_tie = flight->event == BW_FLIGHT_CLASH ? slot < flight->index
                                                           : flight->event == BW_FLIGHT_SEGMENT_END;
    if (moment <= span.end && (moment < flight->moment || wins_tie)) {
        flight->event = BW_FLIGHT_CLASH;
        flight->index = slot;
        flight->moment = moment;
        flight->fraction = bw_span_fraction(flight->segment, moment);
    }
}

/// A chord for a flight's segment.
static bw_chord chord_of(const bw_flight *flight, bw_span slice) {
    const bw_sweep *const sweep = &flight->sweep;
    const bw_vec half = bw_scale(bw_sub(sweep->to, sweep->from), 0.5);
    const bool is_whole = flight->segment.start == slice.start && flight->segment.end == slice.end;
    bw_chord chord =
        bw_chord_about(bw_add(sweep->from, half), sweep->radius + sweep->half_length +
                                                      (is_whole ? 1e-5 : 1.0) * bw_length(half));
    chord.half = bw_vec3_from(bw_scale(half, is_whole ? 1.0 : 0.0));
    return chord;
}

void bw_flight_find_clash(const bw_flight_input *in, bw_flight *flight) {
    const bw_pairs *const pairs = in->pairs;
    const uint32_t row = bw_flight_row(in->bullets, flight);
    const bw_type *const type = bw_bullet_type(in->bullets, row);
    const bool is_sought = flight->progress.seeks && type->traits.shootable.group != 0;
    if (!is_sought && ((type->def.hurts & pairs->groups) == 0 || bw_type_mows(type))) {
        return;
    }
    const bw_chord chord = chord_of(flight, in->bullets->env->slice);
    lookout out = {in,
                   flight,
                   row,
                   {bw_later(bw_later(flight->segment.start, flight->progress.since), pairs->now),
                    bw_span_moment(flight->segment, flight->last)}};
    bw_chord_grid_search(&pairs->grids[BW_VICTIMS], &chord, 0, consider, &out);
    if (is_sought && pairs->has_shooters) {
        bw_chord_grid_search(&pairs->grids[BW_SHOOTERS], &chord, 0, consider, &out);
    }
}
