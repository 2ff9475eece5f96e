// What hits, blasts and beams do to targets.
#ifndef BW_COLLISION_DAMAGE_H
#define BW_COLLISION_DAMAGE_H

#include "base/env.h"
#include "collision/sweep.h"
#include "output/events.h"

/// Health below this share of the last hit is only the rounding of damage to a float, so that ten
/// hits of 0.7 break a health of 7.
#define BW_ROUNDING_LEFT 1e-4

/// A hit event with all that a contact at a moment of the step decides.
bw_hit_event bw_hit_at(const bw_env *env, const bw_targets *targets, const bw_contact *contact,
                       bw_ticks moment);

/// Reports a hit on a piece, which lasts for `span`. Its target loses the piece's share of its
/// `damage`, and a part its `part_damage`, and either may break at the end of that. A hit from the
/// GPU may arrive after its piece has broken.
void bw_hit_deal(bw_targets *targets, bw_event_log *events, uint32_t piece, const bw_hit_event *hit,
                 bw_span span);

/// Sets the damage of a hit that costs its part, if it has one, as much as its target.
BW_INLINE void bw_hit_set_damage(bw_hit_event *hit, float damage) {
    hit->damage = damage;
    hit->part_damage = hit->part.generation != 0 ? damage : 0.0f;
}

#endif
