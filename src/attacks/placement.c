// Evaluates a block again, with whatever the step itself did not need.
#include "attacks/placement.h"

#include "attacks/layers/fans.h"

/// Starts the column of scales, which is left out as long as all are 1.
static void begin_scales(bw_placement *out) {
    if (out->placed.scale == NULL) {
        for (uint32_t i = 0; i < BW_SCRATCH_ROWS; i++) {
            out->scale[i] = 1.0f;
        }
        out->placed.scale = out->scale;
    }
}

/// Goes back from each age at the end of the step, at the pace that the bullet has there.
static void find_paced_ages(const bw_bullets *bullets, uint32_t block, bw_ticks moment,
                            bw_placement *out) {
    const bw_rows *const rows = &bullets->rows;
    const bw_ticks end = bullets->env->step.end;
    out->placed.age = out->age;
    for (uint32_t i = bw_placement_next(out, 0); i < out->count;
         i = bw_placement_next(out, i + 1)) {
        const uint32_t row = block * BW_GRANULE + i;
        const float pace = bw_row_is(rows, row, BW_PACED) ? rows->pace[row] : 1.0f;
        const bw_ticks age = bw_free_age(rows, row, end) - bw_ticks_scaled(end - moment, pace);
        // Rounded as the instance kernel does, so that a bullet's neighbours make no difference.
        const bw_ticks high = bw_later(age, 0) >> 30 << 30;
        out->age[i] = ((float)(bw_later(age, 0) - high) + (float)high) / (float)BW_TICKS_PER_SECOND;
    }
}

