// Moves free bullets and evaluates trees, a block at a time.
#include "step/paths.h"

#include "attacks/bullet.h"
#include "step/children.h"
#include "step/subtree_culling.h"

/// The next row of a mask of the block, or its count of rows.
BW_INLINE uint32_t next_in(const bw_paths *paths, const uint32_t *mask, uint32_t from) {
    return bw_bit_next(mask, from, paths->chords.count);
}

/// Cuts the chords of free bullets whose lifetime ends in the step.
static void find_expiring(const bw_world *world, bw_paths *paths) {
    const bw_rows *const rows = &world->bullets.rows;
    const uint32_t first = paths->block * BW_GRANULE;
    const uint32_t *const live = rows->masks[BW_LIVE] + paths->block;
    const bw_ticks latest = world->env.step.end - paths->type->lifetime;
    bw_ticks eldest = BW_NEVER;
    for (uint32_t i = next_in(paths, live, 0); i < paths->chords.count;
         i = next_in(paths, live, i + 1)) {
        const bw_ticks born = rows->records[first + i].born;
        if (born > latest || !bw_bit(paths->covered, i)) {
            eldest = bw_earlier(eldest, born);
            continue;
        }
        const bw_ticks expiry = bw_later(born + paths->type->lifetime, world->env.step.start);
        bw_points_put(&paths->to, i, bw_motion_at(rows, first + i, paths->type, expiry).position);
        bw_bit_set(paths->ending, i);
        bw_bit_set(paths->unusual, i);
    }
    rows->blocks[paths->block].eldest = eldest;
}

/// The part of the step through which a free bullet of a stepped type is advanced.
static bw_span stepped_span(const bw_world *world, uint32_t row, const bw_type *type) {
    const bw_ticks start =
        bw_earlier(bw_later(bw_row_anchor(&world->bullets.rows, row), world->env.step.start),
                   world->env.step.end);
    const bw_ticks expiry = world->bullets.rows.records[row].born + type->lifetime;
    return (bw_span){start, bw_later(bw_earlier(expiry, world->env.step.end), start)};
}

static void advance_stepped(const bw_world *world, bw_paths *paths) {
    for (uint32_t i = next_in(paths, paths->swept, 0); i < paths->chords.count;
         i = next_in(paths, paths->swept, i + 1)) {
        const uint32_t row = paths->block * BW_GRANULE + i;
        const bw_span span = stepped_span(world, row, paths->type);
        const bw_motion motion = bw_bullet_advance(
            &world->bullets, &world->targets, row, paths->type,
            bw_motion_at(&world->bullets.rows, row, paths->type, span.start),
            bw_seconds_from(span.end - span.start), bw_env_fraction(&world->env, span.start));
        bw_points_put(&paths->to, i, motion.position);
        bw_points_put(&paths->velocity, i, motion.velocity);
    }
}

static void find_due(const bw_world *world, bw_paths *paths) {
    for (uint32_t i = next_in(paths, paths->covered, 0); i < paths->chords.count;
         i = next_in(paths, paths->covered, i + 1)) {
        const bw_ticks born = world->bullets.rows.records[paths->block * BW_GRANULE + i].born;
        const bw_span ages = {bw_later(world->env.step.start - born, 0),
                              world->env.step.end - born};
        bw_bit_put(paths->due, i, bw_timers_are_due(paths->type, ages));
    }
}

static void widen_for_scales(const bw_world *world, bw_paths *paths) {
    for (uint32_t i = next_in(paths, paths->swept, 0); i < paths->chords.count;
         i = next_in(paths, paths->swept, i + 1)) {
        const float scale =
            bw_row_get_cold(&world->bullets.rows, paths->block * BW_GRANULE + i)->scale;
        if (scale != 1.0f) {
            paths->chords.radius = fmaxf(paths->chords.radius, paths->type->def.radius * scale);
            bw_bit_set(paths->unusual, i);
        }
    }
}

