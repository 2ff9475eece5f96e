// Writes the instances of all of a world's bullets.
#ifndef BW_WORLD_INSTANCES_H
#define BW_WORLD_INSTANCES_H

#include "attacks/bullet.h"
#include "output/instances.h"

/// What bw_world_write_instances works in, and leaves.
typedef struct bw_drawing {
    uint32_t *firsts; ///< The first instance of each block of the sequence, and then their count.
    bw_range *ranges;
    uint32_t range_count;
} bw_drawing;

/// Writes as many instances as fit the sink, and their ranges, and returns how many there are. The
/// sequence of blocks is up to date.
size_t bw_instances_write(const bw_bullets *bullets, const bw_instance_sink *sink,
                          bw_drawing *drawing);

#endif
