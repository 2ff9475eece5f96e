// Gives a bullet another type or another owner.
#ifndef BW_ATTACKS_BECOME_H
#define BW_ATTACKS_BECOME_H

#include "attacks/bullet.h"

/// Moves a free bullet to the list of another version of a type, on a new course from `moment`, and
/// returns its row. It may move any row.
uint32_t bw_bullet_retype(bw_bullets *bullets, uint32_t row, uint32_t version, bw_ticks moment);

/// Likewise for any bullet, whose age and counts start again. A leaf stays in its tree.
uint32_t bw_bullet_become(bw_bullets *bullets, uint32_t row, uint32_t version, bw_ticks moment);

/// For a bullet whose velocity changes at once: a capsule has not left what it is passing through
/// just because its tip has swung out.
void bw_bullet_swing(bw_bullets *bullets, uint32_t row, bw_vec before, bw_vec after);

/// Who a bullet is the shot of.
typedef struct bw_ownership {
    uint32_t shooter; ///< The generation of a target, or 0.
    uint32_t team;
} bw_ownership;

/// Parries a bullet, and returns its row. It may move any row.
uint32_t bw_bullet_hand_over(bw_bullets *bullets, const bw_targets *targets, bw_event_log *events,
                             uint32_t row, bw_ownership owner, bw_ticks moment);

/// How far a bullet's hitbox reaches from its centre, but for the scale of its tree.
BW_INLINE double bw_bullet_reach(const bw_bullets *bullets, uint32_t row) {
    return (double)bw_bullet_type(bullets, row)->reach *
           (double)bw_row_get_cold(&bullets->rows, row)->scale;
}

/// The damage of a bullet's hit, with its centre at `center`.
float bw_bullet_damage(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_vec center);

/// Has a landed bullet fly again if the `velocity` that it is about to get is a jump off its
/// ground.
void bw_bullet_lift(bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_vec3 velocity);

#endif
