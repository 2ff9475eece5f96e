// Picks out the bullets that need a flight. It only ever errs toward one, and a flight on which
// nothing happens leaves a bullet just as the pass would have. So no result depends on how it is
// tuned.
#include "step/screen.h"
#include "step/changes/triggers.h"
#include "step/course.h"
#include "step/flight.h"
#include "step/forecast/observer.h"

/// So many rows near one target are worth screening together.
#define FEWEST_IN_GROUP 4u

/// Whether a bullet that the broadphase has let through needs a flight. Most are near misses.
static bool needs_flight(const bw_block_pass *pass, const bw_chords *chords, uint32_t i,
                         uint32_t only) {
    if (!bw_pass_is_plain(pass, chords, i)) {
        return true;
    }
    bw_probe probe = bw_pass_probe(pass, chords, i);
    double margin = bw_bit(pass->bent, i) ? (double)pass->sag + 8.0 * bw_skin(probe.sweep.to) : 0.0;
    if (pass->type->def.hitbox_length > 0.0f) {
        const double sag = bw_max(margin, bw_path_tolerance(probe.sweep.radius));
        margin += bw_probe_along_chord(&probe, 0.5 * (double)pass->type->def.hitbox_length,
                                       pass->has_arcs ? HUGE_VAL : sag);
    }
    if (!bw_probe_is_eventful(pass->in.targets, &probe, margin, only)) {
        return false;
    }
    // Only now is its record worth fetching.
    probe.sweep.filter =
        bw_bullet_filter(pass->bullets, pass->block * BW_GRANULE + i, pass->type->groups);
    return (probe.sweep.filter.shooter | probe.sweep.filter.team) == 0 ||
           bw_probe_is_eventful(pass->in.targets, &probe, margin, only);
}

/// A bullet of a block, as the context of unless_passing.
typedef struct passer {
    const bw_block_pass *pass;
    uint32_t slot;
} passer;

static double unless_passing(const void *context, uint32_t piece) {
    const passer *const of = context;
    const bw_targets *const targets = of->pass->in.targets;
    const bw_passage *const passage =
        bw_passages_find(&of->pass->bullets->passages, targets, of->slot,
                         bw_passage_piece(targets, of->pass->type, piece));
    return bw_passage_is(passage, targets, BW_PASSAGE_OPEN) ? BW_MISS : 0.0;
}

/// Whether a bullet is still in each of its open passages at the end of its chord, with no hit due.
static bool stays_inside(const bw_block_pass *pass, const bw_sweep *sweep, uint32_t row,
                         uint32_t slot) {
    const bw_targets *const targets = pass->in.targets;
    const bw_passages *const passages = &pass->bullets->passages;
    const bool by_part = pass->type->def.pierce.by_part != 0;
    bool is_open = false;
    for (uint32_t i = bw_passages_first(passages, slot); i != BW_NONE;
         i = passages->items[i].next) {
        const bw_passage *const passage = &passages->items[i];
        if (passage->flags != BW_PASSAGE_SHOT &&
            passage->generation != bw_piece_generation(targets, passage->piece)) {
            return false;
        }
        if ((passage->flags & BW_PASSAGE_OPEN) == 0) {
            continue;
        }
        // It could leave, and come back to, what turns or has several walls.
        const bw_piece *const piece = &targets->pieces[passage->piece];
        if (piece->turn > 0.0f || targets->pieces[piece->target].turn > 0.0f ||
            (by_part && piece->solid.form == BW_FORM_SURFACE) ||
            (passage->due < BW_NEVER &&
             bw_bullet_moment(pass->bullets, row, passage->due) <= pass->bullets->env->slice.end) ||
            !bw_sphere_is_passing(targets, passage->piece, by_part,
                                  bw_lerp(sweep->from, sweep->to, 1.0),
                                  sweep->radius + (double)passage->margin, sweep->end)) {
            return false;
        }
        is_open = true;
    }
    return is_open;
}

