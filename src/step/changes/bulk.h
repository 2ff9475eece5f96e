// Changes that many bullets make together, with no flights.
//
// Most timers only steer a bullet or change its type, and nothing else happens to it before that.
// What comes of those cannot depend on any other bullet, so they need no place in the order of
// time.
#ifndef BW_STEP_CHANGES_BULK_H
#define BW_STEP_CHANGES_BULK_H

#include "attacks/become.h"
#include "step/changes/effects.h"
#include "step/flight.h"

/// Picks, of the rows that a motion pass has left in BW_CHANGING, those whose timers need no
/// flight. The rest join BW_TOUCHING. Which is which does not depend on how they were screened.
void bw_bulk_pick(bw_contact_pass *pass, const bw_flight_input *in, bw_motion_pass *motion);

/// Applies the timers of the picked bullets, and leaves them in BW_FRESH. It may move any row.
void bw_bulk_run_timers(bw_contact_pass *pass);

/// Parries the picked bullets unless `owner` is null, and applies effects to them, at the moment to
/// which all bullets have been moved. It may move any row.
void bw_bulk_order(bw_contact_pass *pass, const bw_ownership *owner, const bw_effects *effects);

#endif
