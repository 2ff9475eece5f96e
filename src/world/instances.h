// Writes the instances of all of a world's bullets.
#ifndef BW_WORLD_INSTANCES_H
#define BW_WORLD_INSTANCES_H

#include "attacks/bullet.h"
#include "output/instances.h"

/// What one range is drawn from: the blocks of a version of a type, after any fades of that type.
typedef struct bw_draw_group {
    uint32_t version;
    uint32_t first, end; ///< Places in the sequence of blocks.
    bool has_fades;
} bw_draw_group;

/// What bw_world_write_instances works in, and leaves.
typedef struct bw_drawing {
    uint32_t *firsts, *counts; ///< Of the instances of each block of the sequence.
    bw_draw_group *groups;
    uint64_t *order, *spare; ///< For each group its draw order, and then its index.
    bw_range *ranges;
    uint32_t range_count;
} bw_drawing;

void bw_drawing_carve(bw_drawing *drawing, bw_arena *arena, uint32_t blocks, uint32_t types);

/// Writes as many instances as fit the sink, and their ranges, and returns how many there are. The
/// sequence of blocks is up to date.
size_t bw_instances_write(const bw_bullets *bullets, const bw_instance_sink *sink,
                          bw_drawing *drawing);

#endif
