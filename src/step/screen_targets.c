// Narrows down what the broadphase lets through: first by spheres, eight at a time, and then with a
// sweep for each row that is left. Like the rest of the screen, it only errs toward a flight.
#include "step/screen_targets.h"
#include "step/course.h"
#include "step/flight.h"
#include "step/impacts/passing.h"

/// So many rows near one target are worth screening together.
#define FEWEST_IN_GROUP 4u
#define FETCHED_PASSAGES 2u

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
    const bw_passage *const passage = bw_passage_through(
        &of->pass->bullets->passages, of->pass->in.targets, of->slot, of->pass->type, piece);
    return passage != NULL ? BW_MISS : 0.0;
}

/// Whether a passage is open, and would allow no hit in the slice.
BW_INLINE bool is_quiet(const bw_block_pass *pass, uint32_t row, const bw_passage *passage) {
    return (passage->flags & BW_PASSAGE_OPEN) != 0 &&
           (passage->due >= BW_NEVER ||
            bw_bullet_moment(pass->bullets, row, passage->due) > pass->bullets->env->slice.end);
}

/// What becomes of a bullet's open passages in the slice.
typedef enum passing {
    STAYS_INSIDE,
    EMERGES, ///< Some have ended by the end of its chord.
    MAY_HIT, ///< It is due to, or could leave and come back.
} passing;

/// Adds the targets that can do nothing to the bullet to `passed`, unless that is null.
static passing follow_passages(const bw_block_pass *pass, uint32_t row, const bw_vec ends[2],
                               bw_skipped *passed) {
    const bw_targets *const targets = pass->in.targets;
    const bw_passages *const passages = &pass->bullets->passages;
    const bool by_part = pass->type->def.pierce.by_part != 0;
    bool is_open = false;
    bool has_ended = false;
    for (uint32_t i = bw_passages_first(passages, pass->bullets->rows.records[row].id.index);
         i != BW_NONE; i = passages->items[i].next) {
        const bw_passage *const passage = &passages->items[i];
        if (passage->flags != BW_PASSAGE_SHOT &&
            passage->generation != bw_piece_generation(targets, passage->piece)) {
            return MAY_HIT;
        }
        if ((passage->flags & BW_PASSAGE_OPEN) == 0) {
            continue;
        }
        const bw_piece *const piece = &targets->pieces[passage->piece];
        if (piece->turn > 0.0f || targets->pieces[piece->target].turn > 0.0f ||
            (by_part && piece->solid.form == BW_FORM_SURFACE) || !is_quiet(pass, row, passage)) {
            return MAY_HIT;
        }
        if (passed != NULL && piece->target == passage->piece && piece->next == BW_NONE &&
            (passage->flags & BW_PASSAGE_SOFT) == 0 &&
            (targets->graze_count == 0 || targets->items[piece->target].graze_radius == 0.0f)) {
            bw_skipped_add(passed, piece->target);
        }
        const double radius = (double)pass->type->def.radius + (double)passage->margin;
        if (bw_may_have_jumped(pass->bullets, targets, row) &&
            !bw_sphere_is_passing(targets, passage->piece, by_part, ends[0], radius,
                                  pass->fractions[0])) {
            return MAY_HIT;
        }
        is_open = true;
        has_ended |= !bw_sphere_is_passing(targets, passage->piece, by_part, ends[1], radius,
                                           pass->fractions[1]);
    }
    return !is_open ? MAY_HIT : has_ended ? EMERGES : STAYS_INSIDE;
}

/// Screens a bullet that has open passages.
static void screen_passer(bw_block_pass *pass, const bw_chords *chords, const bw_nearby *nearby,
                          uint32_t i) {
    const uint32_t row = pass->block * BW_GRANULE + i;
    if (!bw_pass_is_plain(pass, chords, i) || bw_bit(pass->bent, i)) {
        return;
    }
    bw_skipped room;
    bw_skipped *const passed = bw_bit(nearby->rows, i) && nearby->only[i] == BW_NONE
                                   ? memset(&room, 0xFF, sizeof room)
                                   : NULL;
    const bw_vec ends[] = {bw_vec_from(bw_columns_get(chords->from, i)),
                           bw_vec_from(bw_columns_get(chords->to, i))};
    const passing fate = follow_passages(pass, row, ends, passed);
    if (fate == MAY_HIT || (fate == EMERGES && !bw_can_coast(pass->bullets, pass->in.pairs, row))) {
        return;
    }
    if (bw_bit(nearby->rows, i)) {
        const passer bullet = {pass, pass->bullets->rows.records[row].id.index};
        bw_probe probe = bw_pass_probe(pass, chords, i);
        probe.sweep.filter = bw_bullet_filter(pass->bullets, row, pass->type->groups);
        probe.earliest = unless_passing;
        probe.context = &bullet;
        probe.skipped = passed;
        if (bw_probe_is_eventful(pass->in.targets, &probe, bw_type_overhang(pass->type),
                                 nearby->only[i])) {
            return;
        }
    }
    bw_bit_set(pass->inside, i);
    bw_bit_put(pass->emerging, i, fate == EMERGES);
}

