// Bounds on arcs, and the flight of single bullets along them.
#include "bullets/steering.h"

bw_motion bw_motion_after(const bw_env *env, const bw_type *type, bw_motion motion,
                          bw_ticks duration) {
    // Nothing here ends an arc at a limit of speed, so they are short.
    const bw_ticks count =
        bw_earlier(duration / bw_earlier(type->beat, BW_SHORT_BEAT), BW_MOST_ARCS) + 1;
    const bw_arc_plan plan = {.env = env, .type = type};
    return BW_KERNEL_FOR(env->simd, bw_arcs_fly)(&plan, motion, duration / count, count);
}

double bw_type_most_acceleration(const bw_type *type, double speed) {
    const bw_steering *const steering = &type->def.steering;
    const double rate =
        (double)type->def.drag + bw_max(fabs((double)steering->turn), (double)steering->homing);
    // The cubic of an arc in which the thrust ends bends by up to twice as much as the thrust.
    return bw_length(bw_vec_from(type->def.acceleration)) + 2.0 * fabs((double)steering->thrust) +
           1.25 * rate * speed;
}
