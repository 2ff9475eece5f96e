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

/// Likewise as a slice starts, if the bullet or a target may have been teleported or reshaped.
void bw_close_passages_at_start(bw_contact_pass *pass, uint32_t row);

/// Likewise once a flight's event has been applied, if that may have been a jump.
void bw_close_passages_after(bw_contact_pass *pass, const bw_flight *flight);

/// For a bullet that has become a type with the other `pierce.by_part`: turns its passages through
/// compounds into those through the parts that it is in, or the reverse.
void bw_regroup_passages(bw_contact_pass *pass, uint32_t row, bw_ticks moment);

#endif
