// The debug lines of a world.
#ifndef BW_WORLD_DEBUG_H
#define BW_WORLD_DEBUG_H

#include "output/pen.h"
#include "world/world.h"

/// Draws the lines whose kinds are in a mask. It refreshes the targets' bounds.
void bw_debug_draw(bw_pen *pen, bw_world *world, uint32_t kinds);

#endif
