// Brings bullets into a world: for the host, for emitters and for other bullets.
//
// A `moment` lies in the running step, or is now if none is running. What is fired before the
// motion pass flies through the rest of the step in that pass.
#ifndef BW_WORLD_FIRE_H
#define BW_WORLD_FIRE_H

#include "world/world.h"

bool bw_check_fire_def(bw_world *world, const bw_fire_def *def);

bool bw_check_shot(bw_errors *errors, const bw_shot *shot);

/// Fires a pattern with a checked def, and returns the attack. If the pattern is stale or does not
/// fit, it refuses and returns BW_NONE. A carrier that has gone since the check is ignored.
uint32_t bw_world_fire(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def,
                       bw_ticks moment);

/// Makes room for free bullets by the world's policy, or refuses.
bool bw_world_make_room(bw_world *world, size_t bullets, bw_ticks moment);

/// Adds a checked shot of a type's version, for which there is room, as if it had been shot `age`
/// before `moment`. `expected` counts it and those that are about to follow it.
bw_bullet_id bw_world_shoot(bw_world *world, uint32_t version, const bw_shot *shot,
                            uint32_t expected, bw_ticks moment, bw_ticks age);

#endif
