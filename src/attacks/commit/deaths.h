// Reports and removes the bullets that are doomed, in the order of the rows.
//
// The workers count those of each block. The sums then tell them where each block's events go, so
// they write those side by side and empty the rows. What bullets share, the ring and the trees, is
// left to one thread, which reads it from a list.
#ifndef BW_ATTACKS_COMMIT_DEATHS_H
#define BW_ATTACKS_COMMIT_DEATHS_H

#include "attacks/bullet.h"

/// The most deaths in that list. More take several rounds.
#define BW_MOST_REMAINS 8192u

/// What is left to do for a death.
typedef struct bw_remains {
    bw_ticks moment;
    uint32_t slot;
    uint32_t attack, node; ///< The attack is BW_NONE for a free bullet.
} bw_remains;

/// The deaths of a block.
typedef struct bw_toll {
    bw_ticks next; ///< The first of those that are still to come.
    uint32_t count;
    uint32_t first; ///< Among those of its round.
} bw_toll;

/// The bytes that bw_bullets_end_due works in, for a world of so many blocks: their tolls, and then
/// the list.
BW_INLINE uint64_t bw_commit_size(uint32_t blocks, uint32_t max_bullets) {
    return (uint64_t)blocks * sizeof(bw_toll) +
           bw_min_u32(max_bullets, BW_MOST_REMAINS) * sizeof(bw_remains);
}

/// Reports and removes the doomed bullets that die at or before `moment`.
void bw_bullets_end_due(bw_bullets *bullets, bw_event_log *events, bw_ticks moment);

#endif