void bw_paths_of_free(const bw_world *world, bw_paths *paths) {
    const bw_rows *const rows = &world->bullets.rows;
    const bw_block *const block = &rows->blocks[paths->block];
    const bw_type *const type = paths->type;
    paths->chords = (bw_chords){bw_points_columns(&paths->from), bw_points_columns(&paths->to),
                                block->used, type->def.radius, &paths->ahead};
    for (uint32_t word = 0; word < bw_block_words(block); word++) {
        paths->swept[word] = paths->covered[word] & ~rows->masks[BW_WATCHED][paths->block + word];
        paths->unusual[word] = rows->masks[BW_FRESH][paths->block + word];
    }
    if (paths->is_tested || world->env.def.has_bounds || type->stepped) {
        BW_KERNEL_FOR(world->env.simd, bw_fly)
        (rows, paths->block, world->env.step, &paths->from, &paths->to, &paths->ahead);
    }
    if (block->eldest + type->lifetime <= world->env.step.end) {
        find_expiring(world, paths);
    }
    if (type->stepped) {
        advance_stepped(world, paths);
    }
    if (type->has_timers) {
        find_due(world, paths);
    }
    if (block->scaled) {
        widen_for_scales(world, paths);
    }
}

/// The rows of a block, from `first` up to `end`, that are leaves of one branch of one attack.
typedef struct run {
    uint32_t attack, first, end;
    bw_frame frame;
} run;

BW_INLINE void place(const bw_world *world, bw_paths *paths, run *leaves, bw_ticks moment,
                     bw_points *out) {
    const uint32_t i = leaves->first;
    bw_frame_set(&leaves->frame, &world->bullets.attacks, leaves->attack, world->env.step, moment);
    BW_KERNEL_FOR(world->env.simd, bw_place_leaves)
    (&leaves->frame, world->bullets.rows.leaf + (size_t)paths->block * BW_GRANULE + i,
     leaves->end - i, out, i, &paths->ahead);
}

/// Places the starts of a run's chords in its rows, which no other run's vectors may spill into.
static void place_starts(const bw_world *world, bw_paths *paths, run *leaves, bw_ticks moment) {
    const uint32_t i = leaves->first;
    const uint32_t row = paths->block * BW_GRANULE + i;
    const size_t size = (leaves->end - i) * sizeof(float);
    place(world, paths, leaves, moment, &paths->from);
    memcpy(world->bullets.rows.x + row, paths->from.x + i, size);
    memcpy(world->bullets.rows.y + row, paths->from.y + i, size);
    memcpy(world->bullets.rows.z + row, paths->from.z + i, size);
}

BW_INLINE void place_ends(const bw_world *world, bw_paths *paths, run *leaves, bw_ticks moment) {
    place(world, paths, leaves, moment, &paths->to);
    paths->is_flat &= leaves->frame.is_flat;
    if (leaves->frame.radius_scale != 1.0f) {
        paths->is_flat = false;
        paths->chords.radius =
            fmaxf(paths->chords.radius, paths->type->def.radius * leaves->frame.radius_scale);
        bw_bits_put(paths->unusual, leaves->first, leaves->end, true);
    }
}

/// A run that is not simply active throughout the step.
static void follow_window(const bw_world *world, bw_paths *paths, run *leaves) {
    const bw_window window =
        bw_window_of(&world->bullets.attacks.items[leaves->attack], leaves->frame.varied.branch,
                     paths->type, world->env.step);
    if (window.sweeps) {
        place_starts(world, paths, leaves, window.active.start);
    }
    if (window.sweeps || window.shown) {
        place_ends(world, paths, leaves, window.shown ? window.stop : window.active.end);
    }
    bw_bits_put(paths->swept, leaves->first, leaves->end, window.sweeps);
    bw_bits_put(paths->unusual, leaves->first, leaves->end, true);
    bw_bits_put(paths->ending, leaves->first, leaves->end, window.expires);
    bw_bits_put(paths->touching, leaves->first, leaves->end, window.releases);
    bw_bits_put(world->bullets.rows.masks[BW_HIDDEN] + paths->block, leaves->first, leaves->end,
                !window.shown);
}

BW_INLINE void follow_run(const bw_world *world, bw_paths *paths, run *leaves) {
    const bw_attack *const attack = &world->bullets.attacks.items[leaves->attack];
    const bw_branch *const branch = leaves->frame.varied.branch;
    const bw_span step = world->env.step;
    const bw_span ages = {bw_attack_age(attack, step.start), bw_attack_age(attack, step.end)};
    const uint32_t row = paths->block * BW_GRANULE;
    const bool is_due = paths->type->has_timers && bw_timers_are_due(paths->type, ages);
    if (is_due) {
        bw_bits_put(paths->due, leaves->first, leaves->end, true);
    }
    if (attack->since > step.start || ages.start < branch->active.start ||
        ages.end >=
            bw_earlier(paths->type->lifetime, bw_earlier(branch->active.end, branch->release))) {
        follow_window(world, paths, leaves);
        return;
    }
    if (leaves->end - leaves->first >= BW_FEWEST_TO_CULL && !is_due &&
        bw_leaves_can_be_culled(world, &leaves->frame, paths->type, row + leaves->first,
                                row + leaves->end)) {
        bw_bits_put(paths->skipped, leaves->first, leaves->end, true);
        return;
    }
    if (attack->jumped || bw_row_is(&world->bullets.rows, row + leaves->first, BW_FRESH) ||
        bw_bit_next(world->bullets.rows.masks[BW_UNPLACED] + paths->block, leaves->first,
                    leaves->end) < leaves->end) {
        place_starts(world, paths, leaves, step.start);
    }
    place_ends(world, paths, leaves, step.end);
}

