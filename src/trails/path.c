// Lays a trail's points by distance, and drops them by age.
#include "trails/path.h"

#include "base/cglm.h"
#include "base/maths.h"

#include <string.h>

/// The share of the spacing by which the head must pass a point before that is laid, so that the
/// last segment is long enough to have a direction.
#define MARGIN 0.001
/// The clock is reset when it passes this many lifetimes.
#define LONGEST_CLOCK 8.0

static vec3s get_point(const bw_trail_path *path, uint32_t index) {
    return (vec3s){{bw_trail_column(path, 0)[index], bw_trail_column(path, 1)[index],
                    bw_trail_column(path, 2)[index]}};
}

BW_INLINE void set_point(bw_trail_path *path, uint32_t index, vec3s position, double birth) {
    bw_trail_column(path, 0)[index] = position.raw[0];
    bw_trail_column(path, 1)[index] = position.raw[1];
    bw_trail_column(path, 2)[index] = position.raw[2];
    bw_trail_column(path, BW_TRAIL_BIRTH)[index] = (float)birth;
}

void bw_trail_path_start(bw_trail_path *path, float *columns, uint32_t stride, bw_vec3 position) {
    // The mesh kernel computes with the lanes past the head, so they must hold ordinary numbers.
    memset(columns, 0, sizeof(float) * BW_TRAIL_COLUMNS * stride);
    *path = (bw_trail_path){.columns = columns, .stride = stride, .count = 2, .head = position};
    set_point(path, 0, bw_to_cglm(position), 0.0);
    set_point(path, 1, bw_to_cglm(position), 0.0);
}

static void plan_laying(bw_trail_plan *plan, const bw_trail_path *path, double spacing,
                        uint32_t max_points) {
    const double length =
        (double)glms_vec3_distance(bw_to_cglm(plan->goal), bw_to_cglm(path->head));
    const double due = (path->travelled + length) / spacing - MARGIN;
    plan->travelled = path->travelled + length;
    if (due >= 1.0 && length > 0.0) {
        const double whole = (double)(int64_t)due;
        plan->laid = (uint32_t)bw_min(whole, max_points);
        plan->interval = spacing / length;
        plan->start = ((whole - plan->laid + 1.0) * spacing - path->travelled) / length;
        plan->travelled -= whole * spacing;
    }
}

/// The share of the head's move at which new point number `index` lies.
BW_INLINE double share_of(const bw_trail_plan *plan, uint32_t index) {
    return plan->start + index * plan->interval;
}

/// The birth of a point other than the head, counting the old ones and then the new.
BW_INLINE double birth_of(const bw_trail_path *path, const bw_trail_plan *plan, uint32_t index) {
    const uint32_t old = path->count - 1;
    return index < old ? (double)bw_trail_column(path, BW_TRAIL_BIRTH)[index]
                       : path->clock + plan->dt * share_of(plan, index - old);
}

bw_trail_plan bw_trail_path_plan(const bw_trail_path *path, const bw_trail_style *style,
                                 uint32_t max_points, const bw_vec3 *goal, double dt) {
    bw_trail_plan plan = {.goal = path->head, .dt = dt, .head_birth = path->clock + dt};
    if (goal != NULL) {
        plan.goal = *goal;
        plan_laying(&plan, path, (double)style->spacing, max_points);
    } else {
        plan.head_birth = (double)bw_trail_column(path, BW_TRAIL_BIRTH)[path->count - 1];
    }

    // The youngest point that has expired stays, and is drawn in to where the trail ends.
    const double expired = path->clock + dt - (double)style->lifetime;
    const uint32_t total = path->count + plan.laid;
    plan.dropped = total > max_points ? total - max_points : 0;
    while (plan.dropped + 2 < total && birth_of(path, &plan, plan.dropped + 1) <= expired) {
        plan.dropped++;
    }
    plan.count = plan.head_birth > expired ? total - plan.dropped : 0;
    return plan;
}

