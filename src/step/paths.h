// The first half of the motion pass: the chords along which a block's bullets cross the step.
#ifndef BW_STEP_PATHS_H
#define BW_STEP_PATHS_H

#include "world/world.h"

/// Each mask has a bit for each row of the block.
typedef struct bw_paths {
    bw_points from, to;
    bw_points velocity; ///< At `to`, for a stepped type.
    bw_chords chords;
    const bw_type *type;
    uint32_t block;
    uint32_t clean; ///< The rows of `from` and `to` that hold numbers, if only stale ones.
    bool is_tested; ///< There are targets that its bullets can meet.
    bool is_flat;
    bw_lookahead ahead;

    uint32_t covered[BW_BLOCK_WORDS]; ///< The rows that the pass is for. The rest is among these.
    uint32_t
        skipped[BW_BLOCK_WORDS];    ///< Leaves that have nothing near, and are taken out of those.
    uint32_t swept[BW_BLOCK_WORDS]; ///< Those that have a chord.
    uint32_t unusual[BW_BLOCK_WORDS]; ///< It is for part of the step, or for another radius.
    uint32_t touching[BW_BLOCK_WORDS], ending[BW_BLOCK_WORDS], due[BW_BLOCK_WORDS];
} bw_paths;

// Each of these starts from `covered`, with the other masks empty.

void bw_paths_of_free(const bw_world *world, bw_paths *paths);

/// Also brings BW_HIDDEN and BW_UNPLACED up to date.
void bw_paths_of_trees(const bw_world *world, bw_paths *paths);

/// Moves the bullets that need no flight to the ends of their chords.
void bw_paths_commit(bw_world *world, const bw_paths *paths);

#endif
