// Tests a block's chords against the targets and the bounds.
#ifndef BW_STEP_SCREEN_H
#define BW_STEP_SCREEN_H

#include "step/block_pass.h"

/// Adds to `touching` and `leaving` for the chords of `mask`, from `from` to the pass's `to`. If
/// they are not the first of their bullets in the slice, they `follow` others.
void bw_screen(bw_block_pass *pass, bw_columns from, const uint32_t *mask, bool follow);

/// Adds those that are watched to `touching`, and those that expire if that sets something off.
void bw_screen_watched(bw_block_pass *pass);

/// For each row that is leaving and needs no flight, moves the end of its chord to where it leaves,
/// and writes the moment of that to `moments`.
void bw_screen_exits(bw_block_pass *pass, bw_columns from, bw_ticks *moments);

/// For the rows of `mask`, whose chords are plain, adds to `clear` those that neither touch nor
/// graze a target. It adds to `within` those that do not graze it and stay inside it, if it is a
/// ball.
BW_KERNEL_DECLARE(void, bw_screen_about,
                  (const bw_block_pass *pass, const bw_chords *chords, uint32_t target,
                   const uint32_t *mask, uint32_t *clear, uint32_t *within));

/// Dooms a row of the block at the end of its chord.
BW_INLINE void bw_pass_doom(bw_block_pass *pass, uint32_t i, bw_ticks moment) {
    bw_row_doom(&pass->bullets->rows, pass->bullets->env, pass->block * BW_GRANULE + i, moment,
                bw_points_get(&pass->to, i));
    pass->report.first_death = bw_earlier(pass->report.first_death, moment);
    pass->report.doomed++;
}

#endif