/// Of some rows of a word, those whose only passage is through a target, and has no hit due.
static uint32_t only_passing(const bw_block_pass *pass, const bw_record *records, uint32_t rows,
                             uint32_t target) {
    const bw_passages passages = pass->bullets->passages;
    const uint32_t generation = bw_piece_generation(pass->in.targets, target);
    for (uint32_t bits = rows; bits != 0; bits &= bits - 1) {
        const uint32_t first = bw_passages_first(&passages, records[bw_lowest_bit(bits)].id.index);
        const bw_passage *const passage = &passages.items[first != BW_NONE ? first : 0];
        bw_prefetch_after(passage,
                          32 * sizeof *passage); // Neighbours have mostly entered together.
        if (first == BW_NONE || passage->next != BW_NONE || passage->piece != target ||
            passage->generation != generation || passage->due < BW_NEVER ||
            (passage->flags & (BW_PASSAGE_OPEN | BW_PASSAGE_SOFT)) != BW_PASSAGE_OPEN) {
            rows ^= bits & (0u - bits);
        }
    }
    return rows;
}

/// Takes the rows of `group` out of `near` to which the one target near them can do nothing.
static void screen_group(bw_block_pass *pass, const bw_chords *chords, uint32_t target,
                         const uint32_t *group, uint32_t *near) {
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    const uint32_t *const passers = pass->passing;
    uint32_t clear[BW_BLOCK_WORDS] = {0};
    uint32_t within[BW_BLOCK_WORDS] = {0};
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_screen_about)
    (pass, chords, target, group, clear, within);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t rows = within[word] & passers[word];
        const uint32_t inside =
            rows != 0 ? only_passing(pass, records + (size_t)word * 32, rows, target) : 0;
        pass->inside[word] |= inside;
        near[word] &= ~(inside | clear[word]);
    }
}

/// Screens the rows together that have the same target for their only one, while they are many.
static void screen_groups(bw_block_pass *pass, const bw_chords *chords, bw_nearby *nearby) {
    const bw_targets *const targets = pass->in.targets;
    uint32_t left[BW_BLOCK_WORDS] = {0};
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        left[word] = nearby->rows[word] & ~pass->unusual[word];
    }
    for (uint32_t misses = 0, i = bw_pass_next(pass, left, 0); misses < 2 && i < pass->count;
         i = bw_pass_next(pass, left, i)) {
        const uint32_t place = nearby->only[i];
        uint32_t group[BW_BLOCK_WORDS] = {0};
        const uint32_t count =
            BW_KERNEL_FOR(pass->bullets->env->simd, bw_screen_group)(nearby, place, i, left, group);
        misses += count < FEWEST_IN_GROUP ? 1 : 0;
        if (count >= FEWEST_IN_GROUP && place != BW_NONE &&
            bw_index_set_has(&targets->pool.taken, targets->order[place].index)) {
            screen_group(pass, chords, targets->order[place].index, group, nearby->rows);
        }
    }
}

/// Decides the meetings of a sphere with a plain ball, and leaves the others for a closer look.
static void screen_meetings(bw_block_pass *pass, const bw_chords *chords, bw_meetings *meetings,
                            bw_nearby *nearby) {
    const bw_bullets *const bullets = pass->bullets;
    const bw_targets *const targets = pass->in.targets;
    const bool is_sphere = pass->type->def.hitbox_length == 0.0f;
    BW_KERNEL_FOR(bullets->env->simd, bw_screen_meetings)(pass, chords, meetings);
    for (uint32_t k = 0; k < meetings->count; k++) {
        const uint32_t i = meetings->rows[k];
        const uint32_t row = pass->block * BW_GRANULE + i;
        const uint32_t target = targets->order[meetings->places[k]].index;
        const bw_piece *const own = &targets->pieces[target];
        if (!is_sphere || own->solid.form != BW_FORM_ROUND || own->next != BW_NONE ||
            bw_bit(pass->bent, i) ||
            (targets->graze_count > 0 && targets->items[target].graze_radius > 0.0f)) {
            bw_nearby_add(nearby, i, meetings->places[k]);
            continue;
        }
        const bw_passage *const passage =
            bw_row_is(&bullets->rows, row, BW_PASSING)
                ? bw_passages_find(&bullets->passages, targets, bullets->rows.records[row].id.index,
                                   target)
                : NULL;
        if ((passage == NULL ||
             (passage->flags & (BW_PASSAGE_OPEN | BW_PASSAGE_SOFT)) != BW_PASSAGE_OPEN) &&
            bw_filter_meets(targets, bw_bullet_filter(bullets, row, pass->type->groups), target)) {
            bw_bit_set(pass->touching, i);
        }
    }
    meetings->count = 0;
}

