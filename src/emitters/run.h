// Runs emitters: fires their volleys, moves on through their phases and ends them.
#ifndef BW_EMITTERS_RUN_H
#define BW_EMITTERS_RUN_H

#include "emitters/emitter.h"

/// Tests the conditions of phases, and queues the emitters that have something due in a step.
void bw_emitters_plan(bw_emitters *emitters, bw_span step, bool only_late);

/// When the next of those acts, or BW_NEVER.
BW_INLINE bw_ticks bw_emitters_next_moment(const bw_emitters *emitters) {
    return emitters->queue_count > 0 ? emitters->queue[0].moment : BW_NEVER;
}

/// A moment before which none of those changes any bullet; BW_NEVER if none will in this step.
bw_ticks bw_emitters_next_change(const bw_emitters *emitters);

/// Takes the queued actions up to `moment`, in order of time.
void bw_emitters_run(bw_emitting *with, bw_ticks moment);

/// Fires what one emitter has due now, between steps. This may end it.
void bw_emitter_catch_up(bw_emitting *with, uint32_t emitter);

/// Likewise, with the volleys that were waiting for the next step, and would be lost by then.
void bw_emitter_flush(bw_emitting *with, uint32_t emitter);

/// Frees an emitter. What follows it keeps its drift and its carrier.
void bw_emitter_end(bw_emitting *with, uint32_t emitter);

#endif
