// A bit grid about the triangles of a large mesh or the parts of a large compound, in their own
// frame. One bit rules out a bullet that is within their bounds, but near none of them.
#ifndef BW_COLLISION_SHAPES_OCCUPANCY_H
#define BW_COLLISION_SHAPES_OCCUPANCY_H

#include "collision/bvh.h"

/// A finer grid than this misses the cache more than it saves.
#define BW_MOST_OCCUPANCY_WORDS (1u << 19)

/// Where the cells lie. They are kept apart from this, with X as the lowest digit of their number.
/// Those of the border are clear.
typedef struct bw_occupancy {
    float origin[3];
    float counts[3];
    float inverse_cell;
    /// A cell is marked if any point of it is this near to a box, on every axis. 0 if there are no
    /// cells.
    float reach;
} bw_occupancy;

/// Marks the boxes of a hierarchy in as many cells as fit in `words`. A `reach` of 0 stands for one
/// that suits the size of those cells. It gives up if the boxes overlap each other too much.
bw_occupancy bw_occupancy_mark(const bw_bvh *bvh, const bw_bvh_node *nodes, float reach,
                               uint32_t *cells, uint32_t words);

#endif
