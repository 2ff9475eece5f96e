// Picks out the bullets that need a flight. It only ever errs toward one, and a flight on which
// nothing happens leaves a bullet just as the pass would have. So no result depends on how it is
// tuned.
#include "step/screen.h"
#include "step/changes/triggers.h"
#include "step/course.h"
#include "step/forecast/observer.h"
#include "step/screen_targets.h"

static void find_inside(const bw_block_pass *pass, bw_columns points, const bw_box *box,
                        uint32_t *inside) {
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_points_inside)(points, pass->count, box, inside);
}

/// The bounds, grown by `margin`. A flat game's stay flat, since its paths bend within their plane.
static bw_box bounds_grown(const bw_world_def *def, float margin) {
    bw_box box = bw_box_of(bw_vec_from(def->bounds_min), bw_vec_from(def->bounds_max));
    for (int axis = 0; axis < 3; axis++) {
        const float own = box.high[axis] > box.low[axis] ? margin : 0.0f;
        box.low[axis] -= own;
        box.high[axis] += own;
    }
    return box;
}

/// How far from the bounds a chord must keep for its path to be on the same side of them.
static float bounds_margin(const bw_block_pass *pass) {
    const bw_world_def *const def = &pass->bullets->env->def;
    const bw_vec corner = bw_vec_max(bw_vec_abs(bw_vec_from(def->bounds_min)),
                                     bw_vec_abs(bw_vec_from(def->bounds_max)));
    return pass->sag + (float)(8.0 * bw_skin(bw_vec_min(corner, bw_vec_of(1e4, 1e4, 1e4))));
}

/// Sends the rows of `mask` that may come within the bounds to flights, unless they start there.
static void screen_entries(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask,
                           bool follow) {
    const bw_world_def *const def = &pass->bullets->env->def;
    uint32_t *const entered = pass->bullets->rows.masks[BW_ENTERED] + pass->block;
    uint32_t outside[BW_BLOCK_WORDS] = {0};
    uint32_t any = 0;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        outside[word] = mask[word] & ~entered[word];
        any |= outside[word];
    }
    if (any == 0) {
        return;
    }
    uint32_t found[BW_BLOCK_WORDS] = {0};
    // The chord of an arc only starts near the bullet.
    const bw_box bounds = bounds_grown(def, pass->has_arcs ? -bounds_margin(pass) : 0.0f);
    const bw_box near = bounds_grown(def, bounds_margin(pass));
    if (!follow) {
        find_inside(pass, chords->from, &bounds, found);
    }
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        entered[word] |= outside[word] & found[word];
        outside[word] &= ~found[word];
    }
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_chords_overlap)(&near, chords, outside, found);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        pass->touching[word] |= found[word];
    }
}

/// Finds the rows of `mask` that leave the bounds. A flight must follow all but plain chords.
static void screen_exits(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    const bw_world_def *const def = &pass->bullets->env->def;
    const bw_box bounds = bounds_grown(def, 0.0f);
    uint32_t inside[BW_BLOCK_WORDS] = {0};
    uint32_t is_bent = 0;
    find_inside(pass, chords->to, &bounds, inside);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t outside = mask[word] & ~inside[word];
        pass->leaving[word] |= outside;
        pass->touching[word] |=
            outside & (pass->type->has_edges ? ~0u : pass->unusual[word] | pass->bent[word]);
        is_bent |= mask[word] & pass->bent[word];
    }
    const bw_box clear = bounds_grown(def, -bounds_margin(pass));
    const struct {
        bool is_needed;
        bw_columns points;
        const bw_box *box;
        const uint32_t *rows;
    } tests[] = {{pass->checks_starts, chords->from, &bounds, mask},
                 {is_bent != 0, chords->from, &clear, pass->bent},
                 {is_bent != 0, chords->to, &clear, pass->bent}};
    for (size_t i = 0; i < BW_COUNT_OF(tests); i++) {
        if (tests[i].is_needed) {
            find_inside(pass, tests[i].points, tests[i].box, inside);
            for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
                pass->touching[word] |= mask[word] & tests[i].rows[word] & ~inside[word];
            }
        }
    }
}

/// Sends the rows of `mask` that may cross the bounds to flights, for a type that they do not end.
static void screen_edges(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    const bw_world_def *const def = &pass->bullets->env->def;
    const bw_box near = bounds_grown(def, bounds_margin(pass));
    const bw_box clear = bounds_grown(def, -bounds_margin(pass));
    uint32_t found[3][BW_BLOCK_WORDS] = {{0}};
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_chords_overlap)(&near, chords, mask, found[0]);
    find_inside(pass, chords->from, &clear, found[1]);
    find_inside(pass, chords->to, &clear, found[2]);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        pass->touching[word] |= found[0][word] & ~(found[1][word] & found[2][word]);
    }
}

