// The motion pass: moves each block's bullets through a slice, and while they are in the cache,
// finds the few to which something may happen. It leaves those in BW_TOUCHING, and dooms those that
// only die.
#ifndef BW_STEP_MOTION_H
#define BW_STEP_MOTION_H

#include "world/scratch.h"

/// Starts the pass on the workers.
void bw_motion_start(bw_motion_pass *pass, bw_motion_input in, bw_bullets *bullets);

/// Helps to finish it, and sums up its reports.
void bw_motion_finish(bw_motion_pass *pass, bw_stats *stats);

/// Runs a finished pass again for the rows of BW_FRESH, which have been fired or have changed
/// since. Unless they `are_anywhere`, they are the last of their lists. They stay in that mask...
void bw_motion_run_late(bw_motion_pass *pass, bw_stats *stats, bool are_anywhere);

/// ...until this.
void bw_motion_forget_fresh(bw_motion_pass *pass);

/// Runs a whole pass as a late one, for the fresh rows wherever they are.
void bw_motion_run_fresh(bw_motion_pass *pass, bw_motion_input in, bw_bullets *bullets,
                         bw_stats *stats);

#endif