static void screen_finds(bw_block_pass *pass, const bw_chords *chords, bw_nearby *nearby) {
    const bw_bvh_finds *const finds = &nearby->finds;
    bw_meetings meetings;
    meetings.count = 0;
    for (uint32_t i = 0; i < finds->count; i++) {
        const uint32_t row = bw_find_box(finds, i);
        const bool is_searched = bw_bit(nearby->rows, row) && nearby->only[row] == BW_NONE;
        uint32_t count = meetings.count;
        for (uint32_t lanes = is_searched ? 0 : finds->lanes[i]; lanes != 0;
             lanes &= lanes - 1, count++) {
            meetings.rows[count] = row;
            meetings.places[count] = bw_find_place(finds, i, lanes);
        }
        meetings.count = count;
        if (count > BW_MOST_MEETINGS - BW_LANES || (count > 0 && i + 1 == finds->count)) {
            screen_meetings(pass, chords, &meetings, nearby);
        }
    }
}

/// The rows that the broadphase has let through.
static uint32_t count_candidates(const bw_block_pass *pass, const bw_nearby *nearby) {
    uint32_t rows[BW_BLOCK_WORDS];
    uint32_t count = 0;
    memcpy(rows, nearby->rows, sizeof rows);
    for (uint32_t i = 0; i < nearby->finds.count; i++) {
        bw_bit_set(rows, bw_find_box(&nearby->finds, i));
    }
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        count += rows[word] != 0 ? bw_count_bits(rows[word] & ~pass->touching[word]) : 0;
    }
    return count;
}

/// Fetches the latest passages of the block's bullets. It takes one of each in turn, so that the
/// misses overlap.
static void fetch_passages(const bw_block_pass *pass) {
    const bw_passages *const passages = &pass->bullets->passages;
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    uint32_t links[BW_BLOCK_ROWS];
    uint32_t count = 0;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        for (uint32_t bits = pass->passing[word]; bits != 0; bits &= bits - 1) {
            links[count] =
                bw_passages_first(passages, records[word * 32 + bw_lowest_bit(bits)].id.index);
            count += links[count] != BW_NONE ? 1 : 0;
        }
    }
    for (uint32_t depth = 0; depth < FETCHED_PASSAGES; depth++) {
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            links[left] = passages->items[links[i]].next;
            left += links[left] != BW_NONE ? 1 : 0;
        }
        count = left;
    }
    for (uint32_t i = 0; i < count; i++) {
        bw_passage_fetch(passages, links[i]);
    }
}

void bw_screen_targets(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    const uint32_t *const passers = pass->passing;
    bw_nearby nearby;
    nearby.finds.count = 0;
    if (pass->is_sampled) {
        pass->report.reach = bw_chords_reach(chords, mask);
    }
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_broadphase_filter)
    (pass->in.broadphase, pass->in.targets, chords, pass->type->groups, mask, &nearby);
    if (nearby.finds.count == 0 && !bw_any_row(nearby.rows) && !bw_any_row(passers)) {
        return;
    }
    const uint32_t count = count_candidates(pass, &nearby);
    pass->report.candidates = (uint16_t)(pass->report.candidates + count);
    if (nearby.finds.count > 0) {
        fetch_passages(pass);
    }
    screen_finds(pass, chords, &nearby);
    if (count >= FEWEST_IN_GROUP) {
        screen_groups(pass, chords, &nearby);
    }
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t open = mask[word] & ~(pass->touching[word] | pass->inside[word]);
        for (uint32_t bits = open & passers[word]; bits != 0; bits &= bits - 1) {
            screen_passer(pass, chords, &nearby, word * 32 + bw_lowest_bit(bits));
        }
        for (uint32_t bits = open & nearby.rows[word] & ~passers[word]; bits != 0;
             bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            bw_bit_put(pass->touching, i, needs_flight(pass, chords, i, nearby.only[i]));
        }
    }
}
