// The motion pass: moves each block's bullets, and while they are in the cache, finds the few to
// which something happens. It leaves those in the masks BW_TOUCHING, BW_ENDING and BW_DUE.
#ifndef BW_STEP_PASS_H
#define BW_STEP_PASS_H

#include "world/world.h"

/// Starts the pass on the workers. A late one covers only the fresh rows.
void bw_pass_start(bw_world *world, bool is_late);

/// Helps to finish it, and sums up its reports.
void bw_pass_finish(bw_world *world);

#endif