/// Whether a flight would do nothing to a bullet that has open passages.
static bool is_idle_inside(const bw_block_pass *pass, const bw_chords *chords, uint32_t i,
                           uint32_t only) {
    const uint32_t row = pass->block * BW_GRANULE + i;
    const passer bullet = {pass, pass->bullets->rows.records[row].id.index};
    bw_probe probe = bw_pass_probe(pass, chords, i);
    probe.sweep.filter = bw_bullet_filter(pass->bullets, row, pass->type->groups);
    probe.earliest = unless_passing;
    probe.context = &bullet;
    return bw_pass_is_plain(pass, chords, i) && !bw_bit(pass->bent, i) &&
           stays_inside(pass, &probe.sweep, row, bullet.slot) &&
           !bw_probe_is_eventful(pass->in.targets, &probe, bw_type_overhang(pass->type), only);
}

/// Whether a bullet's only passage is through a target, and has no hit due.
BW_INLINE bool only_passes(const bw_block_pass *pass, uint32_t slot, uint32_t target) {
    const bw_passages *const passages = &pass->bullets->passages;
    const uint32_t first = bw_passages_first(passages, slot);
    const bw_passage *const passage = first != BW_NONE ? &passages->items[first] : NULL;
    return passage != NULL && passage->next == BW_NONE && passage->piece == target &&
           passage->due >= BW_NEVER && bw_passage_is(passage, pass->in.targets, BW_PASSAGE_OPEN);
}

/// Takes the rows of `group` out of `near` to which the one target near them can do nothing.
static void screen_group(bw_block_pass *pass, const bw_chords *chords, uint32_t target,
                         const uint32_t *group, uint32_t *near) {
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    const uint32_t *const passing = pass->bullets->rows.masks[BW_PASSING] + pass->block;
    const uint32_t team = pass->in.targets->items[target].team;
    uint32_t clear[BW_BLOCK_WORDS] = {0};
    uint32_t within[BW_BLOCK_WORDS] = {0};
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_screen_about)
    (pass, chords, target, group, clear, within);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        uint32_t inside = 0;
        for (uint32_t bits = within[word] & passing[word]; bits != 0; bits &= bits - 1) {
            inside |= only_passes(pass, records[word * 32 + bw_lowest_bit(bits)].id.index, target)
                          ? bits & (0u - bits)
                          : 0;
        }
        uint32_t spared = clear[word];
        for (uint32_t bits = team != 0 ? group[word] & ~spared : 0; bits != 0; bits &= bits - 1) {
            const bw_record *const record = &records[word * 32 + bw_lowest_bit(bits)];
            spared |= record->team == team && (record->flags & BW_MEETS_SHOOTER) == 0
                          ? bits & (0u - bits)
                          : 0;
        }
        pass->inside[word] |= inside;
        near[word] &= ~(inside | (spared & ~passing[word]));
    }
}

/// Screens the rows of `near` together that have the same target for their only one, while they are
/// many.
static void screen_groups(bw_block_pass *pass, const bw_chords *chords, const uint32_t *only,
                          uint32_t *near) {
    const bw_targets *const targets = pass->in.targets;
    uint32_t left[BW_BLOCK_WORDS] = {0};
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        left[word] = near[word] & ~pass->unusual[word];
    }
    for (uint32_t misses = 0, i = bw_pass_next(pass, left, 0); misses < 2 && i < pass->count;
         i = bw_pass_next(pass, left, i)) {
        const uint32_t place = only[i];
        uint32_t group[BW_BLOCK_WORDS] = {0};
        uint32_t count = 0;
        for (uint32_t word = i / 32; word < bw_pass_words(pass); word++) {
            uint32_t same = 0;
            for (uint32_t bits = left[word]; bits != 0; bits &= bits - 1) {
                same |= only[word * 32 + bw_lowest_bit(bits)] == place ? bits & (0u - bits) : 0;
            }
            group[word] = same;
            left[word] &= ~same;
            count += bw_count_bits(same);
        }
        misses += count < FEWEST_IN_GROUP ? 1 : 0;
        if (count >= FEWEST_IN_GROUP && place != BW_NONE &&
            bw_index_set_has(&targets->pool.taken, targets->order[place].index)) {
            screen_group(pass, chords, targets->order[place].index, group, near);
        }
    }
}

