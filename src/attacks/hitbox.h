// A bullet's hitbox at one moment.
#ifndef BW_ATTACKS_HITBOX_H
#define BW_ATTACKS_HITBOX_H

#include "attacks/bullet.h"

/// A bullet's heading, of unit length.
bw_vec bw_bullet_heading(const bw_bullets *bullets, uint32_t row, bw_ticks moment);

/// By how much a bullet's hitbox is larger than its type's.
float bw_bullet_scale(const bw_bullets *bullets, uint32_t row, bw_ticks moment);

/// Whether a bullet that is now at `position`, with `scale`, touches a filter's region at `pose`.
bool bw_hitbox_touches(const bw_bullets *bullets, uint32_t row, bw_vec3 position, float scale,
                       const bw_solid *region, const bw_pose *pose);

#endif