/// Sends the rows of `mask` that may go beyond reach to flights, which end them there.
static void screen_overflow(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    const float far = 0.5f * BW_FARTHEST - pass->sag;
    const bw_box reachable = {{-far, -far, -far}, {far, far, far}};
    uint32_t inside[BW_BLOCK_WORDS] = {0};
    find_inside(pass, chords->to, &reachable, inside);
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        pass->touching[word] |= mask[word] & ~inside[word];
    }
}

void bw_screen(bw_block_pass *pass, bw_columns from, const uint32_t *mask, bool follow) {
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_chords chords = {from, bw_points_columns(&pass->to), pass->count,
                              pass->radius + pass->sag, &pass->ahead};
    const uint32_t culling =
        pass->bullets->env->def.has_bounds ? pass->type->def.culling : BW_CULL_NEVER;
    if (pass->is_tested) {
        bw_screen_targets(pass, &chords, mask);
    }
    if (pass->bullets->observer != NULL) {
        bw_observer_screen(pass->bullets->observer, pass, &chords, mask);
    }
    if (pass->senses) {
        bw_triggers_screen(pass, &chords, mask);
    }
    if (culling == BW_CULL_NEVER && pass->type->has_edges && pass->bullets->env->def.has_bounds) {
        screen_edges(pass, &chords, mask);
    }
    if (culling == BW_CULL_OUTSIDE) {
        screen_exits(pass, &chords, mask);
        return;
    }
    if (culling == BW_CULL_AFTER_ENTRY) {
        uint32_t entered[BW_BLOCK_WORDS] = {0};
        screen_entries(pass, &chords, mask, follow);
        for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
            entered[word] = mask[word] & rows->masks[BW_ENTERED][pass->block + word];
        }
        screen_exits(pass, &chords, entered);
    }
    if (pass->may_overflow) {
        screen_overflow(pass, &chords, mask);
    }
}

void bw_screen_watched(bw_block_pass *pass) {
    const uint32_t is_eventful = pass->type->has_last_effect ? ~0u : 0u;
    const uint32_t is_late = pass->is_late ? ~0u : 0u;
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        const uint32_t changing = pass->changing[word] & pass->covered[word];
        const uint32_t dying = pass->expiring[word] | pass->leaving[word];
        const uint32_t touching =
            pass->covered[word] &
            (pass->touching[word] | pass->watched[word] | (changing & (is_late | dying)) |
             (pass->passing[word] & ~pass->inside[word]) |
             (pass->emerging[word] & (changing | dying)) | (pass->expiring[word] & is_eventful));
        pass->changing[word] = changing & ~is_late;
        pass->touching[word] = touching;
        pass->emerging[word] &= ~touching;
        pass->expiring[word] &= pass->covered[word] & ~touching;
        pass->leaving[word] &= pass->covered[word] & ~touching;
    }
}

void bw_screen_exits(bw_block_pass *pass, bw_columns from, bw_ticks *moments) {
    const bw_env *const env = pass->bullets->env;
    for (uint32_t i = bw_pass_first(pass, pass->leaving); i < pass->count;
         i = bw_pass_next(pass, pass->leaving, i + 1)) {
        const bw_vec start = bw_vec_from(bw_columns_get(from, i));
        const bw_vec3 end = bw_points_get(&pass->to, i);
        double exit = 1.0;
        if (bw_is_reachable(end)) {
            const bw_crossing crossing = bw_cross_bounds(&env->def, start, bw_vec_from(end));
            exit = crossing.entry > 0.0 ? 0.0 : crossing.exit;
        }
        bw_points_put(&pass->to, i, bw_vec3_from(bw_lerp(start, bw_vec_from(end), exit)));
        moments[i] = bw_span_moment(env->slice, exit);
    }
}

void bw_pass_doom(bw_block_pass *pass, const bw_ticks *exits) {
    uint32_t dying[BW_BLOCK_WORDS];
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        dying[word] = pass->expiring[word] | pass->leaving[word];
    }
    for (uint32_t i = bw_pass_first(pass, dying); i < pass->count;
         i = bw_pass_next(pass, dying, i + 1)) {
        const bw_ticks moment = bw_bit(pass->leaving, i) ? exits[i] : bw_pass_expiry(pass, i);
        bw_row_doom(&pass->bullets->rows, pass->bullets->env, pass->block * BW_GRANULE + i, moment,
                    bw_points_get(&pass->to, i));
        pass->report.first_death = bw_earlier(pass->report.first_death, moment);
        pass->report.doomed++;
    }
}
