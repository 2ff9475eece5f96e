// Finds out which targets a bullet is still passing through.
//
// A straight segment cannot leave a convex shape and come back. So it is enough to look at the end
// of each, and at the start of one that follows a jump.
#ifndef BW_STEP_IMPACTS_PASSING_H
#define BW_STEP_IMPACTS_PASSING_H

#include "step/contact_pass.h"

/// Closes the passages that a bullet's hitbox, which stands still, is out of. Returns whether any
/// is left open.
bool bw_close_passages(bw_contact_pass *pass, uint32_t row, const bw_sweep *hitbox);

/// Ends the passages that a bullet is out of at its flight's event.
void bw_flight_close_passages(bw_contact_pass *pass, const bw_flight *flight);

/// Whether a bullet may have got out of a target at a stroke as the slice starts, because one of
/// them was teleported or reshaped.
BW_INLINE bool bw_may_have_jumped(const bw_bullets *bullets, const bw_targets *targets,
                                  uint32_t row) {
    return targets->new_count > 0 || bw_bullet_attack(bullets, row) != BW_NONE ||
           (bw_row_anchor(&bullets->rows, row) == bullets->env->slice.start &&
            !bw_row_is(&bullets->rows, row, BW_HAS_PREVIOUS));
}

/// Ends the passages that such a bullet is out of.
void bw_close_passages_at_start(bw_contact_pass *pass, uint32_t row);

/// Likewise once a flight's event has been applied, if that may have been a jump.
void bw_close_passages_after(bw_contact_pass *pass, const bw_flight *flight);

/// For a bullet that has become a type with the other `pierce.by_part`: turns its passages through
/// compounds into those through the parts that it is in, or the reverse.
void bw_regroup_passages(bw_contact_pass *pass, uint32_t row, bw_ticks moment);

#endif
