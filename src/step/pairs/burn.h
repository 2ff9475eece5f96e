// What beams do to shootable bullets.
//
// A bullet near a beam gets a flight, which stops at the end of each stint in which the two may
// touch: a substep, or a share of one if the bullet is fast. It is then burnt for that stint, as it
// is before any event of its own but a clash, and after a clash that changes its course. A stop at
// which nothing touches changes no result.
#ifndef BW_STEP_PAIRS_BURN_H
#define BW_STEP_PAIRS_BURN_H

#include "step/contact_pass.h"

/// The world's beams if there are any and they burn in this slice; or null.
BW_INLINE const bw_beams *bw_burning_beams(const bw_contact_pass *pass) {
    return pass->beams->pool.taken.count > 0 && pass->env->lateness == 0 ? pass->beams : NULL;
}

/// Rouses the bullets that the beams fired from `since` on may touch in the rest of the slice, and
/// gives those beams their swathes, which planning reads.
void bw_beams_rouse(bw_contact_pass *pass, bw_ticks since);

/// Likewise, those near the stretches by which curved beams have just grown.
void bw_beams_rouse_at_heads(bw_contact_pass *pass);

/// Notes whether a laid flight is `exposed`, and if so, has it stop at the end of a stint unless
/// its event comes first.
void bw_flight_find_burn(const bw_flight_input *in, bw_flight *flight);

/// Burns an exposed flight's bullet up to its event, which becomes its fall if that finishes it.
void bw_flight_burn(bw_contact_pass *pass, bw_flight *flight);

#endif
