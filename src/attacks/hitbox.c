// Works out the size and the heading of a bullet's hitbox.
#include "attacks/hitbox.h"

bw_vec bw_bullet_heading(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    // At the top of a throw that goes straight up, it still heads against its acceleration.
    const bw_vec up = bw_scale(bw_vec_from(bw_bullet_type(bullets, row)->def.acceleration), -1.0);
    return bw_unit_or(bw_vec_from(bw_bullet_velocity(bullets, row, moment)),
                      bw_unit_or(up, bullets->env->axes.forward));
}

float bw_bullet_scale(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    if (bw_bullet_attack(bullets, row) == BW_NONE) {
        return bw_row_get_cold(&bullets->rows, row)->scale;
    }
    bw_frame frame;
    bw_bullet_frame(bullets, row, moment, &frame);
    return bw_scales_joined(frame.radius_scale, bw_row_get_cold(&bullets->rows, row)->scale);
}

bool bw_hitbox_touches(const bw_bullets *bullets, uint32_t row, bw_vec3 position, float scale,
                       const bw_solid *region, const bw_pose *pose) {
    const bw_type *const type = bw_bullet_type(bullets, row);
    const bw_vec center = bw_to_local(pose, bw_vec_from(position));
    const double radius = (double)(type->def.radius * scale);
    const double half_length = 0.5 * (double)(type->def.hitbox_length * scale);
    const double distance = bw_solid_nearest(region, center).distance;
    if (distance <= radius || !(distance <= radius + half_length)) {
        return distance <= radius;
    }
    const bw_vec heading = bw_bullet_heading(bullets, row, bw_env_reached(bullets->env));
    const bw_segment still = {.from = center,
                              .radius = radius,
                              .arm = bw_unrotate(pose->rotation, bw_scale(heading, half_length)),
                              .is_capsule = true};
    bw_nearest nearest;
    return bw_solid_touch(NULL, bullets->env->simd, region, &still, &nearest) == 0.0;
}
