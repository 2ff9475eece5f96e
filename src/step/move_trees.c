// Takes a block of leaves through the motion pass, a run at a time.
#include "attacks/layers/fans.h"
#include "step/changes/timers.h"
#include "step/course.h"
#include "step/pairs/watch.h"
#include "step/screen.h"
#include "step/subtree_culling.h"

#include <float.h>

/// A block of leaves on its way.
typedef struct tree_pass {
    bw_block_pass *pass;
    bw_leaf_run run;
    const bw_type *type; ///< As the run has it.
    bool is_flat;
    uint32_t culled[BW_BLOCK_WORDS]; ///< Leaves that have nothing near, and are not placed.
    /// Leaves on a route, which a parameter or a reload may change before the next step.
    uint32_t routed[BW_BLOCK_WORDS];
} tree_pass;

BW_INLINE void mark(const tree_pass *t, uint32_t *mask, bool value) {
    bw_bits_put(mask, t->run.first, t->run.end, value);
}

/// Places the starts of a run's chords in its rows, which no other run's vectors may spill into.
static void place_starts(tree_pass *t, bw_ticks moment) {
    bw_block_pass *const pass = t->pass;
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t i = t->run.first;
    const uint32_t row = pass->block * BW_GRANULE + i;
    const size_t size = (t->run.end - i) * sizeof(float);
    bw_leaf_run_place(&t->run, moment, &pass->from, &pass->ahead);
    memcpy(rows->x + row, pass->from.x + i, size);
    memcpy(rows->y + row, pass->from.y + i, size);
    memcpy(rows->z + row, pass->from.z + i, size);
    pass->checks_starts = true;
}

BW_INLINE void place_ends(tree_pass *t, bw_ticks moment) {
    bw_leaf_run_place(&t->run, moment, &t->pass->to, &t->pass->ahead);
    t->is_flat &= t->run.frame.is_flat && bw_leaf_run_scale(&t->run) == 1.0f;
}

/// Allows for paths that bend for some seconds. Returns how far they may stray from their chords,
/// or 0 if a flight would take those for the paths.
BW_INLINE double allow_for_sag(bw_block_pass *pass, const bw_bend *bend, double seconds) {
    if (bw_segment_count(pass->type, bend, seconds) == 1) {
        return 0.0;
    }
    const double sag = bw_max(bw_bend_sag(bend, seconds), DBL_MIN);
    pass->sag = (float)bw_min(bw_max((double)pass->sag, sag), (double)BW_FARTHEST);
    return sag;
}

/// Likewise for how a run's paths bend and its bullets grow in a part of the slice.
BW_INLINE double allow_for_bend(tree_pass *t, bw_span part) {
    bw_block_pass *const pass = t->pass;
    bw_bend bend = bw_branch_bend(&pass->bullets->attacks, t->run.attack, &t->run.frame.varied,
                                  pass->bullets->env->step, part);
    bw_bend_rescale(&bend, t->run.scale);
    if (t->run.frame.varied.branch->resizes || t->run.scale != 1.0f) {
        pass->radius = (float)bw_max((double)pass->radius, (double)pass->type->reach * bend.scale);
        mark(t, pass->unusual, true);
    }
    const double sag =
        allow_for_sag(pass, &bend, (double)(part.end - part.start) * BW_SECONDS_PER_TICK);
    if (sag > 0.0) {
        mark(t, pass->bent, true);
    }
    return sag;
}

/// Screens a run that has breaks in `span` at once, from each to the next.
static void screen_between_breaks(tree_pass *t, bw_span span) {
    bw_block_pass *const pass = t->pass;
    uint32_t mask[BW_BLOCK_WORDS] = {0};
    mark(t, mask, true);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        mask[word] &= pass->covered[word];
    }
    for (bw_ticks moment = span.start; moment < span.end;) {
        bool jumps = false;
        const bw_span part = bw_attack_smooth_span(&pass->bullets->attacks, t->run.attack,
                                                   &t->run.frame.varied, span, moment, &jumps);
        place_starts(t, part.start);
        place_ends(t, jumps && part.end > part.start ? part.end - 1 : part.end);
        (void)allow_for_bend(t, part);
        bw_screen(pass, bw_block_positions(&pass->bullets->rows, pass->block), mask,
                  moment > span.start);
        moment = part.end;
    }
}

