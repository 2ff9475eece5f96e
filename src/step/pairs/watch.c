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
        const bw_extents extents = BW_KERNEL_FOR(pass->bullets->env->simd, bw_chords_keep)(
            &paths, &pass->in.pairs->chords, pass->block * BW_GRANULE);
        pass->report.extent =
            fminf(extents.greatest, 2.0f * extents.sum / (float)bw_max_u32(pass->report.moved, 1));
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
    const bw_grid_tuning tuning = {pairs->extents[side],
                                   fmaxf(pairs->extents[BW_VICTIMS], pairs->extents[BW_SHOOTERS])};
    bw_chord_grid_reset(&pairs->grids[side], rows->granules.capacity, count, tuning);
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

/// A shooter whose chord meets a victim's.
typedef struct sighting {
    uint32_t row, victim;
    bw_block_report *report;
} sighting;

/// The shooters of some blocks, while they are screened. Their latest sightings wait for their rows
/// to be fetched.
typedef struct hunt {
    bw_bullets *bullets;
    bw_block_report *report; ///< Of the block at hand.
    sighting waiting[16];
    size_t count; ///< Of all so far.
} hunt;

static void mark_shooter(bw_bullets *bullets, const sighting *seen) {
    if (!bw_row_is(&bullets->rows, seen->row, BW_TOUCHING) &&
        bw_shot_due(bullets, seen->row, seen->victim) <= bullets->env->slice.end) {
        bw_bit_set(bullets->rows.masks[BW_TOUCHING], seen->row);
        seen->report->has_touching = true;
    }
}

static void sight(void *context, uint32_t row, uint32_t victim) {
    hunt *const h = context;
    sighting *const place = &h->waiting[h->count % BW_COUNT_OF(h->waiting)];
    if (h->count++ >= BW_COUNT_OF(h->waiting)) {
        mark_shooter(h->bullets, place);
    }
    *place = (sighting){row, victim, h->report};
    // Most of those that come so near do meet.
    bw_row_prefetch(&h->bullets->rows, row);
    bw_row_prefetch(&h->bullets->rows, victim);
    bw_prefetch(&h->bullets->rows.cold[victim]);
    bw_prefetch(&h->bullets->rows.cold[victim].damage);
}

static void screen_blocks(void *data, uint32_t first, uint32_t end) {
    const bw_motion_pass *const motion = data;
    const bw_rows *const rows = &motion->bullets->rows;
    hunt h = {.bullets = motion->bullets};
    for (uint32_t i = first; i < end; i++) {
        if (has_prey(rows, rows->blocks[motion->blocks[i]].list)) {
            const bw_chord_rows own = rows_with_chords(motion->in.pairs, rows, motion->blocks[i],
                                                       rows->masks[BW_TOUCHING]);
            h.report = &motion->reports[i];
            BW_KERNEL_FOR(motion->bullets->env->simd, bw_chords_search)
            (&motion->in.pairs->grids[BW_VICTIMS], &own, sight, &h);
        }
    }
    for (size_t i = 0; i < h.count && i < BW_COUNT_OF(h.waiting); i++) {
        mark_shooter(h.bullets, &h.waiting[i]);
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
    bw_chord_put(&pairs->chords, row, chord);
    bw_bit_set(pairs->kept, row);
    if (chord->radius >= 0.0f &&
        (side == BW_VICTIMS || (side == BW_SHOOTERS && pairs->has_shooters))) {
        bw_chord_grid_file(&pairs->grids[side], row);
    }
}

static bw_chord chord_of(const bw_pairs *pairs, uint32_t row) {
    return bw_bit(pairs->kept, row) ? bw_chord_get(&pairs->chords, row) : no_chord;
}

static void move_chord(void *pairs, uint32_t from, uint32_t to) {
    const bw_chord chord = chord_of(pairs, from);
    put_chord(pairs, to, &chord, drop(pairs, from));
}

/// The greatest extent among the ordinary chords of a side, or 0 if it has none.
static float ordinary_extent(const bw_contact_pass *pass, const bw_motion_pass *motion,
                             bw_pair_side side) {
    const uint32_t count = motion->is_late ? 0 : motion->block_count;
    bw_reaches extents = {.total = 0};
    for (uint32_t i = 0; i < count; i++) {
        if (side_of_block(pass, motion->blocks[i]) == side) {
            bw_reaches_add(&extents, motion->reports[i].extent, motion->reports[i].moved);
        }
    }
    // That is only right to within a factor, and cells that are wider than they need be cost time.
    const float limit = 1.5f * bw_reaches_ordinary(&extents);
    float greatest = 0.25f * limit;
    for (uint32_t i = 0; i < count; i++) {
        if (motion->reports[i].extent <= limit && side_of_block(pass, motion->blocks[i]) == side) {
            greatest = fmaxf(greatest, motion->reports[i].extent);
        }
    }
    return greatest;
}

void bw_pairs_screen(bw_contact_pass *pass, bw_motion_pass *motion) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    pairs->has_arcs = false;
    for (uint32_t i = 0; i < motion->block_count && !motion->is_late; i++) {
        pairs->has_arcs |=
            motion->reports[i].has_arcs && side_of_block(pass, motion->blocks[i]) == BW_VICTIMS;
    }
    pairs->extents[BW_VICTIMS] = ordinary_extent(pass, motion, BW_VICTIMS);
    pairs->extents[BW_SHOOTERS] = ordinary_extent(pass, motion, BW_SHOOTERS);
    pairs->has_shooters = false;
    pairs->now = pass->env->slice.start;
    memset(pairs->stirred, 0, ((size_t)pass->env->def.max_bullets / 32 + 1) * sizeof(uint32_t));
    fill_grid(pass, BW_VICTIMS);
    pass->bullets->rows.listener = (bw_move_listener){move_chord, pairs};
    if (pairs->extents[BW_VICTIMS] > 0.0f) {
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
    caller by = {pass, row, bw_type_mows(bw_bullet_type(pass->bullets, row))};
    const bool victims_too = by.mows || pairs->has_arcs;
    const bw_chord chord = victims_too || shooters_too ? chord_of(pairs, row) : no_chord;
    if (chord.radius >= 0.0f && victims_too) {
        bw_chord_grid_search(&pairs->grids[BW_VICTIMS], &chord, 0, rouse, &by);
    }
    if (chord.radius >= 0.0f && shooters_too) {
        bw_chord_grid_search(&pairs->grids[BW_SHOOTERS], &chord, 0, rouse, &by);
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
    const bw_chord old = chord_of(pairs, row);
    const bw_chord chord = side != BW_NO_SIDE ? chord_ahead(pass, row, &old, &is_held) : no_chord;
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
    if (is_late || chord_of(pairs, row).radius < 0.0f) {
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
