// Finds where a path is smooth, and how finely it must be cut.
#include "step/course.h"
#include "collision/probe.h"

/// A curved path's segments last from a sixteenth of a substep to a little over 1/60 s.
#define SHORTEST_SEGMENT (1.0 / 3840)
#define LONGEST_SEGMENT (1.0 / 48)
/// An error in one bounce grows in the next, so a bullet that can bounce has a segment a substep.
#define LONGEST_BOUNCING_SEGMENT (1.0 / 239)

uint32_t bw_segment_count(const bw_type *type, const bw_bend *bend, double seconds) {
    const double radius = (double)type->def.radius * bend->scale;
    const double growth = (double)type->reach * bend->growth;
    if (bend->accel == 0.0 && growth == 0.0) {
        return 1;
    }
    const double tolerance = bw_path_tolerance(radius);
    const double longest =
        type->may_bounce || type->has_edges ? LONGEST_BOUNCING_SEGMENT : LONGEST_SEGMENT;
    if (seconds <= longest && growth * seconds <= tolerance &&
        bw_bend_sag(bend, seconds) <= tolerance) {
        return 1;
    }
    // A chord of t seconds strays by up to accel * t^2 / 8.
    const double rate =
        bw_max(bw_max(sqrt(bend->accel / (8.0 * tolerance)), growth / tolerance), 1.0 / longest);
    // Whole multiples of 60 a second fall alike at the usual frame rates.
    const double even = 60.0 * ceil(bw_min(rate, 1.0 / SHORTEST_SEGMENT) / 60.0);
    return (uint32_t)bw_clamp(ceil(seconds * even - 1e-3), 1.0, BW_MOST_SUBSTEPS);
}

static void open_in_tree(bw_course *course, const bw_type *type, bw_ticks moment) {
    const bw_env *const env = course->bullets->env;
    const bw_attacks *const attacks = &course->bullets->attacks;
    const uint32_t owner = course->bullets->rows.owner[course->row];
    const uint32_t attack = bw_owner_attack(owner);
    bw_frame_open(&course->frame, attacks, owner);
    const bw_varied_branch *const varied = &course->frame.varied;
    const bw_attack *const item = &attacks->items[attack];
    const bw_ticks expiry =
        course->bullets->rows.born[course->row] + bw_bullet_lifetime(course->bullets, course->row);
    const bw_window window = bw_window_of(item, varied->branch, expiry, env->slice);
    moment = bw_later(moment, item->since);
    if (!window.sweeps || moment < window.active.start || moment >= window.active.end) {
        const bool is_early = window.sweeps && moment < window.active.start;
        course->span = (bw_span){bw_earlier(moment, window.stop),
                                 is_early ? window.active.start : window.stop};
        return;
    }
    course->span =
        bw_attack_smooth_span(attacks, attack, varied, window.active, moment, &course->jumps);
    course->sweeps = true;
    course->is_last =
        bw_attack_age(item, course->span.end) >= bw_earlier(expiry, varied->branch->active.end);
    bw_bend bend = bw_branch_bend(attacks, attack, varied, env->step, course->span);
    bw_bend_rescale(&bend, bw_row_get_cold(&course->bullets->rows, course->row)->scale);
    course->is_straight = bend.accel == 0.0;
    course->segments = bw_segment_count(type, &bend, bw_span_seconds(course->span));
}

/// The greatest acceleration along an arc, which is at one of its ends.
static double arc_acceleration(const bw_rows *rows, uint32_t row) {
    const double seconds = bw_max((double)rows->length[row], 1.0) * BW_SECONDS_PER_TICK;
    const double pace = bw_row_pace(rows, row);
    const bw_vec mean = bw_scale(
        bw_vec_from((bw_vec3){rows->dx[row], rows->dy[row], rows->dz[row]}), 1.0 / seconds);
    const bw_vec first = bw_sub(
        bw_scale(bw_vec_from((bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]}), pace), mean);
    const bw_vec last = bw_sub(
        bw_scale(bw_vec_from((bw_vec3){rows->end_vx[row], rows->end_vy[row], rows->end_vz[row]}),
                 pace),
        mean);
    return 2.0 / seconds *
           bw_max(bw_length(bw_add_scaled(last, first, 2.0)),
                  bw_length(bw_add_scaled(first, last, 2.0)));
}

