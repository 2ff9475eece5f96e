// Puts a round's questions to the host.
#ifndef BW_STEP_HOOKS_H
#define BW_STEP_HOOKS_H

#include "world/world.h"

/// Has the host cast the flights that are under way, and gives each its earliest contact.
void bw_hooks_cast(bw_world *world);

/// Lets the host override the impacts of those flights.
void bw_hooks_review(bw_world *world);

/// The flight at a place in the order of those under way.
BW_INLINE bw_flight *bw_flight_at(const bw_flights *flights, uint32_t place) {
    return &flights->items[(uint32_t)flights->order[place]];
}

#endif