void bw_paths_of_trees(const bw_world *world, bw_paths *paths) {
    const bw_rows *const rows = &world->bullets.rows;
    const bw_block *const block = &rows->blocks[paths->block];
    const uint32_t *const owners = rows->owner + (size_t)paths->block * BW_GRANULE;
    paths->chords =
        (bw_chords){bw_block_positions(rows, paths->block), bw_points_columns(&paths->to),
                    block->used, paths->type->def.radius, &paths->ahead};
    memcpy(paths->swept, paths->covered, sizeof paths->swept);
    memset(paths->skipped, 0, sizeof paths->skipped);
    paths->is_flat = true;
    uint32_t starts[BW_BLOCK_WORDS];
    BW_KERNEL_FOR(world->env.simd, bw_find_runs)
    (&world->bullets.attacks, rows, paths->block, starts);
    run leaves;
    for (leaves.first = next_in(paths, paths->covered, 0); leaves.first < block->used;
         leaves.first = next_in(paths, paths->covered, leaves.end)) {
        leaves.end = next_in(paths, starts, leaves.first + 1);
        leaves.attack = bw_owner_attack(owners[leaves.first]);
        bw_frame_open(&leaves.frame, &world->bullets.attacks, owners[leaves.first]);

        follow_run(world, paths, &leaves);
    }
    // Runs have dead rows in them too.
    for (uint32_t word = 0; word < bw_block_words(block); word++) {
        uint32_t *const unplaced = &rows->masks[BW_UNPLACED][paths->block + word];
        *unplaced =
            (*unplaced & ~paths->covered[word]) | (paths->skipped[word] & paths->covered[word]);
        paths->covered[word] &= ~paths->skipped[word];
        paths->swept[word] &= paths->covered[word];
        paths->touching[word] &= paths->covered[word];
        paths->ending[word] &= paths->covered[word];
        paths->due[word] &= paths->covered[word];
        rows->masks[BW_HIDDEN][paths->block + word] &= rows->masks[BW_LIVE][paths->block + word];
    }
}

static void commit_stepped(bw_world *world, const bw_paths *paths) {
    for (uint32_t i = next_in(paths, paths->swept, 0); i < paths->chords.count;
         i = next_in(paths, paths->swept, i + 1)) {
        if (!bw_bit(paths->touching, i)) {
            const uint32_t row = paths->block * BW_GRANULE + i;
            const bw_vec3 previous = bw_points_get(&paths->from, i);
            const bw_motion motion = {bw_points_get(&paths->to, i),
                                      bw_points_get(&paths->velocity, i)};
            bw_motion_anchor(&world->bullets.rows, row, motion,
                             stepped_span(world, row, paths->type).end, &previous);
        }
    }
}

void bw_paths_commit(bw_world *world, const bw_paths *paths) {
    const bw_rows *const rows = &world->bullets.rows;
    if (!bw_list_is_tree(rows->blocks[paths->block].list)) {
        if (paths->type->stepped) {
            commit_stepped(world, paths);
        }
        return;
    }
    // The rows that a late pass covers are the last of their list.
    const uint32_t i = next_in(paths, paths->covered, 0);
    const uint32_t row = paths->block * BW_GRANULE + i;
    const size_t size = (paths->chords.count - i) * sizeof(float);
    memcpy(rows->x + row, paths->to.x + i, size);
    memcpy(rows->y + row, paths->to.y + i, size);
    memcpy(rows->z + row, paths->to.z + i, size);
    memcpy(rows->turns + row, paths->to.turns + i, size);
    bw_block *const block = &rows->blocks[paths->block];
    block->is_flat = paths->is_flat && (block->is_flat || !world->pass.is_late);
}
