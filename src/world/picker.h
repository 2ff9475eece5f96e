// Finds the bullets that a filter picks.
#ifndef BW_WORLD_PICKER_H
#define BW_WORLD_PICKER_H

#include "attacks/placement.h"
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

    uint32_t row;
    bw_vec3 position;
} bw_picker;

/// Starts a walk with a checked filter. The sequence of blocks is up to date.
void bw_picker_begin(bw_picker *walk, const bw_bullets *bullets, const bw_filter *filter);

/// Moves `row` and `position` on to the next bullet that is picked, if there is one.
bool bw_picker_next(bw_picker *walk);

#endif