static void open_free(bw_course *course, const bw_type *type) {
    const bw_rows *const rows = &course->bullets->rows;
    const bw_span slice = course->bullets->env->slice;
    const uint32_t row = course->row;
    const bw_ticks expiry = bw_bullet_expiry(course->bullets, row);
    const bw_ticks start = bw_earlier(bw_later(bw_row_anchor(rows, row), slice.start), slice.end);
    const bw_ticks end = bw_earlier(bw_earlier(expiry, slice.end), bw_row_arc_end(rows, row));
    course->span = (bw_span){start, bw_later(start, end)};
    course->sweeps = start < end;
    course->is_last = end == expiry;
    const bool has_arc = bw_row_is(rows, row, BW_HAS_ARC);
    if ((has_arc || type->accelerates) && (rows->records[row].flags & BW_ROLLED) == 0) {
        const bw_bend bend = {has_arc ? arc_acceleration(rows, row)
                                      : bw_length(bw_vec_from(type->def.acceleration)),
                              HUGE_VAL, (double)bw_row_get_cold(rows, row)->scale, 0.0};
        course->segments = bw_segment_count(type, &bend, bw_span_seconds(course->span));
    }
}

void bw_course_open(bw_course *course, const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    course->bullets = bullets;
    course->row = row;
    course->segments = 1;
    course->is_straight = course->sweeps = course->jumps = course->is_last = false;
    course->is_in_tree = bw_bullet_attack(bullets, row) != BW_NONE;
    if (course->is_in_tree) {
        open_in_tree(course, bw_bullet_type(bullets, row), moment);
    } else {
        open_free(course, bw_bullet_type(bullets, row));
    }
}

bw_ticks bw_course_cut(const bw_course *course, uint32_t index) {
    return course->span.start + (course->span.end - course->span.start) * index / course->segments;
}

bw_sphere bw_course_at(bw_course *course, bw_ticks moment) {
    const bw_bullets *const bullets = course->bullets;
    const bw_rows *const rows = &bullets->rows;
    const float radius = bw_bullet_type(bullets, course->row)->def.radius;
    if (!course->is_in_tree) {
        return (bw_sphere){bw_motion_at(bullets->env, rows, course->row, moment).position,
                           radius * bw_row_get_cold(rows, course->row)->scale,
                           bw_row_get_cold(rows, course->row)->scale};
    }
    const bool is_before_jump =
        course->jumps && moment == course->span.end && moment > course->span.start;
    bw_frame_set(&course->frame, &bullets->attacks, bw_owner_attack(rows->owner[course->row]),
                 bullets->env->step, is_before_jump ? moment - 1 : moment);
    const float scale =
        bw_scales_joined(course->frame.radius_scale, bw_row_get_cold(rows, course->row)->scale);
    return (bw_sphere){
        bw_frame_position(&course->frame, bullets->env->simd, rows->leaf[course->row]),
        radius * scale, scale};
}

/// Gives the capsule of a laid sweep its headings.
static void head_capsule(bw_course *course, bw_span segment, bw_sweep *sweep) {
    // A leaf's velocity costs three placements. The parabola through its middle costs one.
    const bw_vec chord = bw_sub(sweep->to, sweep->from);
    if (course->is_in_tree && bw_largest(chord) > BW_LONG_CHORD * bw_skin(sweep->to)) {
        bw_vec bulge = {0.0, 0.0, 0.0};
        if (!course->is_straight) {
            bulge = bw_sub(bw_vec_from(bw_course_at(course, bw_span_moment(segment, 0.5)).center),
                           bw_lerp(sweep->from, sweep->to, 0.5));
        }
        sweep->velocities[0] = bw_vec3_from(bw_add_scaled(chord, bulge, 4.0));
        sweep->velocities[1] = bw_vec3_from(bw_add_scaled(chord, bulge, -4.0));
        return;
    }
    // At a break, a leaf's velocity is the one with which it came.
    const bw_ticks start = segment.start + (course->is_in_tree ? 1 : 0);
    sweep->velocities[0] =
        bw_bullet_velocity(course->bullets, course->row, bw_earlier(start, segment.end));
    sweep->velocities[1] = bw_bullet_velocity(course->bullets, course->row, segment.end);
}

