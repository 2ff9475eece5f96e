// The motion of one free bullet.
#include "bullets/motion.h"

bw_motion bw_motion_on_arc(bw_simd simd, const bw_rows *rows, uint32_t row, bw_ticks moment) {
    const uint32_t block = rows->block_of[row / BW_GRANULE];
    const uint32_t i = row - block * BW_GRANULE;
    const bw_stretch one = {rows, bw_list_type(rows, rows->blocks[block].list), block,
                            i - i % BW_LANES, i + 1};
    bw_points points[2];
    BW_KERNEL_FOR(simd, bw_locate)(&one, moment, &points[0], &points[1]);
    return (bw_motion){bw_points_get(&points[0], i), bw_points_get(&points[1], i)};
}

bw_vec3 bw_position_within(const bw_env *env, const bw_rows *rows, uint32_t row, bw_ticks moment) {
    const bw_ticks anchor = bw_row_anchor(rows, row);
    if (moment >= anchor || !bw_row_is(rows, row, BW_HAS_PREVIOUS)) {
        return bw_motion_at(env, rows, row, moment).position;
    }
    const bw_span approach = {bw_approach_start(rows, row, env->step), anchor};
    const bw_vec3 previous = {rows->was_x[row], rows->was_y[row], rows->was_z[row]};
    return bw_vec3_from(bw_lerp(bw_vec_from(previous), bw_vec_from(bw_row_position(rows, row)),
                                bw_span_fraction(approach, moment)));
}

void bw_motion_redirect(const bw_env *env, bw_rows *rows, uint32_t row, bw_motion motion,
                        bw_ticks moment) {
    const bw_vec3 previous = bw_position_within(env, rows, row, env->step.start);
    if (bw_largest(bw_vec_from(motion.velocity)) < 0.5 * (double)BW_CREEP) {
        const bw_vec before = bw_vec_from(bw_motion_at(env, rows, row, moment).velocity);
        motion.velocity = bw_keep_heading(motion.velocity, before);
    }
    bw_motion_anchor(rows, row, motion, moment);
    bw_row_set_previous(rows, row, previous);
}

/// A new course, and the row that gets it.
typedef struct course {
    uint32_t row, number;
    float position[3], previous[3];
} course;

/// Whether a bullet goes straight, and has done so since the step began.
BW_INLINE bool goes_straight(const bw_rows *rows, uint32_t row, double start) {
    return rows->records[row].flags == 0 && !bw_row_is(rows, row, BW_HAS_ARC) &&
           (rows->anchor[row] <= start || !bw_row_is(rows, row, BW_HAS_PREVIOUS));
}

static bool is_list_straight(const bw_rows *rows, uint32_t list) {
    const bw_type *const type = bw_list_type(rows, list);
    return !bw_list_is_tree(list) && !type->accelerates && !type->is_steered &&
           rows->fields->taken.count == 0;
}

BW_INLINE float seconds_since(double anchor, double moment) {
    const float elapsed = (float)((moment - anchor) * BW_SECONDS_PER_TICK);
    return elapsed > 0.0f ? elapsed : 0.0f;
}

size_t bw_motion_redirect_straight(const bw_env *env, bw_rows *rows, const bw_bullet_id *ids,
                                   const bw_vec3 *velocities, size_t count) {
    enum { MOST = 128 };
    const double start = (double)env->step.start;
    const double now = (double)bw_env_call_moment(env);
    course courses[MOST];
    course *end = courses;
    uint32_t done = 0;
    uint32_t fetched = 0;
    // All the reading comes first, so that its cache misses overlap. A bullet that is named twice
    // is at the same place both times.
    for (uint32_t straight_list = BW_NONE; done < count && done < MOST; done++) {
        // It looks further ahead as it goes, so that a short run wastes little.
        for (; fetched < count && fetched < bw_min_u32(8 * done, MOST); fetched++) {
            if (bw_index_set_has(&rows->ring.taken, ids[fetched].index)) {
                bw_prefetch(&rows->records[rows->ring.rows[ids[fetched].index]]);
            }
        }
        const uint32_t row = bw_rows_find(rows, ids[done]);
        if (row == BW_NONE) {
            continue;
        }
        const uint32_t list = bw_row_list(rows, row);
        if ((list != straight_list && !is_list_straight(rows, list)) ||
            !goes_straight(rows, row, start) ||
            (bw_row_is(rows, row, BW_PASSING) &&
             bw_list_type(rows, list)->def.hitbox_length > 0.0f) ||
            bw_is_at_rest(velocities[done])) {
            break;
        }
        straight_list = list;
        const float t = seconds_since(rows->anchor[row], now);
        const float before = seconds_since(rows->anchor[row], start);
        const float p[] = {rows->x[row], rows->y[row], rows->z[row]};
        const float v[] = {rows->vx[row], rows->vy[row], rows->vz[row]};
        for (size_t k = 0; k < 3; k++) {
            end->position[k] = p[k] + v[k] * t;
            end->previous[k] = p[k] + v[k] * before;
        }
        end->row = row;
        end++->number = done;
    }
    for (const course *next = courses; next < end; next++) {
        const course own = *next;
        const bw_vec3 velocity = velocities[own.number];
        bw_row_set_previous(rows, own.row,
                            (bw_vec3){own.previous[0], own.previous[1], own.previous[2]});
        bw_row_set_position(rows, own.row,
                            (bw_vec3){own.position[0], own.position[1], own.position[2]});
        rows->vx[own.row] = velocity.x;
        rows->vy[own.row] = velocity.y;
        rows->vz[own.row] = velocity.z;
        rows->anchor[own.row] = now;
    }
    return done;
}

bw_decay bw_decay_over(double drag, double seconds) {
    // v' = a - k v gives v = v0 e + a t f and p = p0 + v0 t f + a t^2 g, where with x = k t:
    // e = exp(-x), f = (1 - e) / x and g = (1 - f) / x. Small x needs g's series.
    const double x = drag * seconds;
    const double g = x < 1e-2 ? 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x * (1.0 / 120)))
                              : (1.0 - (1.0 - bw_exp(-x)) / x) / x;
    const double f = 1.0 - g * x;
    return (bw_decay){bw_max(1.0 - f * x, 0.0), seconds * f, seconds * seconds * g};
}

bw_motion bw_motion_coast(const bw_type *type, bw_motion motion, double seconds) {
    const bw_decay decay = bw_decay_over((double)type->def.drag, seconds);
    const bw_vec a = bw_vec_from(type->def.acceleration);
    const bw_vec v = bw_vec_from(motion.velocity);
    const bw_vec coasted = bw_add_scaled(bw_vec_from(motion.position), v, decay.distance);
    const bw_vec velocity = bw_add_scaled(bw_scale(v, decay.velocity), a, decay.distance);
    return (bw_motion){bw_vec3_from(bw_add_scaled(coasted, a, decay.fall)),
                       bw_keep_heading(bw_vec3_from(velocity), v)};
}
