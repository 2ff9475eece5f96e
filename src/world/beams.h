// The life of a world's beams: from firing, through each step's damage, to their end.
#ifndef BW_WORLD_BEAMS_H
#define BW_WORLD_BEAMS_H

#include "world/world.h"

/// Checks that one more beam fits.
bool bw_beams_check_room(bw_world *world);

/// The mount that a checked def asks for, whose drift has run for `def->age` at `moment`.
bw_mount bw_mount_for(const bw_world *world, const bw_fire_def *def, bw_ticks moment);

/// Adds a straight beam of checked defs, for which there is room.
bw_beam_id bw_beams_add_straight(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def,
                                 bw_ticks moment);

/// Adds a curved beam, for which there is room, behind the bullet in the row `head`, which was at
/// `origin` at `age` before `moment`.
bw_beam_id bw_beams_add_curved(bw_world *world, const bw_beam_def *beam, uint32_t head,
                               bw_vec3 origin, bw_ticks moment, bw_ticks age);

/// Gives each beam that follows an emitter the mount of that.
void bw_beams_follow_leaders(bw_world *world);

/// Deals the damage of the step whose bullets are resolved, and ends the beams that are over.
void bw_beams_burn(bw_world *world);

#endif
