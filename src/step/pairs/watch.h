// Keeps the grids of the bullets that can meet others, and gives a flight to those that may.
//
// Such a bullet can be met by one that is fired, or changes course, in mid-slice. So the motion
// pass neither dooms it nor flies its arcs, and it is not changed in bulk.
#ifndef BW_STEP_PAIRS_WATCH_H
#define BW_STEP_PAIRS_WATCH_H

#include "step/block_pass.h"
#include "step/contact_pass.h"

/// Readies a slice's motion pass, in which bullets of `groups` may be shot.
void bw_pairs_prepare(bw_pairs *pairs, bw_bullets *bullets, uint32_t groups);

/// Keeps the chords of a screened block, which start at `from`, and adds the rows to `touching`
/// that the pass must leave alone.
void bw_pairs_note(bw_block_pass *pass, bw_columns from);

/// Files the victims after a slice's motion pass, and adds the shooters near them to BW_TOUCHING.
void bw_pairs_screen(bw_contact_pass *pass, bw_motion_pass *motion);

/// Ends the slice, after which the chords no longer follow their rows.
void bw_pairs_finish(bw_contact_pass *pass);

/// Readies a bullet for its first flight of the slice, and returns whether that `seeks`.
bool bw_pairs_set_off(bw_contact_pass *pass, uint32_t row, bool is_late);

/// Follows a bullet onto its course at the present moment. Unless it `has_turned`, that is the next
/// stretch of the same path.
void bw_pairs_follow(bw_contact_pass *pass, uint32_t row, bool has_turned);

/// Brings the arcs of a bullet that has no flight up to the moment that the pass has reached.
void bw_pairs_catch_up(bw_contact_pass *pass, uint32_t row);

#endif
