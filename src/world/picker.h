// Finds the bullets that a filter picks.
#ifndef BW_WORLD_PICKER_H
#define BW_WORLD_PICKER_H

#include "world/bullet_index.h"
#include <bulletweave/queries.h>

/// A walk over the bullets that a filter picks. The one that it is at may be ended on the way.
typedef struct bw_picker {
    const bw_bullets *bullets;
    const bw_filter *filter;
    bw_solid region;
    bw_pose pose;
    uint32_t place; ///< Of the next block in the sequence.
    uint32_t block, next;
    float radius;
    bw_vec center; ///< Of a sphere that holds the region...
    double reach;  ///< ...or HUGE_VAL if none does.
    bw_vec point;  ///< No bullet matters whose centre is farther from this...
    double within; ///< ...than this. The caller may lower it on the way.
    bw_placement at;

    bw_bullet_index *index; ///< If not null, it proposes the bullets, and no block is placed.
    bw_index_scan scan;
    uint32_t key_count; ///< Of the index's keys, which are the picked entries in order.

    uint32_t row;
    bw_vec3 position;
} bw_picker;

/// Starts a walk with a checked filter. The sequence of blocks is up to date.
void bw_picker_begin(bw_picker *walk, const bw_bullets *bullets, const bw_filter *filter);

/// Has a walk that has just begun use the index, if its region is small and that pays. It picks the
/// same bullets in the same order. They may be ended on the way, but no row may move.
void bw_picker_use_index(bw_picker *walk, bw_bullet_index *index);

/// How many bullets a walk that has just begun picks.
size_t bw_picker_count(bw_picker *walk, bw_bullet_index *index);

/// The row of the first of those whose centre is nearest to `point`, or BW_NONE.
uint32_t bw_picker_nearest(bw_picker *walk, bw_bullet_index *index, bw_vec point);

/// Moves `row` and `position` on to the next bullet that is picked, if there is one.
bool bw_picker_next(bw_picker *walk);

#endif
