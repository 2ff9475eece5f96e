// Sets a world up for the step of its late firings, and back.
#include "world/late.h"

#include "emitters/run.h"

// No snapshot is read during a step, so two of the sets of slots that those use are free here.

/// The bullets that were fresh.
static uint32_t *fresh_slots(const bw_world *world) {
    return world->storage.slots;
}

/// The late bullets, and what has come of them.
static uint32_t *late_slots(const bw_world *world) {
    return world->storage.leaves;
}

bool bw_check_late(bw_world *world, double age) {
    if (world->env.is_stepping) {
        bw_refuse(&world->errors, BW_ERROR_STATE, "an age cannot be swept from inside a step");
        return false;
    }
    return bw_check_range(&world->errors, "an age that is swept", age, 0.0, BW_MAX_SWEPT_AGE) &&
           bw_backend_allows(&world->backend, &world->errors, true, "ages that are swept");
}

bw_ticks bw_late_moment(bw_env *env, double age) {
    env->lateness = bw_later(env->lateness, bw_ticks_from(age));
    return env->step.end - bw_ticks_from(age);
}

/// Takes every row out of BW_FRESH, in which the late ones are until a step covers them.
static void set_fresh_aside(bw_world *world) {
    bw_rows *const rows = &world->bullets.rows;
    const size_t size = (rows->ring.taken.capacity / 32 + 1) * sizeof(uint32_t);
    memset(fresh_slots(world), 0, size);
    memset(late_slots(world), 0, size);
    bw_rows_sequence(rows);
    for (uint32_t i = 0; i < rows->block_count; i++) {
        const uint32_t block = rows->sequence[i];
        for (uint32_t row = bw_block_first(rows, block, BW_FRESH); row != BW_NONE;
             row = bw_block_next(rows, block, BW_FRESH, row + 1)) {
            bw_record *const record = &rows->records[row];
            bw_bit_set(fresh_slots(world), record->id.index);
            bw_bit_put(late_slots(world), record->id.index, (record->flags & BW_LATE) != 0);
            bw_record_put(record, BW_LATE, false);
            bw_bit_clear(rows->masks[BW_FRESH], row);
        }
    }
}

/// Has the targets stay where they are, or else go on to where they were going.
static void hold_targets(bw_world *world, bool holds) {
    bw_targets *const targets = &world->targets;
    targets->are_held = holds;
    for (uint32_t i = bw_index_set_next(&targets->moving, 0); i != BW_NONE;
         i = bw_index_set_next(&targets->moving, i + 1)) {
        bw_piece *const piece = &targets->pieces[i];
        bw_stance *const goal = &world->held_moves[i];
        if (holds) {
            *goal = (bw_stance){piece->to, piece->scale_to};
        }
        piece->to = holds ? piece->from : goal->transform;
        piece->scale_to = holds ? piece->scale_from : goal->scale;
        bw_target_mark_stale(targets, piece->target);
    }
}

bw_late_step bw_late_begin(bw_world *world) {
    bw_env *const env = &world->env;
    const bw_ring *const ring = &world->bullets.rows.ring;
    const bw_late_step late = {
        world, env->step, {ring->cursor, ring->lap}, world->interrupts.count};
    env->step = (bw_span){late.step.start - env->lateness, late.step.start};
    world->interrupts.count = 0;
    set_fresh_aside(world);
    hold_targets(world, true);
    bw_fields_pin(&world->bullets.fields, 0.0);
    bw_emitters_plan(&world->emitters, env->step, true);
    return late;
}

static bool is_new(const bw_late_step *late, const bw_rows *rows, uint32_t slot) {
    return bw_bit(rows->ring.taken.words, slot) &&
           !bw_fired_before(rows->records[rows->ring.rows[slot]].id, late->first);
}

/// When a bullet's present course began. A call may have given a late one a new course since.
static bw_ticks start_of(const bw_bullets *bullets, uint32_t row) {
    const uint32_t attack = bw_bullet_attack(bullets, row);
    return attack != BW_NONE ? bullets->attacks.items[attack].since
                             : bw_row_anchor(&bullets->rows, row);
}

void bw_late_pick(const bw_late_step *late) {
    bw_bullets *const bullets = &late->world->bullets;
    bw_rows *const rows = &bullets->rows;
    const bw_ring *const ring = &rows->ring;
    uint32_t *const slots = late_slots(late->world);
    const bool has_lapped = ring->lap != late->first.generation;
    for (uint32_t slot = has_lapped ? 0 : late->first.index;
         slot < (has_lapped ? ring->length : ring->cursor); slot++) {
        if (is_new(late, rows, slot)) {
            bw_bit_set(slots, slot);
        }
    }
    for (uint32_t slot = bw_bit_next(slots, 0, ring->length); slot < ring->length;
         slot = bw_bit_next(slots, slot + 1, ring->length)) {
        if (bw_bit(ring->taken.words, slot) &&
            start_of(bullets, ring->rows[slot]) < bullets->env->slice.end) {
            bw_bit_set(rows->masks[BW_FRESH], ring->rows[slot]);
        }
    }
}

void bw_late_end(const bw_late_step *late) {
    bw_world *const world = late->world;
    bw_rows *const rows = &world->bullets.rows;
    const bw_ring *const ring = &rows->ring;
    for (uint32_t slot = bw_bit_next(fresh_slots(world), 0, ring->length); slot < ring->length;
         slot = bw_bit_next(fresh_slots(world), slot + 1, ring->length)) {
        if (bw_bit(ring->taken.words, slot)) {
            bw_bit_set(rows->masks[BW_FRESH], ring->rows[slot]);
        }
    }
    hold_targets(world, false);
    bw_fields_unpin(&world->bullets.fields);
    world->interrupts.count = late->interrupts;
    world->env.step = late->step;
    world->env.lateness = 0;
}

bool bw_late_has(const bw_late_step *late, uint32_t slot) {
    const bw_bullets *const bullets = &late->world->bullets;
    return (bw_bit(late_slots(late->world), slot) || is_new(late, &bullets->rows, slot)) &&
           start_of(bullets, bullets->rows.ring.rows[slot]) <= bullets->env->slice.end;
}
