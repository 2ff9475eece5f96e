// Files chords, and rouses the bullets near them.
#include "step/pairs/watch.h"
#include "attacks/homing.h"
#include "step/pairs/meeting.h"

/// Blocks that a thread claims at once.
#define GRAIN 2u

void bw_pairs_prepare(bw_pairs *pairs, bw_bullets *bullets) {
    const bw_registry *const types = bullets->rows.types;
    pairs->groups = 0;
    pairs->now = 0;
    for (uint32_t i = bw_pool_next(&types->versions, 0); i != BW_NONE;
         i = bw_pool_next(&types->versions, i + 1)) {
        pairs->groups |= bw_type_at(types, i)->traits.shootable.group;
    }
    if (bullets->passages.shots > 0) {
        bw_passages_prune_shots(&bullets->passages, &bullets->rows);
    }
}

/// Writes a row's chord, and returns its extent. One that is not even is a sphere about all of it.
BW_INLINE float keep_chord(bw_chord *chord, bw_vec3 from, bw_vec3 to, float radius, bool is_even) {
    const bw_vec3 half = {0.5f * (to.x - from.x), 0.5f * (to.y - from.y), 0.5f * (to.z - from.z)};
    const float length = fabsf(half.x) + fabsf(half.y) + fabsf(half.z);
    const float size = fabsf(from.x) + fabsf(from.y) + fabsf(from.z) + 8.0f * length + radius;
    *chord = (bw_chord){{from.x + half.x, from.y + half.y, from.z + half.z},
                        radius + 2e-6f * (size + 2.0f),
                        half,
                        BW_NONE};
    if (!is_even) {
        chord->radius += length;
        chord->half = (bw_vec3){0.0f, 0.0f, 0.0f};
    }
    chord->radius = size < 32.0f * BW_FARTHEST ? chord->radius : -1.0f;
    return chord->radius > 0.0f ? bw_chord_extent(chord) : 0.0f;
}

void bw_pairs_note(bw_block_pass *pass, bw_columns from) {
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    bw_chord *const chords = pass->in.pairs->chords;
    const float radius = pass->radius + pass->sag;
    float extents = 0.0f;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t covered = pass->covered[word];
        pass->touching[word] |=
            covered &
            (pass->is_late ? ~0u
                           : pass->changing[word] | pass->expiring[word] | pass->leaving[word]);
        pass->changing[word] = 0;
        for (uint32_t bits = pass->is_late ? 0 : covered; bits != 0; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            bw_chord *const chord = &chords[records[i].id.index];
            if (bw_bit(pass->swept, i)) {
                extents += keep_chord(chord, bw_columns_get(from, i), bw_points_get(&pass->to, i),
                                      radius, !bw_bit(pass->unusual, i));
            } else {
                chord->radius = -1.0f;
            }
        }
    }
    pass->report.extent = extents / (float)bw_max_u32(pass->report.moved, 1);
    pass->report.has_arcs = pass->has_arcs;
}

static bw_pair_side side_of_block(const bw_contact_pass *pass, uint32_t block) {
    const bw_rows *const rows = &pass->bullets->rows;
    return bw_side_of(bw_list_type(rows, rows->blocks[block].list), pass->scratch->pairs.groups);
}

