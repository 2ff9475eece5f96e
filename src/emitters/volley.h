// Fires one volley of an emitter at a moment, as if it had been fired `age` before that.
// One that does not fit is counted, and one whose pattern or bullet has been removed is left out.
#ifndef BW_EMITTERS_VOLLEY_H
#define BW_EMITTERS_VOLLEY_H

#include "emitters/emitter.h"

/// Aims and fires a volley that an emitter's schedule has made due.
void bw_volley_fire(bw_emitting *with, uint32_t emitter, const bw_volley *volley, bw_ticks moment,
                    bw_ticks age);

/// Fires the load of an emitter that has no type.
void bw_volley_fire_single(bw_emitting *with, uint32_t emitter, bw_ticks moment, bw_ticks age);

/// Applies the change that a schedule has made due, in its region about the emitter.
void bw_volley_change(bw_emitting *with, uint32_t emitter, const bw_volley *volley,
                      bw_ticks moment);

#endif
