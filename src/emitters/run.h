// Runs emitters: fires their volleys, moves on through their phases and ends them.
#ifndef BW_EMITTERS_RUN_H
#define BW_EMITTERS_RUN_H

#include "emitters/emitter.h"

/// Fires all that falls due in the step that has begun, in order of time.
void bw_emitters_run(bw_emitting *with);

/// Fires what one emitter has due now, between steps. This may end it.
void bw_emitter_catch_up(bw_emitting *with, uint32_t emitter);

/// Frees an emitter. What follows it keeps its drift and its carrier.
void bw_emitter_end(bw_emitting *with, uint32_t emitter);

#endif
