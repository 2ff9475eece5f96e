// Works out what the arcs of a type have in common, and flies single bullets along them.
#include "bullets/steering.h"

#define MOST_ARCS 512
/// Below half a turn, so that an arc has a direction half way.
#define WIDEST_HOMING 3.0

bw_arc_rule bw_arc_rule_of(const bw_type *type, const bw_axes *axes, bw_ticks length) {
    const bw_steering *const steering = &type->def.steering;
    const double seconds = bw_seconds_from(length);
    bw_arc_rule rule = {.type = type,
                        .forward = bw_vec3_from(axes->forward),
                        .up = bw_vec3_from(axes->up),
                        .length = (float)length,
                        .seconds = (float)seconds};
    for (int i = 0; i < 2; i++) {
        const double part = i == 0 ? 0.5 * seconds : seconds;
        const bw_decay decay = bw_decay_over((double)type->def.drag, part);
        rule.decay[i] = (float)decay.velocity;
        rule.distance[i] = (float)decay.distance;
        rule.fall = (float)decay.fall;
        if (steering->turn != 0.0f) {
            const bw_sincos turn = bw_sincos_of((double)steering->turn * part);
            rule.turn_sin[i] = (float)turn.sin;
            rule.turn_cos[i] = (float)turn.cos;
        }
    }
    if (steering->homing > 0.0f) {
        const bw_sincos most =
            bw_sincos_of(bw_min((double)steering->homing * seconds, WIDEST_HOMING));
        rule.homing_sin = (float)most.sin;
        rule.homing_cos = (float)most.cos;
    }
    return rule;
}

bw_arcs bw_block_arcs(bw_rows *rows, uint32_t block) {
    const size_t row = (size_t)block * BW_GRANULE;
    return (bw_arcs){{rows->x + row, rows->y + row, rows->z + row},
                     {rows->vx + row, rows->vy + row, rows->vz + row},
                     {rows->dx + row, rows->dy + row, rows->dz + row},
                     {rows->end_vx + row, rows->end_vy + row, rows->end_vz + row},
                     rows->length + row,
                     rows->anchor + row};
}

bw_ticks bw_longest_arc(const bw_type *type, bw_ticks duration) {
    bw_ticks length = type->beat;
    while (length < duration / MOST_ARCS) {
        length *= 2;
    }
    return length;
}

bw_motion bw_motion_after(const bw_env *env, const bw_type *type, bw_motion motion,
                          bw_ticks duration) {
    float at[13][BW_LANES] = {{motion.position.x}, {motion.position.y}, {motion.position.z},
                              {motion.velocity.x}, {motion.velocity.y}, {motion.velocity.z}};
    double anchors[BW_LANES] = {0.0};
    // With no travel yet, and the velocity in the columns from which the next arc takes it.
    bw_arcs arcs = {{at[0], at[1], at[2]},
                    {at[6], at[7], at[8]},
                    {at[9], at[10], at[11]},
                    {at[3], at[4], at[5]},
                    at[12],
                    anchors};
    const uint32_t mask[BW_BLOCK_WORDS] = {1};
    const bw_ticks parts = duration / bw_longest_arc(type, duration) + 1;
    const bw_arc_rule rule = bw_arc_rule_of(type, &env->axes, duration / parts);
    for (bw_ticks i = 0; i < parts; i++) {
        BW_KERNEL_FOR(env->simd, bw_arcs_plan)(&rule, NULL, 1, mask, &arcs);
    }
    return (bw_motion){{at[0][0] + at[9][0], at[1][0] + at[10][0], at[2][0] + at[11][0]},
                       {at[3][0], at[4][0], at[5][0]}};
}

double bw_type_most_acceleration(const bw_type *type, double speed) {
    const bw_steering *const steering = &type->def.steering;
    const double rate =
        (double)type->def.drag + bw_max(fabs((double)steering->turn), (double)steering->homing);
    // The cubic of an arc in which the thrust ends bends by up to twice as much as the thrust.
    return bw_length(bw_vec_from(type->def.acceleration)) + 2.0 * fabs((double)steering->thrust) +
           1.25 * rate * speed;
}
