// The two halves of a step.
#ifndef BW_STEP_STEP_H
#define BW_STEP_STEP_H

#include "world/world.h"

/// Prepares a step and starts its motion pass on the workers, or refuses `dt`.
bool bw_step_begin(bw_world *world, double dt);

/// Finishes the step that has begun.
void bw_step_end(bw_world *world);

#endif
