// What hits, blasts and beams do to targets.
#ifndef BW_WORLD_DAMAGE_H
#define BW_WORLD_DAMAGE_H

#include "collision/sweep.h"
#include "world/world.h"

/// A hit event with all that a contact at a moment of the step decides.
bw_hit_event bw_hit_at(const bw_world *world, const bw_contact *contact, bw_ticks moment);

/// Reports a hit on a piece, and deals its damage to that and to its target, which may break.
void bw_hit_deal(bw_world *world, uint32_t piece, const bw_hit_event *hit);

/// Likewise, into any journal. A hit from the GPU may arrive after its piece has broken.
void bw_hit_record(bw_targets *targets, bw_journal *journal, uint32_t piece,
                   const bw_hit_event *hit);

/// Sets off a bullet's explosion.
void bw_explode(bw_world *world, uint32_t row, bw_ticks moment, bw_motion motion);

#endif
