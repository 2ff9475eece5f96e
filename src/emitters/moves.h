// Adds up the moves of an emitter and of its phases.
#ifndef BW_EMITTERS_MOVES_H
#define BW_EMITTERS_MOVES_H

#include "emitters/emitter.h"

/// Where the moves of a run, and of those above it, have carried it.
typedef struct bw_moved {
    bw_vec offset, velocity;
    bw_route route; ///< Of the innermost of them. It does not exist if none moves.
} bw_moved;

/// A run's moves when its emitter has an `age`, with the route that is there at `moment`.
bw_moved bw_run_moved(const bw_emitters *emitters, uint32_t emitter, const bw_run *run,
                      bw_ticks age, bw_ticks moment);

/// How far an emitter has been carried at a moment: by its own move, and by those of the phases
/// that it runs in sequence.
bw_vec bw_emitter_moved(const bw_emitters *emitters, uint32_t emitter, bw_ticks moment);

#endif
