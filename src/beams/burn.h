// The life of a world's beams: from firing, through each step's damage, to their end.
#ifndef BW_BEAMS_BURN_H
#define BW_BEAMS_BURN_H

#include "attacks/bullet.h"
#include "beams/beam.h"

/// Checks that one more beam fits.
bool bw_beams_check_room(const bw_beams *beams, bw_errors *errors);

/// Adds a straight beam of checked defs, for which there is room.
bw_beam_id bw_beams_add_straight(bw_beams *beams, const bw_targets *targets,
                                 const bw_beam_def *beam, const bw_fire_def *def, bw_ticks moment);

/// Adds a curved beam, for which there is room, behind the bullet in the row `head`, which was at
/// `origin` at `age` before `moment`.
bw_beam_id bw_beams_add_curved(bw_beams *beams, bw_bullets *bullets, const bw_beam_def *beam,
                               uint32_t head, bw_vec3 origin, bw_ticks moment, bw_ticks age);

/// Deals the damage of a part of the step, no longer than a substep, and ends the beams that are
/// over. Returns whether a beam has changed sides, because its head was parried.
bool bw_beams_burn(const bw_bullets *bullets, bw_span part, bw_beams *beams, bw_targets *targets,
                   bw_event_log *events);

/// Ends a step: every beam is now where it was going.
void bw_beams_settle(bw_beams *beams, const bw_targets *targets);

#endif