/// Whether the one target near a row is a plain ball that it misses, or stays inside if it
/// `passes`. Most of a horde's near misses end here.
BW_INLINE bool is_calm_by_ball(const bw_block_pass *pass, const bw_chords *chords, uint32_t i,
                               uint32_t place, bool passes) {
    const bw_targets *const targets = pass->in.targets;
    const uint32_t target = targets->order[place].index;
    const bw_piece *const own = &targets->pieces[target];
    if (!targets->items[target].is_ball || targets->items[target].graze_radius > 0.0f ||
        own->solid.form != BW_FORM_ROUND || bw_bit(pass->unusual, i)) {
        return false;
    }
    const bw_vec end = bw_vec_from(bw_columns_get(chords->to, i));
    const bw_vec from = bw_sub(bw_vec_from(bw_columns_get(chords->from, i)),
                               bw_target_origin(own, pass->fractions[0]));
    const bw_vec to = bw_sub(end, bw_target_origin(own, pass->fractions[1]));
    const double slack = (double)pass->sag + 16.0 * bw_skin(end);
    if (passes) {
        const double inner =
            bw_max((double)own->solid.radius + (double)pass->type->def.radius - slack, 0.0);
        return bw_max(bw_dot(from, from), bw_dot(to, to)) < inner * inner &&
               only_passes(pass, pass->bullets->rows.records[pass->block * BW_GRANULE + i].id.index,
                           target);
    }
    const double outer = (double)own->solid.radius + (double)pass->radius + slack;
    const bw_vec nearest = bw_nearest_on_segment(from, to, bw_vec_of(0.0, 0.0, 0.0));
    return bw_dot(nearest, nearest) > outer * outer;
}

static void screen_targets(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    const uint32_t *const passing = pass->bullets->rows.masks[BW_PASSING] + pass->block;
    uint32_t near[BW_BLOCK_WORDS];
    uint32_t only[BW_BLOCK_ROWS];
    memcpy(near, mask, sizeof near);
    if (pass->is_sampled) {
        pass->report.reach = bw_chords_reach(chords, mask);
    }
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_broadphase_filter)
    (pass->in.broadphase, pass->in.targets, chords, pass->type->groups, near, only);
    uint32_t count = 0;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        near[word] &= ~pass->touching[word];
        count += near[word] != 0 ? bw_count_bits(near[word]) : 0;
    }
    pass->report.candidates = (uint16_t)(pass->report.candidates + count);
    if (count >= FEWEST_IN_GROUP) {
        screen_groups(pass, chords, only, near);
    }
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        for (uint32_t bits = near[word]; bits != 0; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            const bool is_calm =
                only[i] != BW_NONE && is_calm_by_ball(pass, chords, i, only[i], bw_bit(passing, i));
            if (bw_bit(passing, i)) {
                bw_bit_put(pass->inside, i, is_calm || is_idle_inside(pass, chords, i, only[i]));
            } else if (!is_calm && needs_flight(pass, chords, i, only[i])) {
                bw_bit_set(pass->touching, i);
            }
        }
    }
}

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
    const bw_box bounds = bounds_grown(def, 0.0f);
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
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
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
        screen_targets(pass, &chords, mask);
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
    // A parabola from the numbers that calls accept stays finite for as long as the clock runs.
    if (bw_list_is_tree(rows->blocks[pass->block].list) || pass->has_arcs) {
        screen_overflow(pass, &chords, mask);
    }
}

void bw_screen_watched(bw_block_pass *pass) {
    const uint32_t *const watched = pass->bullets->rows.masks[BW_WATCHED] + pass->block;
    const uint32_t *const passing = pass->bullets->rows.masks[BW_PASSING] + pass->block;
    const uint32_t is_eventful = pass->type->has_last_effect ? ~0u : 0u;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t changing = pass->changing[word] & pass->covered[word];
        pass->changing[word] = pass->is_late ? 0 : changing;
        pass->touching[word] |=
            changing & (pass->is_late ? ~0u : pass->expiring[word] | pass->leaving[word]);
        pass->touching[word] = pass->covered[word] & (pass->touching[word] | watched[word] |
                                                      (passing[word] & ~pass->inside[word]) |
                                                      (pass->expiring[word] & is_eventful));
        pass->expiring[word] &= pass->covered[word] & ~pass->touching[word];
        pass->leaving[word] &= pass->covered[word] & ~pass->touching[word];
    }
}

void bw_screen_exits(bw_block_pass *pass, bw_columns from, bw_ticks *moments) {
    const bw_env *const env = pass->bullets->env;
    for (uint32_t i = bw_pass_next(pass, pass->leaving, 0); i < pass->count;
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
