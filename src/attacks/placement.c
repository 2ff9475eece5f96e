// Evaluates a block again, with whatever the step itself did not need.
#include "attacks/placement.h"

#include "attacks/bullet.h"

/// Starts the column of scales, which is left out as long as all are 1.
static void begin_scales(bw_placement *out) {
    if (out->placed.scale == NULL) {
        for (uint32_t i = 0; i < BW_SCRATCH_ROWS; i++) {
            out->scale[i] = 1.0f;
        }
        out->placed.scale = out->scale;
    }
}

static void place_free(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                       bw_placement *out) {
    const bw_rows *const rows = &bullets->rows;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const uint32_t first = block * BW_GRANULE;
    const bool bends = (wants & BW_WANT_VELOCITY) != 0 && type->accelerates;
    BW_KERNEL_FOR(bullets->env->simd, bw_fly)
    (rows, block, (bw_span){moment, moment}, NULL, &out->position, &out->ahead);
    out->placed.velocity = bends
                               ? bw_points_columns(&out->velocity)
                               : (bw_columns){rows->vx + first, rows->vy + first, rows->vz + first};
    if (rows->blocks[block].scaled) {
        begin_scales(out);
    } else if (moment == bullets->env->step.end && !bends && (wants & BW_WANT_AGE) == 0) {
        return;
    }
    for (uint32_t i = bw_placement_next(out, 0); i < out->count;
         i = bw_placement_next(out, i + 1)) {
        if (rows->anchor[first + i] > (double)moment) {
            bw_points_put(&out->position, i,
                          bw_position_within(rows, first + i, type, bullets->env->step, moment));
        }
        if (bends) {
            bw_points_put(&out->velocity, i, bw_motion_at(rows, first + i, type, moment).velocity);
        }
        if ((wants & BW_WANT_AGE) != 0) {
            out->age[i] =
                (float)bw_seconds_from(bw_later(moment - rows->records[first + i].born, 0));
        }
        if (out->placed.scale != NULL) {
            out->scale[i] = bw_row_get_cold(rows, first + i)->scale;
        }
    }
}

/// Whether any of a placement's bullets is in a mask.
static bool has_any(const bw_rows *rows, uint32_t block, const bw_placement *placement,
                    bw_mask mask) {
    uint32_t any = 0;
    for (uint32_t word = 0; word * 32 < placement->count; word++) {
        any |= placement->mask[word] & rows->masks[mask][block + word];
    }
    return any != 0;
}

static void fill(float *column, uint32_t count, float value) {
    for (uint32_t i = 0; i < count; i++) {
        column[i] = value;
    }
}

static void tame(bw_points *points, uint32_t count) {
    for (size_t i = 0; i < count; i++) {
        points->x[i] = bw_keep_finite(points->x[i]);
        points->y[i] = bw_keep_finite(points->y[i]);
        points->z[i] = bw_keep_finite(points->z[i]);
    }
}

/// Places the leaves that start at row `i` of the block, from their frame at `moment`.
static void place_run(const bw_bullets *bullets, bw_frame *frame, const bw_leaves *leaves,
                      uint32_t i, bw_ticks moment, uint32_t wants, bw_placement *out) {
    const bw_attack *const attack = &bullets->attacks.items[leaves->attack];
    if (out->placed.position.x == out->position.x) {
        BW_KERNEL_FOR(bullets->env->simd, bw_place_leaves)
        (frame, leaves->numbers, leaves->count, &out->position, i, &out->ahead);
    }
    if ((wants & BW_WANT_ROTATION) != 0) {
        float *const columns[4] = {out->rotation[0] + i, out->rotation[1] + i, out->rotation[2] + i,
                                   out->rotation[3] + i};
        BW_KERNEL_FOR(bullets->env->simd, bw_orient_leaves)
        (frame, leaves->numbers, leaves->count, columns);
    }
    if (frame->radius_scale != 1.0f) {
        begin_scales(out);
        fill(out->scale + i, leaves->count, frame->radius_scale);
    }
    if ((wants & BW_WANT_AGE) != 0) {
        fill(out->age + i, leaves->count, (float)bw_seconds_from(bw_attack_age(attack, moment)));
    }
    if ((wants & BW_WANT_VELOCITY) != 0) {
        bw_frame_velocities(frame, &bullets->attacks, bullets->env->simd, leaves,
                            bullets->env->step, moment, &out->velocity, i);
    }
}

