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

/// Dooms the rows that are expiring, or leaving at their `exits`, at the ends of their chords.
void bw_pass_doom(bw_block_pass *pass, const bw_ticks *exits);

#endif
