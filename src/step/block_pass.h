// One block on its way through the motion pass.
#ifndef BW_STEP_BLOCK_PASS_H
#define BW_STEP_BLOCK_PASS_H

#include "attacks/bend.h"
#include "collision/probe.h"
#include "world/scratch.h"

/// Each mask has a bit for each row of the block, and zeros after those. So a loop over masks can
/// go to BW_BLOCK_WORDS, which compilers turn into a few vectors.
typedef struct bw_block_pass {
    bw_motion_input in;
    bw_bullets *bullets; ///< It writes only to the block's own rows.
    bool is_late;
    double fractions[2]; ///< Of the step, at the ends of the slice.

    const bw_type *type;
    uint32_t block, count;
    bool is_tested; ///< There are targets that its bullets can meet.
    bool senses;    ///< Targets that come near, or fields, may change them; or a forecast runs.
    bool pairs;     ///< They can meet other bullets.
    bool has_arcs;
    /// Its chords may be beyond reach. A parabola from the numbers that calls accept stays within
    /// that for as long as the clock runs.
    bool may_overflow;
    bool checks_starts; ///< Some of its bullets have not come from the end of the last slice.
    bool is_sampled;    ///< The broadphase is tuned by it.
    float radius;       ///< The largest.
    float sag;          ///< How far any of its paths may stray from its chord.
    bw_points from, to;
    uint32_t clean; ///< The rows of `from` and `to` that hold numbers, if only stale ones.
    bw_lookahead ahead;
    bw_block_report report;

    // Copies of the rows' own.
    uint32_t fresh[BW_BLOCK_WORDS], watched[BW_BLOCK_WORDS], passing[BW_BLOCK_WORDS];

    uint32_t covered[BW_BLOCK_WORDS];  ///< The rows that the pass is for. The rest are among these.
    uint32_t swept[BW_BLOCK_WORDS];    ///< Those that have a chord.
    uint32_t unusual[BW_BLOCK_WORDS];  ///< It is for part of the slice, or for another radius.
    uint32_t bent[BW_BLOCK_WORDS];     ///< A flight would cut it into several segments.
    uint32_t touching[BW_BLOCK_WORDS]; ///< Those that need a flight.
    uint32_t changing[BW_BLOCK_WORDS]; ///< Those whose timers fall due, and may need none.
    uint32_t inside[BW_BLOCK_WORDS];   ///< Those that have passages, and meet nothing new.
    uint32_t emerging[BW_BLOCK_WORDS]; ///< Those of `inside` that come out of one by the end.
    uint32_t expiring[BW_BLOCK_WORDS];
    uint32_t leaving[BW_BLOCK_WORDS]; ///< Those whose chords end outside the bounds.
} bw_block_pass;

// Each of these starts from `covered`, with the other masks empty. It lays the chords, screens
// them, and moves or dooms the bullets that need no flight.

void bw_move_free(bw_block_pass *pass);

/// Also brings BW_HIDDEN and BW_UNPLACED up to date.
void bw_move_trees(bw_block_pass *pass);

BW_INLINE uint32_t bw_pass_words(const bw_block_pass *pass) {
    return (pass->count + 31) / 32;
}

/// Copies the block's part of a mask of the rows.
BW_INLINE void bw_pass_read(const bw_block_pass *pass, bw_mask mask, uint32_t *copy) {
    const uint32_t *const words = pass->bullets->rows.masks[mask] + pass->block;
    const uint32_t count = bw_pass_words(pass);
    if (count == BW_BLOCK_WORDS) {
        memcpy(copy, words, BW_BLOCK_WORDS * sizeof *words);
        return;
    }
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        copy[word] = word < count ? words[word] : 0;
    }
}

BW_INLINE bool bw_any_row(const uint32_t *mask) {
    uint64_t pairs[BW_BLOCK_WORDS / 2];
    uint64_t any = 0;
    memcpy(pairs, mask, sizeof pairs);
    for (size_t i = 0; i < BW_COUNT_OF(pairs); i++) {
        any |= pairs[i];
    }
    return any != 0;
}

/// The next row of a mask of the block, or its count of rows.
BW_INLINE uint32_t bw_pass_next(const bw_block_pass *pass, const uint32_t *mask, uint32_t from) {
    return bw_bit_next(mask, from, pass->count);
}

/// Likewise from the start, for a mask that is mostly empty.
BW_INLINE uint32_t bw_pass_first(const bw_block_pass *pass, const uint32_t *mask) {
    return bw_any_row(mask) ? bw_pass_next(pass, mask, 0) : pass->count;
}

/// The moment at which a row's lifetime ends, or at which it starts the slice if that is later.
BW_INLINE bw_ticks bw_pass_expiry(const bw_block_pass *pass, uint32_t i) {
    const bw_bullets *const bullets = pass->bullets;
    const uint32_t row = pass->block * BW_GRANULE + i;
    const bw_ticks expiry = bw_later(bw_bullet_expiry(bullets, row), bullets->env->slice.start);
    return bw_bullet_attack(bullets, row) == BW_NONE
               ? bw_later(expiry, bw_row_anchor(&bullets->rows, row))
               : expiry;
}

/// Whether a row's chord is its whole path, with its type's radius.
BW_INLINE bool bw_pass_is_plain(const bw_block_pass *pass, const bw_chords *chords, uint32_t i) {
    return !bw_bit(pass->unusual, i) && bw_is_reachable(bw_columns_get(chords->from, i)) &&
           bw_is_reachable(bw_columns_get(chords->to, i));
}

/// A row's chord, for all of the slice and for any team.
BW_INLINE bw_probe bw_pass_probe(const bw_block_pass *pass, const bw_chords *chords, uint32_t i) {
    return (bw_probe){.sweep = {.from = bw_vec_from(bw_columns_get(chords->from, i)),
                                .to = bw_vec_from(bw_columns_get(chords->to, i)),
                                .radius = (double)pass->type->def.radius,
                                .start = pass->fractions[0],
                                .end = pass->fractions[1],
                                .filter = {.groups = pass->type->groups},
                                .keeps_clear = pass->type->may_bounce}};
}

/// Whether anything can happen to the block's bullets along their paths.
BW_INLINE bool bw_pass_is_screened(const bw_block_pass *pass) {
    return pass->is_tested || pass->senses || pass->pairs || pass->bullets->env->def.has_bounds;
}

#endif
