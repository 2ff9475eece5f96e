// Brings the bullets that have no flight, or none any more, to the end of a slice.
#ifndef BW_STEP_SLICE_END_H
#define BW_STEP_SLICE_END_H

#include "step/contact_pass.h"

/// Ends a planned flight that has no event left but the end of the slice, if its bullet can coast.
/// That saves it a turn.
bool bw_flight_coast(bw_contact_pass *pass, const bw_flight *flight);

/// Once the contact pass has reached the end of the slice: closes the passages that the bullets in
/// BW_COASTING have left, and plans the arcs that have waited; see bw_arcs_wait.
void bw_slice_finish(bw_contact_pass *pass);

#endif