/// Files the chords that the bullets of a block have been given so far.
static void file_block(bw_contact_pass *pass, uint32_t block, bw_pair_side side) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    const bw_rows *const rows = &pass->bullets->rows;
    for (uint32_t word = block; word < block + bw_block_words(&rows->blocks[block]); word++) {
        // The step of late firings starts with none.
        const uint32_t noted = pass->env->lateness == 0 ? ~rows->masks[BW_FRESH][word] : 0;
        for (uint32_t bits = rows->masks[BW_LIVE][word]; bits != 0; bits &= bits - 1) {
            const uint32_t slot = rows->records[word * BW_GRANULE + bw_lowest_bit(bits)].id.index;
            if (((noted >> bw_lowest_bit(bits) & 1u) != 0 || bw_bit(pairs->stirred, slot)) &&
                pairs->chords[slot].radius >= 0.0f &&
                (side == BW_VICTIMS || !bw_bit(pairs->grids[BW_VICTIMS].filed, slot))) {
                bw_chord_grid_file(&pairs->grids[side], slot);
            }
        }
    }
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
    bw_chord_grid_reset(&pairs->grids[side], count, pairs->cell_width);
    for (uint32_t i = 0; i < rows->list_count; i++) {
        for (uint32_t block = rows->lists[rows->order[i]].head;
             block != BW_NONE && side_of_block(pass, block) == side;
             block = rows->blocks[block].next) {
            file_block(pass, block, side);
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
    uint32_t rows[BW_BLOCK_ROWS];
    bw_chord chords[BW_BLOCK_ROWS];
} hunt;

static void mark_shooter(void *context, uint32_t query, uint32_t slot) {
    const hunt *const h = context;
    bw_rows *const rows = &h->bullets->rows;
    const uint32_t row = h->rows[query];
    if (!bw_row_is(rows, row, BW_TOUCHING) &&
        bw_shot_due(h->bullets, row, rows->ring.rows[slot]) <= h->bullets->env->slice.end) {
        bw_bit_set(rows->masks[BW_TOUCHING], row);
        h->report->has_touching = true;
    }
}

typedef struct screening {
    const bw_pairs *pairs;
    bw_motion_pass *motion;
} screening;

static void screen_blocks(void *data, uint32_t first, uint32_t end) {
    const screening *const job = data;
    const bw_rows *const rows = &job->motion->bullets->rows;
    hunt h;
    h.bullets = job->motion->bullets;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t block = job->motion->blocks[i];
        if (!has_prey(rows, rows->blocks[block].list)) {
            continue;
        }
        uint32_t count = 0;
        for (uint32_t word = block; word < block + bw_block_words(&rows->blocks[block]); word++) {
            for (uint32_t bits = rows->masks[BW_LIVE][word] & ~rows->masks[BW_TOUCHING][word];
                 bits != 0; bits &= bits - 1) {
                h.rows[count] = word * BW_GRANULE + bw_lowest_bit(bits);
                h.chords[count] = job->pairs->chords[rows->records[h.rows[count]].id.index];
                count += h.chords[count].radius >= 0.0f ? 1 : 0;
            }
        }
        h.report = &job->motion->reports[i];
        bw_chord_grid_search(&job->pairs->grids[BW_VICTIMS], h.chords, count, mark_shooter, &h);
    }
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
    pairs->cell_width = both > 0.0f ? 2.0f * both : 1.0f;
    pairs->has_shooters = false;
    pairs->now = pass->env->slice.start;
    memset(pairs->stirred, 0, ((size_t)pass->env->def.max_bullets / 32 + 1) * sizeof(uint32_t));
    fill_grid(pass, BW_VICTIMS);
    if (!motion->is_late && extents[BW_VICTIMS].total > 0) {
        bw_job_run(&pass->env->def.workers, screen_blocks, &(screening){pairs, motion},
                   motion->block_count, GRAIN);
    }
}

/// A bullet that rouses those near it.
typedef struct caller {
    bw_contact_pass *pass;
    uint32_t row;
    bool mows;
} caller;

static void rouse(void *context, uint32_t query, uint32_t slot) {
    (void)query;
    const caller *const by = context;
    const bw_bullets *const bullets = by->pass->bullets;
    const bw_ticks end = bullets->env->slice.end;
    const uint32_t row = bw_row_in_play(bullets, slot);
    if (row != BW_NONE &&
        (by->mows || (!bw_row_is(&bullets->rows, row, BW_TOUCHING) &&
                      bw_row_arc_end(&bullets->rows, row) < end)) &&
        bw_earlier(bw_shot_due(bullets, by->row, row), bw_shot_due(bullets, row, by->row)) <= end) {
        bw_index_set_put(&by->pass->scratch->pairs.roused, slot, true);
    }
}

