// A world's bounds, as lines to draw.
#ifndef BW_PREVIEW_BOUNDS_H
#define BW_PREVIEW_BOUNDS_H

#include <bulletweave/debug.h>
#include <bulletweave/world.h>
#include <stdbool.h>

enum { BOUNDS_EDGES = 12 };

/// Whether the bounds leave z open, as those of a 2D scene do.
bool bounds_are_2d(const bw_world_def *world);

/// Writes the edges of the bounds and returns how many there are: 12 of a box, 4 of a rectangle at
/// the height `z` if the bounds are 2D, or none.
size_t bounds_edges(const bw_world_def *world, float z, bw_debug_line edges[BOUNDS_EDGES]);

#endif
