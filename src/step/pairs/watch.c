// Files chords, and rouses the bullets near them.
#include "step/pairs/watch.h"
#include "attacks/homing.h"
#include "step/pairs/meeting.h"

/// Blocks that a thread claims at once.
#define GRAIN 2u

static const bw_chord no_chord = {.radius = -1.0f};

void bw_pairs_prepare(bw_pairs *pairs, bw_bullets *bullets, uint32_t groups) {
    pairs->groups = groups;
    pairs->now = 0;
    if (groups != 0) {
        memset(pairs->kept, 0, bullets->rows.granules.capacity * sizeof(uint32_t));
    }
    if (bullets->passages.shots > 0) {
        bw_passages_prune_shots(&bullets->passages, &bullets->rows);
    }
}

void bw_pairs_note(bw_block_pass *pass, bw_columns from) {
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        pass->touching[word] |=
            pass->covered[word] &
            (pass->is_late ? ~0u
                           : pass->changing[word] | pass->expiring[word] | pass->leaving[word]);
        pass->changing[word] = 0;
    }
    if (!pass->is_late) {
        const bw_block_paths paths = {from,        bw_points_columns(&pass->to),
                                      pass->count, pass->radius + pass->sag,
                                      pass->swept, pass->unusual};
        pass->report.extent =
            BW_KERNEL_FOR(pass->bullets->env->simd, bw_chords_keep)(
                &paths, pass->in.pairs->chords + (size_t)pass->block * BW_GRANULE) /
            (float)bw_max_u32(pass->report.moved, 1);
        memcpy(pass->in.pairs->kept + pass->block, pass->covered,
               bw_pass_words(pass) * sizeof(uint32_t));
        pass->report.has_arcs = pass->has_arcs;
    }
}

/// The living rows of a block that have been given a chord, but for those of a mask.
static bw_chord_rows rows_with_chords(const bw_pairs *pairs, const bw_rows *rows, uint32_t block,
                                      const uint32_t *except) {
    bw_chord_rows found = {block, bw_block_words(&rows->blocks[block]), {0}};
    for (uint32_t word = block; word < block + found.words; word++) {
        found.mask[word - block] = rows->masks[BW_LIVE][word] & pairs->kept[word] & ~except[word];
    }
    return found;
}

static bw_pair_side side_of_block(const bw_contact_pass *pass, uint32_t block) {
    const bw_rows *const rows = &pass->bullets->rows;
    return bw_side_of(bw_list_type(rows, rows->blocks[block].list), pass->scratch->pairs.groups);
}

static void fill_grid(bw_contact_pass *pass, bw_pair_side side) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    const bw_rows *const rows = &pass->bullets->rows;
    uint32_t count = 256;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        count += bw_side_of(bw_list_type(rows, rows->order[i]), pairs->groups) == side
                     ? rows->lists[rows->order[i]].live
                     : 0;
    }
    bw_chord_grid_reset(&pairs->grids[side], rows->granules.capacity, count, pairs->cell_width);
    for (uint32_t i = 0; i < rows->list_count; i++) {
        for (uint32_t block = rows->lists[rows->order[i]].head;
             block != BW_NONE && side_of_block(pass, block) == side;
             block = rows->blocks[block].next) {
            // Shooters are filed in mid-slice, when some may have been victims.
            const bw_chord_rows own =
                rows_with_chords(pairs, rows, block, pairs->grids[BW_VICTIMS].filed);
            BW_KERNEL_FOR(pass->env->simd, bw_chords_file)(&pairs->grids[side], &own);
        }
    }
}

static void need_shooters(bw_contact_pass *pass) {
    if (!pass->scratch->pairs.has_shooters) {
        pass->scratch->pairs.has_shooters = true;
        fill_grid(pass, BW_SHOOTERS);
    }
}

/// Whether any living bullet is of a type that those of a list can hit.
static bool has_prey(const bw_rows *rows, uint32_t list) {
    bool found = false;
    for (uint32_t i = 0; i < rows->list_count && !found; i++) {
        found = (bw_list_type(rows, rows->order[i])->traits.shootable.group &
                 bw_list_type(rows, list)->def.hurts) != 0 &&
                bw_list_type_id(rows, rows->order[i]).index != bw_list_type_id(rows, list).index;
    }
    return found;
}

/// The shooters of a block, while they are screened.
typedef struct hunt {
    bw_bullets *bullets;
    bw_block_report *report;
} hunt;