/// Rouses the bullets near a row's chord whose arcs end in the slice, or all if it mows.
static void rouse_near(bw_contact_pass *pass, uint32_t row, bool shooters_too) {
    const bw_pairs *const pairs = &pass->scratch->pairs;
    const bw_chord *const chord = &pairs->chords[pass->bullets->rows.records[row].id.index];
    caller by = {pass, row, bw_type_mows(bw_bullet_type(pass->bullets, row))};
    if (chord->radius >= 0.0f && (by.mows || pairs->has_arcs)) {
        bw_chord_grid_search(&pairs->grids[BW_VICTIMS], chord, 1, rouse, &by);
    }
    if (chord->radius >= 0.0f && shooters_too) {
        bw_chord_grid_search(&pairs->grids[BW_SHOOTERS], chord, 1, rouse, &by);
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
    return radius < 0.0 ? (bw_chord){.radius = -1.0f}
                        : bw_chord_about(bw_lerp(low, high, 0.5),
                                         radius + 0.5 * bw_length(bw_sub(high, low)));
}

void bw_pairs_follow(bw_contact_pass *pass, uint32_t row, bool has_turned) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    const uint32_t slot = pass->bullets->rows.records[row].id.index;
    const bw_type *const type = bw_bullet_type(pass->bullets, row);
    const bw_pair_side side = bw_side_of(type, pairs->groups);
    bw_bit_set(pairs->stirred, slot);
    bool is_held = !has_turned && side != BW_NO_SIDE;
    const bw_chord chord = side != BW_NO_SIDE
                               ? chord_ahead(pass, row, &pairs->chords[slot], &is_held)
                               : (bw_chord){.radius = -1.0f};
    if (!is_held) {
        bw_chord_grid_drop(&pairs->grids[BW_VICTIMS], slot);
        if (pairs->has_shooters) {
            bw_chord_grid_drop(&pairs->grids[BW_SHOOTERS], slot);
        }
        pairs->chords[slot] = chord;
        if (chord.radius >= 0.0f && (side == BW_VICTIMS || pairs->has_shooters)) {
            bw_chord_grid_file(&pairs->grids[side], slot);
        }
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

bool bw_pairs_set_off(bw_contact_pass *pass, uint32_t row, bool is_late) {
    const bw_pairs *const pairs = &pass->scratch->pairs;
    const bw_type *const type = bw_bullet_type(pass->bullets, row);
    if (bw_side_of(type, pairs->groups) == BW_NO_SIDE) {
        return false;
    }
    if (is_late || pairs->chords[pass->bullets->rows.records[row].id.index].radius < 0.0f) {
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

void bw_pairs_catch_up(bw_contact_pass *pass, uint32_t row) {
    const bw_ticks now = pass->scratch->pairs.now;
    while (!bw_row_is(&pass->bullets->rows, row, BW_TOUCHING) &&
           bw_row_arc_end(&pass->bullets->rows, row) < now &&
           bw_steer_row(pass->bullets, pass->targets, row, pass->env->slice, now)) {
    }
}

static void finish_blocks(void *data, uint32_t first, uint32_t end) {
    const bw_contact_pass *const pass = data;
    const bw_rows *const rows = &pass->bullets->rows;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t block = rows->sequence[i];
        if (side_of_block(pass, block) == BW_NO_SIDE || !bw_block_has(rows, block, BW_HAS_ARC)) {
            continue;
        }
        uint32_t mask[BW_BLOCK_WORDS] = {0};
        for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
            mask[word] =
                rows->masks[BW_HAS_ARC][block + word] &
                ~(rows->masks[BW_ENDING][block + word] | rows->masks[BW_TOUCHING][block + word]);
        }
        bw_forces forces;
        bw_forces_find(&forces, &pass->bullets->fields,
                       bw_list_type_id(rows, rows->blocks[block].list));
        const bw_steered steered = {block, mask, pass->env->slice, &forces};
        while (bw_steer_once(pass->bullets, pass->targets, &steered, pass->env->slice.end)) {
        }
    }
}

void bw_pairs_finish(bw_contact_pass *pass) {
    bw_rows *const rows = &pass->bullets->rows;
    bw_rows_sequence(rows);
    bw_job_run(&pass->env->def.workers, finish_blocks, pass, rows->block_count, 8 * GRAIN);
}