/// A run that is not simply active and smooth throughout the slice.
static void follow_window(tree_pass *t) {
    bw_block_pass *const pass = t->pass;
    const bw_attacks *const attacks = &pass->bullets->attacks;
    const bw_varied_branch *const varied = &t->run.frame.varied;
    const bw_window window =
        bw_window_of(&attacks->items[t->run.attack], varied->branch,
                     t->run.born + t->type->lifetime, pass->bullets->env->slice);
    bool sweeps = window.sweeps && window.active.start < window.active.end;
    bool jumps = false;
    mark(t, pass->unusual, true);
    if (sweeps) {
        (void)bw_attack_smooth_span(attacks, t->run.attack, varied, window.active,
                                    window.active.start, &jumps);
    }
    if (jumps) {
        screen_between_breaks(t, window.active);
        if (pass->pairs) {
            mark(t, pass->touching, true);
        }
        sweeps = false;
    } else if (sweeps) {
        place_starts(t, window.active.start);
        (void)allow_for_bend(t, window.active);
    }
    place_ends(t, sweeps && !window.shown ? window.active.end : window.stop);
    mark(t, pass->swept, sweeps);
    mark(t, pass->expiring, window.expires);
    if (window.releases || (window.expires && sweeps && !window.shown)) {
        mark(t, pass->touching, true);
    }
    mark(t, pass->bullets->rows.masks[BW_HIDDEN] + pass->block, !window.shown);
}

BW_INLINE bool has_timer_due(const bw_type *type, const bw_attack *attack, bw_ticks born,
                             bw_span slice) {
    if (type->first_timer == BW_NEVER) {
        return false;
    }
    const bw_ticks age = bw_attack_age(attack, slice.end) - born;
    return age >= type->first_timer &&
           bw_timer_ahead(type, bw_later(bw_attack_age(attack, slice.start) - born, 0)) <= age;
}

/// Whether a run's rows hold where its leaves are as the slice starts, unless its attack has
/// jumped.
BW_INLINE bool has_starts(const tree_pass *t) {
    const bw_rows *const rows = &t->pass->bullets->rows;
    return !bw_row_is(rows, t->pass->block * BW_GRANULE + t->run.first, BW_FRESH) &&
           bw_bit_next(rows->masks[BW_UNPLACED] + t->pass->block, t->run.first, t->run.end) ==
               t->run.end;
}

static void follow_run(tree_pass *t) {
    bw_block_pass *const pass = t->pass;
    const bw_bullets *const bullets = pass->bullets;
    const bw_attack *const attack = &bullets->attacks.items[t->run.attack];
    const bw_frame *const frame = &t->run.frame;
    const bw_branch *const branch = frame->varied.branch;
    const bw_span slice = bullets->env->slice;
    const bw_span ages = {bw_attack_age(attack, slice.start), bw_attack_age(attack, slice.end)};
    const bool is_due = has_timer_due(t->type, attack, t->run.born, slice);
    const bool has_route = bw_attack_has_route(&bullets->attacks, t->run.attack);
    if (has_route) {
        mark(t, t->routed, true);
    }
    if (has_route || attack->since > slice.start || ages.start < branch->active.start ||
        ages.end >= bw_earlier(t->run.born + t->type->lifetime,
                               bw_earlier(branch->active.end, branch->release)) ||
        (branch->has_breaks &&
         bw_branch_smooth_span(&frame->varied, ages.start, ages).end <= ages.end)) {
        mark(t, pass->touching, is_due);
        follow_window(t);
        return;
    }
    if (is_due) {
        mark(t, pass->changing, true);
    }
    const bool can_meet = bw_pass_is_screened(pass);
    const double sag = can_meet && (branch->bends || attack->moves || t->run.scale != 1.0f)
                           ? allow_for_bend(t, slice)
                           : 0.0;
    if (t->run.end - t->run.first >= BW_FEWEST_TO_CULL && !is_due && !pass->senses &&
        !pass->pairs && bw_leaves_can_be_culled(pass->in.targets, &t->run, pass->type, sag)) {
        mark(t, t->culled, true);
        return;
    }
    if (attack->jumped || !has_starts(t)) {
        place_starts(t, slice.start);
    }
    place_ends(t, slice.end);
}

