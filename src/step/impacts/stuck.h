// Bullets that ride on what has stopped them.
#ifndef BW_STEP_IMPACTS_STUCK_H
#define BW_STEP_IMPACTS_STUCK_H

#include "step/contact_pass.h"

/// Carries a stuck bullet along with its piece up to a moment.
void bw_bullet_ride(bw_contact_pass *pass, uint32_t row, bw_ticks moment);

/// If a bullet is stuck, has its time run as the fields at its anchor say, from that moment on.
/// Call it when the bullet gets a new anchor, type or team.
void bw_stuck_keep_pace(bw_bullets *bullets, uint32_t row);

/// Readies the bullets that are stuck to a piece, or to its parts, for a teleport. That also takes
/// those to their next scales at once.
void bw_stuck_prepare_teleport(bw_bullets *bullets, const bw_targets *targets, uint32_t piece);

#endif
