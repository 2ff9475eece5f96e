// Fires one volley of an emitter at a moment, as if it had been fired `age` before that.
// One that does not fit is counted, and one whose pattern or bullet has been removed is left out.
#ifndef BW_WORLD_VOLLEY_H
#define BW_WORLD_VOLLEY_H

#include "world/world.h"

/// Aims and fires a volley that an emitter's schedule has made due.
void bw_volley_fire(bw_world *world, uint32_t emitter, const bw_volley *volley, bw_ticks moment,
                    bw_ticks age);

/// Fires the load of an emitter that has no type.
void bw_volley_fire_single(bw_world *world, uint32_t emitter, bw_ticks moment, bw_ticks age);

#endif