/// Follows each run by itself, but for the small ones that only fly on.
static void follow_runs(tree_pass *t) {
    bw_block_pass *const pass = t->pass;
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_span slice = pass->bullets->env->slice;
    const bool all_have_starts =
        !pass->checks_starts && !bw_block_has(rows, pass->block, BW_UNPLACED);
    bw_type_room room;
    bw_fans fans;
    bw_leaf_runs_begin(&t->run, pass->bullets, pass->block, pass->covered);
    bw_fans_begin(&fans, &t->run, slice, &pass->to, &pass->ahead);
    fans.oldest = pass->type->lifetime;
    fans.bounds_bends = bw_pass_is_screened(pass);
    while (bw_leaf_runs_next(&t->run)) {
        if (t->run.end - t->run.first < BW_FEWEST_TO_CULL && (all_have_starts || has_starts(t)) &&
            !has_timer_due(pass->type, &pass->bullets->attacks.items[t->run.attack], 0, slice) &&
            bw_fans_take(&fans)) {
            continue;
        }
        bw_leaf_run_open(&t->run);
        t->type = t->run.keeps
                      ? bw_row_own_type(rows, pass->block * BW_GRANULE + t->run.first, &room)
                      : pass->type;
        follow_run(t);
    }
    bw_fans_end(&fans);
    t->type = NULL;
    if (allow_for_sag(pass, &fans.bend, (double)(slice.end - slice.start) * BW_SECONDS_PER_TICK) >
        0.0) {
        for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
            pass->bent[word] |= fans.bending[word];
        }
    }
}

/// Caches the ends of the chords in the rows. Those that a late pass covers are the last of their
/// list.
static void keep_ends(const tree_pass *t) {
    const bw_block_pass *const pass = t->pass;
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t i = bw_pass_next(pass, pass->covered, 0);
    const uint32_t row = pass->block * BW_GRANULE + i;
    const size_t size = (pass->count - i) * sizeof(float);
    memcpy(rows->x + row, pass->to.x + i, size);
    memcpy(rows->y + row, pass->to.y + i, size);
    memcpy(rows->z + row, pass->to.z + i, size);
    memcpy(rows->turns + row, pass->to.turns + i, size);
    bw_block *const block = &rows->blocks[pass->block];
    block->is_flat = t->is_flat && (block->is_flat || !pass->is_late);
}

void bw_move_trees(bw_block_pass *pass) {
    bw_rows *const rows = &pass->bullets->rows;
    tree_pass t;
    t.pass = pass;
    t.is_flat = true;
    memset(t.culled, 0, sizeof t.culled);
    memset(t.routed, 0, sizeof t.routed);
    memcpy(pass->swept, pass->covered, sizeof pass->swept);
    follow_runs(&t);
    // Runs have dead rows in them too.
    uint32_t any = 0;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        uint32_t *const unplaced = &rows->masks[BW_UNPLACED][pass->block + word];
        *unplaced = (*unplaced & ~pass->covered[word]) |
                    ((t.culled[word] | t.routed[word]) & pass->covered[word]);
        pass->covered[word] &= ~t.culled[word];
        pass->swept[word] &= pass->covered[word];
        rows->masks[BW_HIDDEN][pass->block + word] &= rows->masks[BW_LIVE][pass->block + word];
        any |= pass->covered[word];
    }
    if (any == 0) {
        memset(pass->touching, 0, sizeof pass->touching);
        return;
    }
    const bw_columns from = bw_block_positions(rows, pass->block);
    bw_ticks exits[BW_BLOCK_ROWS];
    bw_screen(pass, from, pass->swept, false);
    if (pass->pairs) {
        bw_pairs_note(pass, from);
    }
    bw_screen_watched(pass);
    bw_screen_exits(pass, from, exits);
    keep_ends(&t);
    bw_pass_doom(pass, exits);
}
