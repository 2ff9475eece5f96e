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

/// Dooms a row of the block at the end of its chord.
BW_INLINE void bw_pass_doom(bw_block_pass *pass, uint32_t i, bw_ticks moment) {
    bw_row_doom(&pass->bullets->rows, pass->bullets->env, pass->block * BW_GRANULE + i, moment,
                bw_points_get(&pass->to, i));
    pass->report.first_death = bw_earlier(pass->report.first_death, moment);
    pass->report.doomed++;
}

#endif
