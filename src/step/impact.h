// What a flight's contact does: damage, and death, piercing, bouncing, landing or sticking.
#ifndef BW_STEP_IMPACT_H
#define BW_STEP_IMPACT_H

#include "world/world.h"

/// Works out the `impact` of a flight's contact. It changes nothing else.
void bw_impact_decide(const bw_world *world, bw_flight *flight);

/// Applies that impact, and returns whether the flight goes on.
bool bw_impact_apply(bw_world *world, bw_flight *flight);

#endif
