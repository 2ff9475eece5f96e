// The motion of one free bullet.
#include "bullets/motion.h"

static bw_motion on_arc(bw_simd simd, const bw_rows *rows, uint32_t row, const bw_type *type,
                        bw_ticks moment) {
    const uint32_t block = rows->block_of[row / BW_GRANULE];
    const uint32_t i = row - block * BW_GRANULE;
    const bw_stretch one = {rows, type, block, i - i % BW_LANES, i + 1};
    bw_points points[2];
    BW_KERNEL_FOR(simd, bw_locate)(&one, moment, &points[0], &points[1]);
    return (bw_motion){bw_points_get(&points[0], i), bw_points_get(&points[1], i)};
}

bw_motion bw_motion_at(const bw_env *env, const bw_rows *rows, uint32_t row, bw_ticks moment) {
    const bw_type *const type = bw_list_type(rows, bw_row_list(rows, row));
    if (bw_row_is(rows, row, BW_HAS_ARC)) {
        return on_arc(env->simd, rows, row, type, moment);
    }
    const float elapsed = (float)(((double)moment - rows->anchor[row]) * BW_SECONDS_PER_TICK);
    const float t = elapsed > 0.0f ? elapsed : 0.0f;
    const bw_vec3 p = bw_row_position(rows, row);
    const bw_vec3 v = {rows->vx[row], rows->vy[row], rows->vz[row]};
    if (!type->accelerates) {
        return (bw_motion){{p.x + v.x * t, p.y + v.y * t, p.z + v.z * t}, v};
    }
    const bw_vec3 a = type->def.acceleration;
    const bw_vec3 mean = {v.x + a.x * 0.5f * t, v.y + a.y * 0.5f * t, v.z + a.z * 0.5f * t};
    return (bw_motion){{p.x + mean.x * t, p.y + mean.y * t, p.z + mean.z * t},
                       {v.x + a.x * t, v.y + a.y * t, v.z + a.z * t}};
}

bw_vec3 bw_position_within(const bw_env *env, const bw_rows *rows, uint32_t row, bw_ticks moment) {
    const bw_ticks anchor = bw_row_anchor(rows, row);
    if (moment >= anchor || !bw_row_is(rows, row, BW_HAS_PREVIOUS)) {
        return bw_motion_at(env, rows, row, moment).position;
    }
    const bw_record *const record = &rows->records[row];
    const bw_ticks born = (record->flags & BW_HAS_BECOME) != 0 ? 0 : record->born;
    const bw_span approach = {bw_later(env->step.start, born), anchor};
    const bw_vec3 previous = {rows->was_x[row], rows->was_y[row], rows->was_z[row]};
    return bw_vec3_from(bw_lerp(bw_vec_from(previous), bw_vec_from(bw_row_position(rows, row)),
                                bw_span_fraction(approach, moment)));
}

void bw_motion_redirect(const bw_env *env, bw_rows *rows, uint32_t row, bw_motion motion,
                        bw_ticks moment) {
    const bw_vec3 previous = bw_position_within(env, rows, row, env->step.start);
    if (bw_is_at_rest(motion.velocity)) {
        const bw_vec before = bw_vec_from(bw_motion_at(env, rows, row, moment).velocity);
        motion.velocity = bw_keep_heading(motion.velocity, before);
    }
    bw_motion_anchor(rows, row, motion, moment);
    bw_row_set_previous(rows, row, previous);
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
