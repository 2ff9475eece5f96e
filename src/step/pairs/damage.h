// What hits and blasts do to shootable bullets.
#ifndef BW_STEP_PAIRS_DAMAGE_H
#define BW_STEP_PAIRS_DAMAGE_H

#include "step/contact_pass.h"
#include "step/pairs/sides.h"

typedef struct bw_blast {
    const bw_explosion *def;
    bw_sweep sphere;
    uint32_t stopped_by;
    /// What has stopped the bullet, which covers even if that broke it; or BW_NONE.
    uint32_t struck;
    bw_ticks moment;
    bw_hit_event source; ///< What its hits say of the bullet.
} bw_blast;

/// Whether something that stops the bullet, other than `piece`, lies between a blast and a point.
typedef bool bw_cover_fn(const bw_targets *targets, const bw_blast *blast, uint32_t piece,
                         bw_vec point);

/// Reports a hit on a bullet, and takes its damage off that one's health.
void bw_bullet_wound(bw_contact_pass *pass, uint32_t victim, const bw_hit_event *hit);

/// Deals the blast of the bullet in a row, but to those whose centres are covered. Those that it
/// fells are roused to die in turns of their own, so that a chain of blasts needs no recursion.
void bw_blast_bullets(bw_contact_pass *pass, uint32_t row, const bw_blast *blast,
                      bw_cover_fn *is_covered);

/// A bullet's hitbox at a moment of its course, as a sweep that stays still. False if it has none
/// then.
bool bw_hitbox_at(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_sweep *hitbox);

/// Where one such hitbox touches another, and the normal there, which leads out of the victim.
bw_contact bw_hitbox_contact(const bw_sweep *own, const bw_sweep *victim, bw_vec velocity);

#endif