static void place_free(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                       bw_placement *out) {
    const bw_env *const env = bullets->env;
    const bw_rows *const rows = &bullets->rows;
    const bw_stretch stretch = bw_block_stretch(rows, block, out->mask);
    const uint32_t first = block * BW_GRANULE;
    const bool wants_velocity = (wants & BW_WANT_VELOCITY) != 0;
    if (bw_block_has(rows, block, BW_HAS_ARC) || (wants_velocity && stretch.type->accelerates)) {
        BW_KERNEL_FOR(env->simd, bw_locate)
        (&stretch, moment, &out->position, wants_velocity ? &out->velocity : NULL);
    } else {
        BW_KERNEL_FOR(env->simd, bw_fly)
        (&stretch, (bw_span){moment, moment}, NULL, &out->position, &out->ahead);
        out->placed.velocity = (bw_columns){rows->vx + first, rows->vy + first, rows->vz + first};
    }
    if (moment < env->step.end && bw_block_has(rows, block, BW_HAS_PREVIOUS)) {
        BW_KERNEL_FOR(env->simd, bw_approach)
        (&stretch, out->mask, env->step, moment, &out->position);
    }
    if ((wants & BW_WANT_AGE) != 0 && bw_block_has(rows, block, BW_PACED)) {
        find_paced_ages(bullets, block, moment, out);
    }
    if (!rows->blocks[block].scaled) {
        return;
    }
    begin_scales(out);
    for (uint32_t i = bw_placement_next(out, 0); i < out->count;
         i = bw_placement_next(out, i + 1)) {
        out->scale[i] = bw_row_get_cold(rows, first + i)->scale;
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

static void keep_finite(bw_points *points, uint32_t count) {
    for (size_t i = 0; i < count; i++) {
        points->x[i] = bw_keep_finite(points->x[i]);
        points->y[i] = bw_keep_finite(points->y[i]);
        points->z[i] = bw_keep_finite(points->z[i]);
    }
}

static void fill_ages(const bw_leaf_run *run, bw_ticks born, bw_ticks moment, bw_placement *out) {
    const bw_ticks age = bw_attack_drawn_age(&run->bullets->attacks, run->attack, moment);
    fill(out->age + run->first, run->end - run->first,
         (float)bw_seconds_from(bw_later(age - born, 0)));
}

/// Works out what is wanted of a run besides its positions, from its frame at `moment`.
static void describe_run(bw_leaf_run *run, bw_ticks moment, uint32_t wants, bw_placement *out) {
    const bw_bullets *const bullets = run->bullets;
    const bw_leaves leaves = bw_leaf_run_leaves(run);
    const uint32_t i = run->first;
    if ((wants & BW_WANT_ROTATION) != 0) {
        float *const columns[4] = {out->rotation[0] + i, out->rotation[1] + i, out->rotation[2] + i,
                                   out->rotation[3] + i};
        BW_KERNEL_FOR(bullets->env->simd, bw_orient_leaves)
        (&run->frame, leaves.numbers, leaves.count, columns);
    }
    if (bw_leaf_run_scale(run) != 1.0f) {
        begin_scales(out);
        fill(out->scale + i, leaves.count, bw_leaf_run_scale(run));
    }
    if ((wants & BW_WANT_AGE) != 0) {
        fill_ages(run, run->born, moment, out);
    }
    if ((wants & BW_WANT_VELOCITY) != 0) {
        bw_frame_velocities(&run->frame, &bullets->attacks, bullets->env->simd, &leaves,
                            bullets->env->step, moment, &out->velocity, i, true);
    }
}

/// The moment at which an attack is drawn with an age; see bw_attack_drawn_age.
static bw_ticks drawn_moment(const bw_attacks *attacks, uint32_t attack, bw_ticks age) {
    const bw_attack *const item = &attacks->items[attack];
    const float past_scale = attacks->extras[attack].past_scale;
    return age < item->age && past_scale > 0.0f
               ? item->since - bw_ticks_unscaled(item->age - age, past_scale)
               : bw_attack_moment(item, age);
}

/// Places each run of a block. If it `needs_flat`, it gives up at the first whose rotations do not
/// follow from their turns and their attack's pose.
static bool place_runs(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                       bool needs_flat, bw_placement *out) {
    const bw_ticks now = bullets->env->step.end;
    bw_points *const positions = out->placed.position.x == out->position.x ? &out->position : NULL;
    bw_leaf_run run;
    bw_fans fans;
    bw_leaf_runs_begin(&run, bullets, block, out->mask);
    bw_fans_begin(&fans, &run, (bw_span){moment, moment}, positions, &out->ahead);
    const bool only_places =
        positions != NULL && (wants & (BW_WANT_VELOCITY | BW_WANT_ROTATION)) == 0;
    while (bw_leaf_runs_next(&run)) {
        if (only_places && bw_fans_take(&fans)) {
            if ((wants & BW_WANT_AGE) != 0) {
                fill_ages(&run, 0, moment, out);
            }
            continue;
        }
        bw_leaf_run_open(&run);
        const bw_frame *const frame = &run.frame;
        const bw_attack *const attack = &bullets->attacks.items[run.attack];
        const bw_ticks appears =
            moment < now && (wants & BW_WANT_HIDDEN) == 0
                ? drawn_moment(&bullets->attacks, run.attack, frame->varied.branch->active.start)
                : moment;
        const bw_ticks shown = bw_earlier(bw_later(moment, appears), now);
        bw_leaf_run_place(&run, shown, positions, &out->ahead);
        if (needs_flat && !(frame->is_flat && bw_leaf_run_scale(&run) == 1.0f &&
                            bw_quat_equal(frame->pose.rotation, attack->pose.rotation))) {
            return false;
        }
        describe_run(&run, shown, wants, out);
    }
    bw_fans_end(&fans);
    return true;
}

static void place_trees(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                        bw_placement *out) {
    const bw_rows *const rows = &bullets->rows;
    // The step ends a bullet that overflows, so what it has covered is finite.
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
    keep_finite(&out->position, is_covered ? 0 : out->count);
    keep_finite(&out->velocity, (wants & BW_WANT_VELOCITY) != 0 ? out->count : 0);
}

/// Zeroes the rows that kernels may read for the first time (see bw_points_clear).
static void clean(bw_placement *placement, uint32_t end) {
    if (placement->clean < end) {
        bw_points_clear(&placement->position, placement->clean, end);
        bw_points_clear(&placement->velocity, placement->clean, end);
        for (size_t i = 0; i < BW_COUNT_OF(placement->rotation); i++) {
            fill(placement->rotation[i] + placement->clean, end - placement->clean, 0.0f);
        }
        fill(placement->age + placement->clean, end - placement->clean, 0.0f);
        placement->clean = end;
    }
}

/// Whether all of a placement's bullets are on arcs that may bulge.
static bool has_plain_arcs(const bw_rows *rows, uint32_t block, const bw_placement *placement) {
    uint32_t others = 0;
    for (uint32_t word = 0; word * 32 < placement->count; word++) {
        others |= placement->mask[word] & ~rows->masks[BW_HAS_ARC][block + word];
    }
    return others == 0 && bw_list_type(rows, rows->blocks[block].list)->beat >= BW_SHORT_BEAT;
}

/// Points a placement at the rows themselves, if their courses are all parabolas or all plain arcs.
static bool leave_on_courses(const bw_bullets *bullets, uint32_t block, uint32_t wants,
                             bw_placement *out) {
    const bw_rows *const rows = &bullets->rows;
    const bw_block *const own = &rows->blocks[block];
    const size_t first = (size_t)block * BW_GRANULE;
    if (bw_list_is_tree(own->list) || own->scaled ||
        (out->placed.moment < bullets->env->step.end &&
         has_any(rows, block, out, BW_HAS_PREVIOUS))) {
        return false;
    }
    if (bw_block_has(rows, block, BW_HAS_ARC)) {
        const bool is_paced = bw_block_has(rows, block, BW_PACED);
        if ((wants & BW_WANT_VELOCITY) != 0 || (is_paced && (wants & BW_WANT_AGE) != 0) ||
            !has_plain_arcs(rows, block, out)) {
            return false;
        }
        out->placed.paced = is_paced ? rows->masks[BW_PACED] + block : NULL;
        out->placed.pace = rows->pace + first;
        out->placed.travel = (bw_columns){rows->dx + first, rows->dy + first, rows->dz + first};
        out->placed.last_velocity =
            (bw_columns){rows->end_vx + first, rows->end_vy + first, rows->end_vz + first};
        out->placed.length = rows->length + first;
    }
    out->placed.position = bw_block_positions(rows, block);
    out->placed.velocity = (bw_columns){rows->vx + first, rows->vy + first, rows->vz + first};
    out->placed.anchor = rows->anchor + first;
    return true;
}

void bw_place_block(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                    bw_placement *placement) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t hiding = (wants & BW_WANT_HIDDEN) != 0 ? 0 : ~0u;
    placement->count = rows->blocks[block].used;
    for (uint32_t word = 0; word * 32 < placement->count; word++) {
        placement->mask[word] =
            rows->masks[BW_LIVE][block + word] & ~(rows->masks[BW_HIDDEN][block + word] & hiding);
    }
    placement->placed = (bw_placed){.position = bw_points_columns(&placement->position),
                                    .velocity = bw_points_columns(&placement->velocity),
                                    .moment = moment,
                                    .ahead = &placement->ahead,
                                    .born = rows->born + (size_t)block * BW_GRANULE,
                                    .records = rows->records + (size_t)block * BW_GRANULE};
    if ((wants & BW_WANT_ANCHORS) != 0 && leave_on_courses(bullets, block, wants, placement)) {
        return;
    }
    clean(placement, bw_block_words(&rows->blocks[block]) * BW_GRANULE);
    if (bw_list_is_tree(rows->blocks[block].list)) {
        placement->placed.age = placement->age;
        place_trees(bullets, block, moment, wants, placement);
    } else {
        place_free(bullets, block, moment, wants, placement);
    }
}
