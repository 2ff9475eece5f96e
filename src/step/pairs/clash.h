// What happens as two bullets meet.
#ifndef BW_STEP_PAIRS_CLASH_H
#define BW_STEP_PAIRS_CLASH_H

#include "step/contact_pass.h"

/// Applies a flight's BW_FLIGHT_CLASH: each that can hits the other. `other` gets that one's
/// sequel.
bw_sequel bw_flight_clash(bw_contact_pass *pass, const bw_flight *flight, bw_sequel *other);

/// Applies its BW_FLIGHT_FALL.
bw_sequel bw_flight_fall(bw_contact_pass *pass, const bw_flight *flight);

#endif
