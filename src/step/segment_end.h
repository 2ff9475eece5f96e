// What happens to a bullet besides contacts and timers.
#ifndef BW_STEP_SEGMENT_END_H
#define BW_STEP_SEGMENT_END_H

#include "step/contact_pass.h"

// Each of these applies a flight's event.

bw_sequel bw_flight_graze(bw_contact_pass *pass, bw_flight *flight);

bw_sequel bw_flight_exit(bw_contact_pass *pass, const bw_flight *flight);

/// Whether a planned flight's event is a death that sets nothing off.
bool bw_flight_ends_quietly(const bw_contact_pass *pass, const bw_flight *flight);

/// Goes on to the next arc, leaves the tree, expires or reaches the end of the slice.
bw_sequel bw_flight_end_segment(bw_contact_pass *pass, const bw_flight *flight);

/// A bullet's stops so far in the substep of a moment.
uint32_t bw_rounds_so_far(const bw_contact_pass *pass, uint32_t row, bw_ticks moment);

/// Until when a bullet waits if it is out of rounds at a moment.
bw_ticks bw_end_of_wait(const bw_contact_pass *pass, uint32_t row, bw_ticks moment);

/// Counts a stop, and returns the moment at which the bullet may go on.
bw_ticks bw_count_round(bw_contact_pass *pass, uint32_t row, bw_ticks moment);

#endif
