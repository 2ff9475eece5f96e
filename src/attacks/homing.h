// Plans the arcs of steered bullets, with the targets that they home on.
#ifndef BW_ATTACKS_HOMING_H
#define BW_ATTACKS_HOMING_H

#include "attacks/bullet.h"
#include "bullets/steering.h"

/// A bullet that homes, or aims by a timer, takes this long, a little over 1/30 s, to notice that
/// its target has broken. So within a slice that is no longer, no bullet's course depends on what
/// another hits.
#define BW_REACTION ((bw_ticks)24000000)

/// Some rows of a block of steered bullets, and the time that they have to cross.
typedef struct bw_steered {
    uint32_t block;
    uint32_t *mask;
    bw_span span;
    const bw_forces *forces; ///< On their type.
    bool is_cut;             ///< As in bw_arc_plan.
} bw_steered;

/// Plans one more arc for each row whose arc ends before `moment`, and clears the others from the
/// mask. False if there is none. It writes only to the block.
bool bw_steer_once(bw_bullets *bullets, const bw_targets *targets, const bw_steered *steered,
                   bw_ticks moment);

/// Likewise for one row.
bool bw_steer_row(bw_bullets *bullets, const bw_targets *targets, uint32_t row, bw_span span,
                  bw_ticks moment);

/// Plans the first arc of a row that has just been anchored, if it needs one, to end by `end`. That
/// is no more than a substep ahead.
void bw_steer_row_briefly(bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                          bw_ticks end);

/// Plans a row's arcs in the slice until they reach `moment`.
void bw_steer_row_until(bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                        bw_ticks moment);

/// Whether bullets with no flight may yet be recycled on their way, or met by others if they form
/// `pairs`. Then their next arcs are not planned until that happens, or the slice ends.
BW_INLINE bool bw_arcs_wait(const bw_env *env, bool pairs) {
    return pairs || env->def.when_full == BW_FULL_RECYCLE;
}

/// Targets that broke at or after this still count for what a bullet chooses by the clock at
/// `moment`.
BW_INLINE bw_ticks bw_noticed_by(const bw_env *env, bw_ticks moment) {
    return bw_later(bw_earlier(moment - BW_REACTION, env->is_stepping ? env->slice.start : moment),
                    1);
}

/// What a bullet may choose among the targets in `groups`, at any distance.
BW_INLINE bw_choice bw_bullet_choice(const bw_bullets *bullets, uint32_t row, uint32_t groups) {
    bw_choice choice = {bw_bullet_filter(bullets, row, groups), BW_MAX_MAGNITUDE,
                        &bullets->passages, bullets->rows.records[row].id.index};
    choice.filter.meets_shooter = false;
    return choice;
}

#endif
