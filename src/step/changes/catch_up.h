// Takes a bullet that is fired with an age through the timed changes, the release, the forces and
// the edges of that age. It meets no target and no gate on the way, and fires nothing.
#ifndef BW_STEP_CHANGES_CATCH_UP_H
#define BW_STEP_CHANGES_CATCH_UP_H

#include "base/ticks.h"
#include "output/events.h"

/// `context` is the world.
/// A free bullet is anchored at the start of `flown`; a leaf's attack has been fired at its end,
/// with its length as the age. One that dies on the way sets nothing off. It may move any row.
void bw_catch_up(void *context, uint32_t slot, bw_span flown, bw_event_log *events);

#endif
