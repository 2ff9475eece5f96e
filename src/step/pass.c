// Takes each block from its chords through the broadphase, the sweeps and the bounds.
#include "step/pass.h"

#include "attacks/bullet.h"
#include "step/flight.h"
#include "step/paths.h"

/// Blocks that a thread claims at once: some ten microseconds of work.
#define GRAIN 16u

/// Whether a bullet that the broadphase has let through needs a flight. The answer depends on the
/// bullet alone, so the order of events never depends on how the broadphase is tuned.
static bool needs_flight(const bw_world *world, const bw_paths *paths, uint32_t i) {
    const bw_vec3 from = bw_columns_get(paths->chords.from, i);
    const bw_vec3 to = bw_columns_get(paths->chords.to, i);
    const uint32_t row = paths->block * BW_GRANULE + i;
    if (!bw_bit(paths->unusual, i)) {
        // Most are near misses, which need nothing but the chord.
        const bw_sweep sweep = {.from = bw_vec_from(from),
                                .to = bw_vec_from(to),
                                .radius = (double)paths->type->def.radius,
                                .end = 1.0,
                                .filter = {.groups = paths->type->groups},
                                .keeps_clear = paths->type->def.bounce.count > 0};
        if (!bw_is_reachable(from) || !bw_is_reachable(to) ||
            !bw_sweep_is_eventful(&world->targets, &sweep)) {
            return false;
        }
        const bw_record *const record = &world->bullets.rows.records[row];
        if ((record->shooter | record->team | (record->flags & BW_REBOUNDED)) == 0) {
            return true;
        }
    }
    bw_flight flight;
    bw_flight_begin(world, &flight, row);
    return flight.probe.sweep.filter.groups != 0 &&
           bw_sweep_is_eventful(&world->targets, &flight.probe.sweep);
}

/// Returns how many bullets the broadphase let through.
static uint32_t find_touching(const bw_world *world, bw_paths *paths) {
    uint32_t near[BW_BLOCK_WORDS];
    memcpy(near, paths->swept, sizeof near);
    BW_KERNEL_FOR(world->env.simd, bw_broadphase_filter)
    (&world->broadphase, &world->targets, &paths->chords, paths->type->groups, near);
    uint32_t candidates = 0;
    for (uint32_t word = 0; word * 32 < paths->chords.count; word++) {
        for (uint32_t bits = near[word]; bits != 0; bits &= bits - 1, candidates++) {
            if (needs_flight(world, paths, word * 32 + bw_lowest_bit(bits))) {
                paths->touching[word] |= bits & (0u - bits);
            }
        }
    }
    return candidates;
}

/// Ends the shown bullets among `subject` that are outside a box.
static void cull(const bw_world *world, bw_paths *paths, const bw_box *box,
                 const uint32_t *subject) {
    uint32_t inside[BW_BLOCK_WORDS] = {0};
    BW_KERNEL_FOR(world->env.simd, bw_points_inside)
    (paths->chords.to, paths->chords.count, box, inside);
    for (uint32_t word = 0; word * 32 < paths->chords.count; word++) {
        paths->ending[word] |= paths->covered[word] & subject[word] & ~inside[word] &
                               ~world->bullets.rows.masks[BW_HIDDEN][paths->block + word];
    }
}

/// Notes the bullets whose chords start inside a box. The end of one step is the start of the next.
static void note_entries(const bw_world *world, const bw_paths *paths, const bw_box *box) {
    uint32_t inside[BW_BLOCK_WORDS] = {0};
    BW_KERNEL_FOR(world->env.simd, bw_points_inside)
    (paths->chords.from, paths->chords.count, box, inside);
    for (uint32_t word = 0; word * 32 < paths->chords.count; word++) {
        world->bullets.rows.masks[BW_ENTERED][paths->block + word] |=
            inside[word] &
            (paths->swept[word] |
             (paths->covered[word] & world->bullets.rows.masks[BW_WATCHED][paths->block + word]));
    }
}

static void apply_bounds(const bw_world *world, bw_paths *paths, bool can_overflow) {
    static const bw_box reachable = {{-BW_FARTHEST, -BW_FARTHEST, -BW_FARTHEST},
                                     {BW_FARTHEST, BW_FARTHEST, BW_FARTHEST}};
    const uint32_t culling = world->env.def.has_bounds ? paths->type->def.culling : BW_CULL_NEVER;
    const bw_box bounds =
        bw_box_of(bw_vec_from(world->env.def.bounds_min), bw_vec_from(world->env.def.bounds_max));
    if (culling == BW_CULL_OUTSIDE) {
        cull(world, paths, &bounds, paths->covered);
        return;
    }
    if (culling == BW_CULL_AFTER_ENTRY) {
        note_entries(world, paths, &bounds);
        cull(world, paths, &bounds, world->bullets.rows.masks[BW_ENTERED] + paths->block);
    }
    if (can_overflow) {
        cull(world, paths, &reachable, paths->covered);
    }
}

