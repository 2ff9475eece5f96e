// Deals with all that a motion pass has found, in an order that depends on nothing but the state.
#ifndef BW_STEP_RESOLVE_H
#define BW_STEP_RESOLVE_H

#include "world/world.h"

void bw_resolve(bw_world *world);

#endif
