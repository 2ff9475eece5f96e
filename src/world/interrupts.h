// The moments inside a step at which the host's code is to run.
#ifndef BW_WORLD_INTERRUPTS_H
#define BW_WORLD_INTERRUPTS_H

#include "base/env.h"
#include "base/errors.h"

#include <bulletweave/hooks.h>

typedef struct bw_pending_call {
    void (*call)(void *context);
    void *context;
    bw_ticks next; ///< From the start of the step.
    bw_ticks every;
} bw_pending_call;

typedef struct bw_interrupts {
    bw_pending_call items[BW_MAX_INTERRUPTS];
    uint32_t count;
} bw_interrupts;

/// Adds or replaces a checked interrupt, or refuses it if there is no room.
bool bw_interrupts_put(bw_interrupts *interrupts, bw_errors *errors, const bw_interrupt *interrupt);

/// The moment of the next call in a step, or else the end of that.
bw_ticks bw_interrupts_next(const bw_interrupts *interrupts, bw_span step);

/// Makes the calls that are due at the end of the slice.
void bw_interrupts_run(bw_interrupts *interrupts, bw_env *env);

#endif
