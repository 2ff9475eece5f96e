// What happens along a flight's leg and at its end, apart from impacts.
#ifndef BW_STEP_SEGMENT_END_H
#define BW_STEP_SEGMENT_END_H

#include "world/world.h"

/// Reports the grazes, and runs the timers, up to a fraction of the leg.
void bw_flight_progress(bw_world *world, bw_flight *flight, uint32_t row, double fraction);

/// Forgets the passages that the bullet is out of at a fraction of the leg.
void bw_flight_close_passages(bw_world *world, const bw_flight *flight, uint32_t row,
                              double fraction);

/// Takes a flight that has no contact left to the end of its leg. Returns whether it goes on.
bool bw_flight_arrive(bw_world *world, bw_flight *flight);

#endif