/// Sends to flights those that are watched, and those whose fuse ends, so that each blast takes
/// its turn among the hits.
static void add_watched(const bw_world *world, bw_paths *paths) {
    const bw_explosion *const blast = &paths->type->def.explosion;
    const uint32_t fuses = blast->radius > 0.0f && blast->on_lifetime ? ~0u : 0u;
    for (uint32_t word = 0; word * 32 < paths->chords.count; word++) {
        paths->touching[word] |=
            (paths->covered[word] & world->bullets.rows.masks[BW_WATCHED][paths->block + word]) |
            (paths->ending[word] & fuses);
    }
}

/// Leaves the findings in the world's masks, and returns whether there are any.
static bool publish(const bw_rows *rows, const bw_paths *paths) {
    uint32_t any = 0;
    for (uint32_t word = 0; word * 32 < paths->chords.count; word++) {
        any |= paths->touching[word] | paths->ending[word] | paths->due[word];
        rows->masks[BW_FRESH][paths->block + word] = 0;
    }
    for (uint32_t word = 0; any != 0 && word * 32 < paths->chords.count; word++) {
        rows->masks[BW_TOUCHING][paths->block + word] = paths->touching[word];
        rows->masks[BW_ENDING][paths->block + word] = paths->ending[word] & ~paths->touching[word];
        rows->masks[BW_DUE][paths->block + word] = paths->due[word] & ~paths->touching[word];
    }
    return any != 0;
}

/// Starts a block's paths, and returns how many rows they cover.
static uint32_t cover(const bw_world *world, uint32_t index, bw_paths *paths) {
    const bw_block *const block = &world->bullets.rows.blocks[index];
    const uint32_t *const mask =
        world->bullets.rows.masks[world->pass.is_late ? BW_FRESH : BW_LIVE] + index;
    uint32_t count = world->pass.is_late ? 0 : block->live;
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        paths->covered[word] = word < bw_block_words(block) ? mask[word] : 0;
        paths->swept[word] = paths->unusual[word] = 0;
        paths->touching[word] = paths->ending[word] = paths->due[word] = 0;
    }
    for (uint32_t word = 0; world->pass.is_late && word < BW_BLOCK_WORDS; word++) {
        count += bw_count_bits(paths->covered[word]);
    }
    paths->block = index;
    paths->type = bw_list_type(&world->bullets.rows, block->list);
    paths->is_tested = (paths->type->groups & world->broadphase.groups) != 0;
    const uint32_t reach = bw_block_words(block) * BW_GRANULE;
    if (paths->clean < reach) {
        bw_points_clear(&paths->from, paths->clean, reach);
        bw_points_clear(&paths->to, paths->clean, reach);
        paths->clean = reach;
    }
    return count;
}

static bw_report pass_block(bw_world *world, uint32_t place, bw_paths *paths) {
    const uint32_t block = world->bullets.rows.sequence[place];
    bw_report report = {.moved = (uint16_t)cover(world, block, paths)};
    if (report.moved == 0) {
        return report;
    }
    const bool is_tree = bw_list_is_tree(world->bullets.rows.blocks[block].list);
    if (is_tree) {
        bw_paths_of_trees(world, paths);
    } else {
        bw_paths_of_free(world, paths);
    }
    if (bw_bit_next(paths->covered, 0, paths->chords.count) == paths->chords.count) {
        (void)publish(&world->bullets.rows, paths);
        return report;
    }
    if (paths->is_tested) {
        // A sample of the blocks is enough to tune by.
        if (place % (1 + world->bullets.rows.block_count / 64) == 0) {
            report.reach = bw_chords_reach(&paths->chords, paths->swept);
        }
        report.candidates = (uint16_t)find_touching(world, paths);
    }
    // A parabola from the numbers that calls accept stays finite for as long as the clock runs.
    apply_bounds(world, paths, is_tree || paths->type->stepped);
    add_watched(world, paths);
    bw_paths_commit(world, paths);
    report.is_busy = publish(&world->bullets.rows, paths);
    return report;
}

static void pass_blocks(void *data, uint32_t first, uint32_t end) {
    bw_world *const world = data;
    bw_paths paths;
    paths.clean = 0;
    for (uint32_t i = first; i < end; i++) {
        // Another worker may be writing the masks of the block after `end`.
        const bool is_ours = i + 1 < end || world->env.def.workers.count == 0;
        paths.ahead = bw_rows_lookahead(&world->bullets.rows, is_ours ? i + 1 : BW_NONE);
        world->pass.reports[i] = pass_block(world, i, &paths);
    }
}

void bw_pass_start(bw_world *world, bool is_late) {
    bw_rows_sequence(&world->bullets.rows);
    world->pass.is_late = is_late;
    bw_job_start(&world->pass.job, &world->env.def.workers, pass_blocks, world,
                 world->bullets.rows.block_count, GRAIN);
}

void bw_pass_finish(bw_world *world) {
    bw_job_finish(&world->pass.job);
    bw_reaches reaches = {.total = 0};
    for (uint32_t i = 0; i < world->bullets.rows.block_count; i++) {
        const bw_report *const report = &world->pass.reports[i];
        bw_reaches_add(&reaches, report->reach, report->moved);
        world->stats.moved += report->moved;
        world->stats.candidates += report->candidates;
    }
    if (!world->pass.is_late) {
        world->pass.reach = bw_reaches_ordinary(&reaches);
    }
}
