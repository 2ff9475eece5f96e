// The motion of one free bullet: parabolas, drag, thrust, turning and homing.
#include "bullets/motion.h"

/// A decaying speed snaps to zero below this, long before it would turn denormal.
#define SLOWEST 1e-12

BW_INLINE bw_motion motion_at(const bw_rows *rows, uint32_t row, const bw_type *type,
                              bw_ticks moment) {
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

BW_INLINE bw_vec3 position_within(const bw_rows *rows, uint32_t row, const bw_type *type,
                                  bw_span step, bw_ticks moment) {
    const bw_record *const record = &rows->records[row];
    const bw_ticks anchor = bw_row_anchor(rows, row);
    if (moment >= anchor || !bw_row_is(rows, row, BW_HAS_PREVIOUS)) {
        return motion_at(rows, row, type, moment).position;
    }
    const bw_span approach = {bw_later(step.start, record->born), anchor};
    return bw_vec3_from(
        bw_lerp(bw_vec_from((bw_vec3){rows->was_x[row], rows->was_y[row], rows->was_z[row]}),
                bw_vec_from(bw_row_position(rows, row)), bw_span_fraction(approach, moment)));
}

bw_motion bw_motion_at(const bw_rows *rows, uint32_t row, const bw_type *type, bw_ticks moment) {
    return motion_at(rows, row, type, moment);
}

bw_vec3 bw_position_within(const bw_rows *rows, uint32_t row, const bw_type *type, bw_span step,
                           bw_ticks moment) {
    return position_within(rows, row, type, step, moment);
}

void bw_motion_restart(bw_rows *rows, uint32_t row, bw_span step, const bw_vec3 *velocity) {
    const bw_type *const type = bw_list_type(rows, bw_row_list(rows, row));
    const bw_vec3 previous = position_within(rows, row, type, step, step.start);
    bw_motion motion = motion_at(rows, row, type, step.end);
    motion.velocity = velocity != NULL ? *velocity : motion.velocity;
    bw_motion_anchor(rows, row, motion, step.end, &previous);
}

/// Changes `speed` by the thrust, up to its limit, and returns the distance covered.
static double apply_thrust(const bw_steering *steering, double *speed, double seconds) {
    const double thrust = (double)steering->thrust;
    const double limit = (double)(thrust > 0.0 ? steering->max_speed : steering->min_speed);
    const double burn = thrust != 0.0 ? bw_clamp((limit - *speed) / thrust, 0.0, seconds) : 0.0;
    const double before = *speed;
    *speed = bw_max(before + thrust * burn, 0.0);
    return 0.5 * (before + *speed) * burn + *speed * (seconds - burn);
}

/// Steers `velocity`, and returns the displacement along the arc that it follows.
static bw_vec steer(const bw_steering *steering, const bw_axes *axes, const bw_vec *to_goal,
                    bw_vec *velocity, double seconds) {
    const bw_vec wanted = to_goal != NULL ? bw_unit_or(*to_goal, axes->forward) : axes->forward;
    const bw_vec heading = bw_unit_or(*velocity, wanted);
    double speed = bw_length(*velocity);
    const double distance = apply_thrust(steering, &speed, seconds);

    bw_vec axis = axes->up;
    double angle = (double)steering->turn * seconds;
    if (to_goal != NULL) {
        const bw_vec across = bw_cross(heading, wanted);
        // With the goal dead astern any way round will do, and a level turn suits a flat game.
        axis = bw_unit_or(across, bw_unit_or(bw_reject(axis, heading), bw_perpendicular(heading)));
        angle = bw_min(bw_atan2(bw_length(across), bw_dot(heading, wanted)),
                       (double)steering->homing * seconds);
    }
    if (fabs(angle) < 1e-9) {
        *velocity = bw_scale(heading, speed);
        return bw_scale(heading, distance);
    }
    // An arc's chord points halfway through the turn, and is shorter by sin(a / 2) / (a / 2).
    const bw_sincos half = bw_sincos_of(0.5 * angle);
    const bw_vec level = bw_reject(heading, axis);
    const bw_vec halfway =
        bw_add_scaled(bw_scale(level, half.cos), bw_cross(axis, level), half.sin);
    const bw_vec chord = bw_add_scaled(bw_sub(heading, level), halfway, 2.0 * half.sin / angle);
    const bw_rotation turn = {bw_scale(axis, half.sin), half.cos};
    *velocity = bw_scale(bw_rotate(turn, heading), speed);
    return bw_scale(chord, distance);
}

static double snap(double value) {
    return fabs(value) < SLOWEST ? 0.0 : value;
}

bw_motion bw_motion_advance(const bw_type *type, const bw_axes *axes, bw_motion motion,
                            double seconds, const bw_vec *goal) {
    const bw_vec position = bw_vec_from(motion.position);
    bw_vec velocity = bw_vec_from(motion.velocity);
    bw_vec coast = bw_scale(velocity, seconds);
    if (type->steers) {
        const bw_vec to_goal = goal != NULL ? bw_sub(*goal, position) : position;
        coast =
            steer(&type->def.steering, axes, goal != NULL ? &to_goal : NULL, &velocity, seconds);
    }
    // v' = a - k v gives v = v0 e + a t f and p = p0 + v0 t f + a t^2 g, where with x = k t:
    // e = exp(-x), f = (1 - e) / x and g = (1 - f) / x. Small x needs g's series.
    const double x = (double)type->def.drag * seconds;
    const double g = x < 1e-2 ? 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x * (1.0 / 120)))
                              : (1.0 - (1.0 - bw_exp(-x)) / x) / x;
    const double f = 1.0 - g * x;
    const double e = bw_max(1.0 - f * x, 0.0);
    const bw_vec a = bw_vec_from(type->def.acceleration);
    const bw_vec v = bw_add_scaled(bw_scale(velocity, e), a, seconds * f);
    const bw_vec p = bw_add_scaled(bw_add_scaled(position, coast, f), a, seconds * seconds * g);
    return (bw_motion){bw_vec3_from(p), bw_vec3_from(bw_vec_of(snap(v.x), snap(v.y), snap(v.z)))};
}