static void mark_shooter(void *context, uint32_t row, uint32_t victim) {
    const hunt *const h = context;
    bw_rows *const rows = &h->bullets->rows;
    // Most of those that come so near do meet.
    bw_row_prefetch(rows, row);
    bw_row_prefetch(rows, victim);
    bw_prefetch(&rows->cold[victim]);
    bw_prefetch(&rows->cold[victim].damage);
    if (!bw_row_is(rows, row, BW_TOUCHING) &&
        bw_shot_due(h->bullets, row, victim) <= h->bullets->env->slice.end) {
        bw_bit_set(rows->masks[BW_TOUCHING], row);
        h->report->has_touching = true;
    }
}

static void screen_blocks(void *data, uint32_t first, uint32_t end) {
    const bw_motion_pass *const motion = data;
    const bw_rows *const rows = &motion->bullets->rows;
    for (uint32_t i = first; i < end; i++) {
        if (has_prey(rows, rows->blocks[motion->blocks[i]].list)) {
            const bw_chord_rows own = rows_with_chords(motion->in.pairs, rows, motion->blocks[i],
                                                       rows->masks[BW_TOUCHING]);
            BW_KERNEL_FOR(motion->bullets->env->simd, bw_chords_search)
            (&motion->in.pairs->grids[BW_VICTIMS], &own, mark_shooter,
             &(hunt){motion->bullets, &motion->reports[i]});
        }
    }
}

/// Takes a row out of the grid that it is filed in, and returns the side of that.
static bw_pair_side drop(bw_pairs *pairs, uint32_t row) {
    if (bw_chord_grid_drop(&pairs->grids[BW_VICTIMS], row)) {
        return BW_VICTIMS;
    }
    return pairs->has_shooters && bw_chord_grid_drop(&pairs->grids[BW_SHOOTERS], row) ? BW_SHOOTERS
                                                                                      : BW_NO_SIDE;
}

/// Gives a row another chord, and files that on a side.
static void put_chord(bw_pairs *pairs, uint32_t row, const bw_chord *chord, bw_pair_side side) {
    (void)drop(pairs, row);
    pairs->chords[row] = *chord;
    bw_bit_set(pairs->kept, row);
    if (chord->radius >= 0.0f &&
        (side == BW_VICTIMS || (side == BW_SHOOTERS && pairs->has_shooters))) {
        bw_chord_grid_file(&pairs->grids[side], row);
    }
}

static const bw_chord *chord_of(const bw_pairs *pairs, uint32_t row) {
    return bw_bit(pairs->kept, row) ? &pairs->chords[row] : &no_chord;
}

static void move_chord(void *pairs, uint32_t from, uint32_t to) {
    put_chord(pairs, to, chord_of(pairs, from), drop(pairs, from));
}

void bw_pairs_screen(bw_contact_pass *pass, bw_motion_pass *motion) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    bw_reaches extents[BW_NO_SIDE + 1] = {{.total = 0}, {.total = 0}, {.total = 0}};
    pairs->has_arcs = false;
    for (uint32_t i = 0; i < motion->block_count && !motion->is_late; i++) {
        const bw_block_report *const report = &motion->reports[i];
        const bw_pair_side side = side_of_block(pass, motion->blocks[i]);
        bw_reaches_add(&extents[side], report->extent, report->moved);
        pairs->has_arcs |= side == BW_VICTIMS && report->has_arcs;
    }
    const float victim = bw_reaches_ordinary(&extents[BW_VICTIMS]);
    const float both = victim + fmaxf(victim, bw_reaches_ordinary(&extents[BW_SHOOTERS]));
    pairs->cell_width = both > 0.0f ? 3.0f * both : 1.0f;
    pairs->has_shooters = false;
    pairs->now = pass->env->slice.start;
    memset(pairs->stirred, 0, ((size_t)pass->env->def.max_bullets / 32 + 1) * sizeof(uint32_t));
    fill_grid(pass, BW_VICTIMS);
    pass->bullets->rows.listener = (bw_move_listener){move_chord, pairs};
    if (!motion->is_late && extents[BW_VICTIMS].total > 0) {
        bw_job_run(&pass->env->def.workers, screen_blocks, motion, motion->block_count, GRAIN);
    }
}

void bw_pairs_finish(bw_contact_pass *pass) {
    pass->bullets->rows.listener.on_move = NULL;
}

/// A bullet that rouses those near it.
typedef struct caller {
    bw_contact_pass *pass;
    uint32_t row;
    bool mows;
} caller;

static void rouse(void *context, uint32_t query, uint32_t row) {
    (void)query;
    const caller *const by = context;
    const bw_bullets *const bullets = by->pass->bullets;
    const bw_ticks end = bullets->env->slice.end;
    if (bw_is_in_play(bullets, row) &&
        (by->mows || (!bw_row_is(&bullets->rows, row, BW_TOUCHING) &&
                      bw_row_arc_end(&bullets->rows, row) < end)) &&
        bw_earlier(bw_shot_due(bullets, by->row, row), bw_shot_due(bullets, row, by->row)) <= end) {
        bw_index_set_put(&by->pass->scratch->pairs.roused, bullets->rows.records[row].id.index,
                         true);
    }
}

