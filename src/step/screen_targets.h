// Picks out the chords of a block that may touch a target, or leave one.
#ifndef BW_STEP_SCREEN_TARGETS_H
#define BW_STEP_SCREEN_TARGETS_H

#include "step/block_pass.h"

/// Adds to `touching`, `inside` and `emerging` for the chords of `mask`.
void bw_screen_targets(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask);

#define BW_MOST_MEETINGS 128u

/// Pairs of a row and the place in the hierarchy of a target whose box its chord overlaps.
typedef struct bw_meetings {
    uint32_t count;
    uint32_t rows[BW_MOST_MEETINGS], places[BW_MOST_MEETINGS];
} bw_meetings;

/// Drops the meetings in which a plain chord stays out of the sphere that holds its target and that
/// target's graze ring.
BW_KERNEL_DECLARE(void, bw_screen_meetings,
                  (const bw_block_pass *pass, const bw_chords *chords, bw_meetings *meetings));

/// For the rows of `mask`, whose chords are plain, adds to `clear` those that neither touch nor
/// graze a target. It adds to `within` those that do not graze it and stay inside it, if it is a
/// ball.
BW_KERNEL_DECLARE(void, bw_screen_about,
                  (const bw_block_pass *pass, const bw_chords *chords, uint32_t target,
                   const uint32_t *mask, uint32_t *clear, uint32_t *within));

/// Moves the rows of `left` from `first` on whose one target is at `place` to `group`, and counts
/// them.
BW_KERNEL_DECLARE(uint32_t, bw_screen_group,
                  (const bw_nearby *nearby, uint32_t place, uint32_t first, uint32_t *left,
                   uint32_t *group));

#endif
