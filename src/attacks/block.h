// Evaluates a block of bullets at a moment. The motion pass and whatever reads the world between
// steps both go through this.
#ifndef BW_ATTACKS_BLOCK_H
#define BW_ATTACKS_BLOCK_H

#include "attacks/bullet.h"

/// A walk over the runs of a block in a tree. A run is ascending leaves of one branch and one age.
typedef struct bw_leaf_run {
    uint32_t owner, attack;
    uint32_t first, end; ///< Rows are counted within the block.
    bw_ticks born;       ///< The attack's age at which theirs was 0.
    float scale;         ///< From the formula of their radius.
    bw_frame frame;      ///< Open on the run's branch.

    const bw_bullets *bullets;
    uint32_t block, used;
    bool is_mixed, keeps;
    // Each of these has the bit of the row after the last too, and then a word more.
    uint32_t mask[BW_BLOCK_WORDS + 2], starts[BW_BLOCK_WORDS + 2];
} bw_leaf_run;

/// Prepares to visit the runs that have a row in `mask`.
BW_INLINE void bw_leaf_runs_begin(bw_leaf_run *run, const bw_bullets *bullets, uint32_t block,
                                  const uint32_t *mask) {
    run->bullets = bullets;
    run->used = bullets->rows.blocks[block].used;
    run->block = block;
    run->end = 0;
    BW_KERNEL_FOR(bullets->env->simd, bw_find_runs)
    (&bullets->attacks, &bullets->rows, block, run->starts);
    const uint32_t words = bw_block_words(&bullets->rows.blocks[block]);
    memcpy(run->mask, mask, words * sizeof *mask);
    run->mask[words] = run->mask[words + 1] = run->starts[words] = run->starts[words + 1] = 0;
    bw_bit_set(run->mask, run->used);
    bw_bit_set(run->starts, run->used);

    // Leaves that have changed type may have come in any order, and at any age.
    const bw_rows *const rows = &bullets->rows;
    const size_t first = (size_t)block * BW_GRANULE;
    run->is_mixed = rows->lists[rows->blocks[block].list].shuffled;
    run->keeps = bw_list_type(rows, rows->blocks[block].list)->keeps;
    for (uint32_t i = 1; run->is_mixed && i < run->used; i++) {
        if (rows->leaf[first + i] <= rows->leaf[first + i - 1] ||
            rows->born[first + i] != rows->born[first + i - 1] ||
            (run->keeps && !bw_kept_equal(&rows->kept[first + i], &rows->kept[first + i - 1]))) {
            bw_bit_set(run->starts, i);
        }
    }
}

/// The first bit from `from` on of a run's mask. It looks at 32 rows wherever they start, so that
/// its branch is well predicted.
BW_INLINE uint32_t bw_leaf_run_scan(const uint32_t *words, uint32_t from) {
    for (;; from += 32) {
        const uint32_t bits =
            (uint32_t)(((uint64_t)words[from / 32 + 1] << 32 | words[from / 32]) >> from % 32);
        if (bits != 0) {
            return from + bw_lowest_bit(bits);
        }
    }
}

/// Moves on to the next run, if there is one, and sets its rows and its owner.
BW_INLINE bool bw_leaf_runs_next(bw_leaf_run *run) {
    run->first = bw_leaf_run_scan(run->mask, run->end);
    if (run->first == run->used) {
        return false;
    }
    run->end = bw_leaf_run_scan(run->starts, run->first + 1);
    run->owner = run->bullets->rows.owner[run->block * BW_GRANULE + run->first];
    run->attack = bw_owner_attack(run->owner);
    return true;
}

/// Sets the rest of a run.
BW_INLINE void bw_leaf_run_open(bw_leaf_run *run) {
    const bw_rows *const rows = &run->bullets->rows;
    const uint32_t row = run->block * BW_GRANULE + run->first;
    run->born = run->is_mixed ? rows->born[row] : 0;
    run->scale = run->keeps ? bw_row_get_cold(rows, row)->scale : 1.0f;
    bw_frame_open(&run->frame, &run->bullets->attacks, run->owner);
}

/// The scale of a run's bullets, at the moment of its frame.
BW_INLINE float bw_leaf_run_scale(const bw_leaf_run *run) {
    return bw_scales_joined(run->frame.radius_scale, run->scale);
}

BW_INLINE bw_leaves bw_leaf_run_leaves(const bw_leaf_run *run) {
    const uint32_t *const numbers = run->bullets->rows.leaf + (size_t)run->block * BW_GRANULE;
    return (bw_leaves){run->attack, run->end - run->first, numbers + run->first};
}

/// Sets a run's frame to a moment of the step, and writes its leaves' positions unless `out` is
/// null.
BW_INLINE void bw_leaf_run_place(bw_leaf_run *run, bw_ticks moment, bw_points *out,
                                 bw_lookahead *ahead) {
    const bw_env *const env = run->bullets->env;
    const bw_leaves leaves = bw_leaf_run_leaves(run);
    bw_frame_set(&run->frame, &run->bullets->attacks, run->attack, env->step, moment);
    if (out != NULL) {
        BW_KERNEL_FOR(env->simd, bw_place_leaves)
        (&run->frame, leaves.numbers, leaves.count, out, run->first, ahead);
    }
}

/// The rows of a block of free bullets, from the first of `mask` on.
BW_INLINE bw_stretch bw_block_stretch(const bw_rows *rows, uint32_t block, const uint32_t *mask) {
    const bw_block *const own = &rows->blocks[block];
    return (bw_stretch){rows, bw_list_type(rows, own->list), block,
                        bw_bit_next(mask, 0, own->used) / BW_LANES * BW_LANES, own->used};
}

#endif