/// Places each run of a block. If it `needs_flat`, it gives up at the first whose rotations do not
/// follow from their turns and their attack's pose.
static bool place_runs(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                       bool needs_flat, bw_placement *out) {
    const uint32_t *const owners = bullets->rows.owner + (size_t)block * BW_GRANULE;
    const uint32_t *const numbers = bullets->rows.leaf + (size_t)block * BW_GRANULE;
    uint32_t starts[BW_BLOCK_WORDS];
    BW_KERNEL_FOR(bullets->env->simd, bw_find_runs)
    (&bullets->attacks, &bullets->rows, block, starts);
    bw_frame frame;
    for (uint32_t first = bw_placement_next(out, 0); first < out->count;) {
        const uint32_t end = bw_bit_next(starts, first + 1, out->count);
        const bw_leaves leaves = {bw_owner_attack(owners[first]), end - first, numbers + first};
        bw_frame_open(&frame, &bullets->attacks, owners[first]);
        const bw_attack *const attack = &bullets->attacks.items[leaves.attack];
        const bw_ticks arrival = moment < bullets->env->step.end
                                     ? bw_attack_moment(attack, frame.varied.branch->active.start)
                                     : moment;
        const bw_ticks shown = bw_earlier(bw_later(moment, arrival), bullets->env->step.end);
        bw_frame_set(&frame, &bullets->attacks, leaves.attack, bullets->env->step, shown);
        if (needs_flat && !(frame.is_flat && frame.radius_scale == 1.0f &&
                            bw_quat_equal(frame.pose.rotation, attack->pose.rotation))) {
            return false;
        }

        place_run(bullets, &frame, &leaves, first, shown, wants, out);
        first = bw_placement_next(out, end);
    }
    return true;
}

static void place_trees(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                        bw_placement *out) {
    const bw_rows *const rows = &bullets->rows;
    // The step ends a bullet that overflows, so what it has covered needs no taming.
    const bool is_covered = moment == bullets->env->step.end && !bullets->env->is_stepping &&
                            !has_any(rows, block, out, BW_FRESH) &&
                            !has_any(rows, block, out, BW_HIDDEN);
    const bool is_cached = is_covered && !has_any(rows, block, out, BW_UNPLACED);
    const uint32_t others = wants & ~(uint32_t)BW_WANT_ROTATION;
    if (is_cached) {
        out->placed.position = bw_block_positions(rows, block);
    }
    bool is_flat = false;
    if (!is_cached) {
        is_flat = wants != others && place_runs(bullets, block, moment, others, true, out);
    } else if (rows->blocks[block].is_flat) {
        is_flat = (others & (BW_WANT_VELOCITY | BW_WANT_AGE)) == 0 ||
                  place_runs(bullets, block, moment, others, false, out);
    }
    if (!is_flat) {
        (void)place_runs(bullets, block, moment, wants, false, out);
        for (size_t i = 0; i < 4 && wants != others; i++) {
            out->placed.rotation[i] = out->rotation[i];
        }
    } else if (wants != others) {
        out->placed.turns =
            is_cached ? rows->turns + (size_t)block * BW_GRANULE : out->position.turns;
        out->placed.owners = rows->owner + (size_t)block * BW_GRANULE;
        _Static_assert(sizeof(bw_attack) == BW_CACHE_LINE, "poses lie a cache line apart");
        out->placed.poses =
            (const unsigned char *)bullets->attacks.items + offsetof(bw_attack, pose);
    }
    tame(&out->position, is_covered ? 0 : out->count);
    tame(&out->velocity, (wants & BW_WANT_VELOCITY) != 0 ? out->count : 0);
}

/// Zeroes the rows that kernels may read for the first time (see bw_points_clear).
static void clean(bw_placement *placement, uint32_t end) {
    if (placement->clean < end) {
        bw_points_clear(&placement->position, placement->clean, end);
        bw_points_clear(&placement->velocity, placement->clean, end);
        for (size_t i = 0; i < BW_COUNT_OF(placement->rotation); i++) {
            fill(placement->rotation[i] + placement->clean, end - placement->clean, 0.0f);
        }
        placement->clean = end;
    }
}

void bw_place_block(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                    bw_placement *placement) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t hiding = (wants & BW_WANT_HIDDEN) != 0 ? 0 : ~0u;
    placement->count = rows->blocks[block].used;
    clean(placement, bw_block_words(&rows->blocks[block]) * BW_GRANULE);
    for (uint32_t word = 0; word * 32 < placement->count; word++) {
        placement->mask[word] =
            rows->masks[BW_LIVE][block + word] & ~(rows->masks[BW_HIDDEN][block + word] & hiding);
    }
    placement->placed = (bw_placed){.position = bw_points_columns(&placement->position),
                                    .velocity = bw_points_columns(&placement->velocity),
                                    .age = placement->age,
                                    .ahead = &placement->ahead,
                                    .records = rows->records + (size_t)block * BW_GRANULE};
    if (bw_list_is_tree(rows->blocks[block].list)) {
        place_trees(bullets, block, moment, wants, placement);
    } else {
        place_free(bullets, block, moment, wants, placement);
    }
}