/// Rouses the bullets near a row's chord whose arcs end in the slice, or all if it mows.
static void rouse_near(bw_contact_pass *pass, uint32_t row, bool shooters_too) {
    const bw_pairs *const pairs = &pass->scratch->pairs;
    const bw_chord *const chord = chord_of(pairs, row);
    caller by = {pass, row, bw_type_mows(bw_bullet_type(pass->bullets, row))};
    if (chord->radius >= 0.0f && (by.mows || pairs->has_arcs)) {
        bw_chord_grid_search(&pairs->grids[BW_VICTIMS], chord, 0, rouse, &by);
    }
    if (chord->radius >= 0.0f && shooters_too) {
        bw_chord_grid_search(&pairs->grids[BW_SHOOTERS], chord, 0, rouse, &by);
    }
}

/// A chord for what is left of a bullet's present course. `is_held` tells whether `old` holds that.
static bw_chord chord_ahead(const bw_contact_pass *pass, uint32_t row, const bw_chord *old,
                            bool *is_held) {
    const bw_span slice = pass->env->slice;
    bw_vec low = bw_vec_of(HUGE_VAL, HUGE_VAL, HUGE_VAL);
    bw_vec high = bw_scale(low, -1.0);
    double radius = -1.0;
    bw_legs legs;
    for (bw_legs_begin(&legs, pass->bullets, row, (bw_span){pass->scratch->pairs.now, slice.end});
         bw_legs_next(&legs);) {
        const double reach = legs.sweep.radius + legs.sweep.half_length;
        for (size_t i = 0; i < 2 && bw_is_reachable(legs.ends[i].center); i++) {
            const bw_vec center = bw_vec_from(legs.ends[i].center);
            const double along =
                2.0 * bw_span_fraction(slice, i == 0 ? legs.segment.start : legs.segment.end) - 1.0;
            *is_held = *is_held &&
                       bw_length(bw_sub(center, bw_add_scaled(bw_vec_from(old->middle),
                                                              bw_vec_from(old->half), along))) +
                               reach <=
                           (double)old->radius;
            low = bw_vec_min(low, center);
            high = bw_vec_max(high, center);
            radius = bw_max(radius, reach);
        }
    }
    if (radius < 0.0) {
        return no_chord;
    }
    return bw_chord_about(bw_lerp(low, high, 0.5), radius + 0.5 * bw_length(bw_sub(high, low)));
}

void bw_pairs_follow(bw_contact_pass *pass, uint32_t row, bool has_turned) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    const uint32_t slot = pass->bullets->rows.records[row].id.index;
    const bw_type *const type = bw_bullet_type(pass->bullets, row);
    const bw_pair_side side = bw_side_of(type, pairs->groups);
    bw_bit_set(pairs->stirred, slot);
    bool is_held = !has_turned && side != BW_NO_SIDE;
    const bw_chord chord =
        side != BW_NO_SIDE ? chord_ahead(pass, row, chord_of(pairs, row), &is_held) : no_chord;
    if (!is_held) {
        put_chord(pairs, row, &chord, side);
    }
    if (side == BW_VICTIMS) {
        need_shooters(pass);
    }
    if (!is_held || bw_type_mows(type)) {
        rouse_near(pass, row, side == BW_VICTIMS);
    }
    if (pairs->roused.count > 0) {
        need_shooters(pass);
    }
}

void bw_pairs_catch_up(bw_contact_pass *pass, uint32_t row) {
    if (!bw_row_is(&pass->bullets->rows, row, BW_TOUCHING)) {
        bw_steer_row_until(pass->bullets, pass->targets, row, pass->scratch->pairs.now);
    }
}

bool bw_pairs_set_off(bw_contact_pass *pass, uint32_t row, bool is_late) {
    const bw_pairs *const pairs = &pass->scratch->pairs;
    const bw_type *const type = bw_bullet_type(pass->bullets, row);
    if (bw_side_of(type, pairs->groups) == BW_NO_SIDE) {
        return false;
    }
    if (is_late || chord_of(pairs, row)->radius < 0.0f) {
        bw_pairs_follow(pass, row, true);
        return true;
    }
    if ((type->def.hurts & pairs->groups) != 0) {
        rouse_near(pass, row, false);
    }
    if (pairs->roused.count > 0) {
        need_shooters(pass);
    }
    return false;
}