double bw_course_sweep(bw_course *course, bw_span segment, const bw_sphere ends[2],
                       bw_sweep *sweep) {
    const bw_bullets *const bullets = course->bullets;
    const bw_type *const type = bw_bullet_type(bullets, course->row);
    const double half = 0.5 * (double)type->def.hitbox_length;
    // Member by member: a literal is built elsewhere and copied, which waits for its stores.
    const bw_target_filter filter = bw_bullet_filter(bullets, course->row, type->groups);
    sweep->from = bw_vec_from(ends[0].center);
    sweep->to = bw_vec_from(ends[1].center);
    sweep->radius = 0.5 * ((double)ends[0].radius + (double)ends[1].radius);
    sweep->start = bw_env_fraction(bullets->env, segment.start);
    sweep->end = bw_env_fraction(bullets->env, segment.end);
    sweep->filter = (bw_target_filter){.groups = filter.groups};
    sweep->filter.shooter = filter.shooter;
    sweep->filter.team = filter.team;
    sweep->filter.meets_shooter = filter.meets_shooter;
    sweep->keeps_clear = type->may_bounce;
    sweep->has_rebounded = (bullets->rows.records[course->row].flags & BW_REBOUNDED) != 0;
    sweep->host = NULL;
    sweep->half_length = 0.0;
    sweep->velocities[0] = sweep->velocities[1] = (bw_vec3){0.0f, 0.0f, 0.0f};
    sweep->walls = 0;
    sweep->lies = (bullets->rows.records[course->row].flags & BW_LANDED) != 0;
    if (half > 0.0) {
        sweep->half_length = half * 0.5 * ((double)ends[0].scale + (double)ends[1].scale);
        sweep->walls = type->def.stopped_by;
        head_capsule(course, segment, sweep);
    }
    return 2.0 * fabs((double)ends[1].radius - (double)ends[0].radius) +
           2.0 * half * fabs((double)ends[1].scale - (double)ends[0].scale);
}

bw_crossing bw_cross_box(bw_vec low, bw_vec high, bw_vec from, bw_vec to) {
    const double starts[3] = {from.x, from.y, from.z};
    const double ends[3] = {to.x, to.y, to.z};
    const double lows[3] = {low.x, low.y, low.z};
    const double highs[3] = {high.x, high.y, high.z};
    bw_crossing crossing = {0.0, BW_MISS, 0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double start = bw_clamp(starts[axis], lows[axis], highs[axis]);
        const double end = bw_clamp(ends[axis], lows[axis], highs[axis]);
        const double travel = ends[axis] - starts[axis];
        if (start != starts[axis] && end != ends[axis] &&
            (starts[axis] < start) == (ends[axis] < end)) {
            return (bw_crossing){BW_MISS, BW_MISS, 0}; // It stays beyond one face.
        }
        if (start != starts[axis]) {
            crossing.entry = bw_max(crossing.entry, (start - starts[axis]) / travel);
        }
        if (end != ends[axis] && (end - starts[axis]) / travel < crossing.exit) {
            crossing.exit = (end - starts[axis]) / travel;
            crossing.side = 2 * axis + (ends[axis] > end ? 1 : 0);
        }
    }
    return crossing.entry <= crossing.exit ? crossing : (bw_crossing){BW_MISS, BW_MISS, 0};
}
