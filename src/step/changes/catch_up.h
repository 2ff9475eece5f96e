// Takes a bullet that is fired with an age through the timed changes and the edges of that age.
// It meets no target and no gate on the way, and fires nothing.
#ifndef BW_STEP_CHANGES_CATCH_UP_H
#define BW_STEP_CHANGES_CATCH_UP_H

#include "base/ticks.h"

/// For a bullet that bw_needs_catching_up. A free one is anchored at the start of `flown`; a leaf's
/// attack has been fired at its end, with its length as the age. One that would have died is left
/// to do so. It may move any row.
void bw_catch_up(void *world, uint32_t slot, bw_span flown);

#endif