/// Moves the first `kept` points of the window to the start of their columns.
static void slide_back(bw_trail_path *path, uint32_t kept) {
    for (uint32_t column = 0; column < BW_TRAIL_COLUMNS; column++) {
        float *const window = bw_trail_column(path, column);
        memmove(window - path->first, window, sizeof(float) * kept);
    }
    path->first = 0;
}

static void turn_clock_back(bw_trail_path *path, uint32_t kept, double seconds) {
    float *const births = bw_trail_column(path, BW_TRAIL_BIRTH);
    for (uint32_t i = 0; i < kept; i++) {
        births[i] = (float)((double)births[i] - seconds);
    }
    path->clock -= seconds;
}

/// Draws the tail in along its segment to the place that was born at `expired`.
static void trim_tail(bw_trail_path *path, double expired, double spacing) {
    const float *const births = bw_trail_column(path, BW_TRAIL_BIRTH);
    const double birth = (double)births[0];
    if (birth < expired) {
        const vec3s tail = get_point(path, 0);
        const vec3s next = get_point(path, 1);
        // Behind an owner that stands still, the gap would shrink for ever.
        const bool closed = (double)glms_vec3_distance(next, tail) < MARGIN * spacing;
        const double share = (expired - birth) / (bw_max((double)births[1], expired) - birth);
        set_point(path, 0, closed ? next : glms_vec3_lerp(tail, next, (float)share), expired);
    }
}

void bw_trail_path_apply(bw_trail_path *path, const bw_trail_style *style,
                         const bw_trail_plan *plan) {
    const uint32_t old = path->count - 1;
    const uint32_t old_dropped = bw_min_u32(plan->dropped, old);
    uint32_t count = old - old_dropped;
    path->first += old_dropped;
    if (path->first + plan->count + BW_LANES > path->stride) {
        slide_back(path, count);
    }
    double head_birth = plan->head_birth;
    const double end = path->clock + plan->dt;
    if (end > LONGEST_CLOCK * (double)style->lifetime) {
        turn_clock_back(path, count, end);
        head_birth -= end;
    }

    const vec3s from = bw_to_cglm(path->head);
    const vec3s to = bw_to_cglm(plan->goal);
    for (uint32_t i = plan->dropped - old_dropped; i < plan->laid; i++) {
        // A point that was within the margin at the end of the last step lies at the old head.
        const double share = bw_max(share_of(plan, i), 0.0);
        set_point(path, count++, glms_vec3_lerp(from, to, (float)share),
                  path->clock + plan->dt * share);
    }
    set_point(path, count, to, head_birth);
    path->count = plan->count;
    path->head = plan->goal;
    path->travelled = plan->travelled;
    path->clock += plan->dt;
    trim_tail(path, path->clock - (double)style->lifetime, (double)style->spacing);
}

void bw_trail_path_rewind(bw_trail_path *path, double seconds, bw_vec3 position) {
    const float *const births = bw_trail_column(path, BW_TRAIL_BIRTH);
    path->clock -= seconds;
    while (path->count > 2 && (double)births[path->count - 2] >= path->clock) {
        path->count--;
    }
    if ((double)births[0] >= path->clock) {
        set_point(path, 0, bw_to_cglm(position), path->clock);
    }
    set_point(path, path->count - 1, bw_to_cglm(position), path->clock);
    path->head = position;
    path->travelled =
        (double)glms_vec3_distance(get_point(path, path->count - 2), bw_to_cglm(position));
}

void bw_trail_path_shift(bw_trail_path *path, bw_vec3 origin) {
    const float *const births = bw_trail_column(path, BW_TRAIL_BIRTH);
    for (uint32_t i = 0; i < path->count; i++) {
        set_point(path, i, glms_vec3_sub(get_point(path, i), bw_to_cglm(origin)),
                  (double)births[i]);
    }
    path->head = bw_from_cglm(get_point(path, path->count - 1));
}
