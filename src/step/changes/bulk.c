// Takes the picked bullets in the order of their slots, a batch at a time.
#include "step/changes/bulk.h"
#include "step/changes/timers.h"
#include "step/forecast/observer.h"
#include "step/impacts/stuck.h"

/// A bullet's first timers in the slice.
typedef struct alarm {
    bw_ticks moment;
    uint32_t changes;
} alarm;

/// The last alarm that was worked out. Bullets that were fired together have the same.
typedef struct alarm_cache {
    uint32_t list, owner;
    bw_ticks born, anchor;
    alarm found;
} alarm_cache;

static alarm alarm_of(const bw_bullets *bullets, uint32_t row, alarm_cache *cache) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t list = bw_row_list(rows, row);
    const bool is_leaf = bw_list_is_tree(list);
    const uint32_t owner = is_leaf ? rows->owner[row] : 0;
    const bw_ticks anchor =
        is_leaf ? 0 : bw_later(bw_row_anchor(rows, row), bullets->env->slice.start);
    if (list != cache->list || owner != cache->owner || rows->born[row] != cache->born ||
        anchor != cache->anchor) {
        const bw_progress progress = bw_progress_of(bullets, row);
        const bw_ticks moment =
            progress.is_newborn ? BW_NEVER : bw_next_timer(bullets, row, &progress);
        const uint32_t changes =
            moment < BW_NEVER ? bw_timers_within(bw_list_type(rows, list),
                                                 bw_timed_ages(bullets, row, &progress, moment))
                              : 0;
        *cache = (alarm_cache){list, owner, rows->born[row], anchor, {moment, changes}};
    }
    return cache->found;
}

/// Whether some changes leave a bullet free and on a new course, and do nothing to any other.
static bool suit_bulk(const bw_rows *rows, uint32_t list, uint32_t changes) {
    bool moves = false;
    for (; changes != 0; changes &= changes - 1) {
        const bw_effects *const effects =
            &bw_list_type(rows, list)->changes[bw_lowest_bit(changes)].effects;
        if (effects->fire.generation != 0 || effects->end) {
            return false;
        }
        moves |= bw_effects_steer(effects) ||
                 (!bw_list_is_tree(list) &&
                  bw_registry_current(rows->types, BW_HANDLE(effects->become)) != BW_NONE);
    }
    return moves;
}

static bool needs_no_flight(const bw_flight_input *in, uint32_t row, alarm_cache *cache) {
    const bw_rows *const rows = &in->bullets->rows;
    if (bw_row_is_dated(rows, bw_bullet_type(in->bullets, row), row)) {
        return false;
    }
    const alarm next = alarm_of(in->bullets, row, cache);
    if (!suit_bulk(rows, bw_row_list(rows, row), next.changes) ||
        bw_row_is(rows, row, BW_WATCHED) || bw_row_is(rows, row, BW_PASSING) ||
        bw_row_arc_end(rows, row) < next.moment ||
        (in->bullets->observer != NULL && in->bullets->observer->traces)) {
        return false;
    }
    if (!bw_row_is(rows, row, BW_TOUCHING)) {
        return true;
    }
    bw_flight flight;
    flight.progress = bw_progress_of(in->bullets, row);
    bw_flight_plan(in, &flight);
    return flight.event == BW_FLIGHT_TIMER && !flight.host_is_near &&
           flight.entry > flight.fraction;
}

void bw_bulk_pick(bw_contact_pass *pass, const bw_flight_input *in, bw_motion_pass *motion) {
    bw_rows *const rows = &pass->bullets->rows;
    alarm_cache cache = {.list = BW_NONE};
    for (uint32_t i = 0; i < motion->block_count; i++) {
        const uint32_t block = motion->blocks[i];
        for (uint32_t row = motion->reports[i].has_changing
                                ? bw_block_first(rows, block, BW_CHANGING)
                                : BW_NONE;
             row != BW_NONE; row = bw_block_next(rows, block, BW_CHANGING, row + 1)) {
            const bool is_picked = needs_no_flight(in, row, &cache);
            if (is_picked) {
                bw_index_set_add(&pass->scratch->picked, rows->records[row].id.index);
            }
            bw_bit_clear(rows->masks[BW_CHANGING], row);
            bw_bit_put(rows->masks[BW_TOUCHING], row, !is_picked);
            motion->reports[i].has_touching |= !is_picked;
        }
    }
}

static void run_batch(bw_contact_pass *pass, uint32_t list, uint32_t changes, bw_batch *batch) {
    bw_rows *const rows = &pass->bullets->rows;
    const bw_type *const type = bw_list_type(rows, list);
    bw_registry_hold(rows->types, bw_list_version(list)); // These may be its last bullets.
    for (; changes != 0; changes &= changes - 1) {
        const bw_effects *const effects = &type->changes[bw_lowest_bit(changes)].effects;
        if (bw_effects_steer(effects)) {
            bw_effects_steer_batch(pass, effects, batch);
        }
        for (uint32_t i = 0; effects->become.generation != 0 && i < batch->count; i++) {
            (void)bw_effects_become(pass, effects, batch->slots[i], batch->moments[i]);
        }
    }
    bw_registry_release(rows->types, bw_list_version(list));
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t row = rows->ring.rows[batch->slots[i]];
        if (bw_row_anchor(rows, row) != batch->moments[i]) {
            // It has been refused a type, and must still start from here.
            bw_motion_redirect(pass->env, rows, row,
                               bw_motion_at(pass->env, rows, row, batch->moments[i]),
                               batch->moments[i]);
        }
        bw_bit_set(rows->masks[BW_FRESH], row);
    }
    batch->count = 0;
}

void bw_bulk_run_timers(bw_contact_pass *pass) {
    const bw_rows *const rows = &pass->bullets->rows;
    bw_index_set *const picked = &pass->scratch->picked;
    alarm_cache cache = {.list = BW_NONE};
    bw_batch batch;
    batch.count = 0;
    batch.is_timed = true;
    uint32_t list = BW_NONE;
    uint32_t changes = 0;
    for (uint32_t slot = 0; picked->count > 0;) {
        slot = bw_index_set_next(picked, slot);
        bw_index_set_remove(picked, slot);
        const alarm next = alarm_of(pass->bullets, rows->ring.rows[slot], &cache);
        if (batch.count > 0 &&
            (batch.count == BW_BATCH_SIZE || cache.list != list || next.changes != changes)) {
            run_batch(pass, list, changes, &batch);
        }
        list = cache.list;
        changes = next.changes;
        batch.slots[batch.count] = slot;
        batch.moments[batch.count++] = next.moment;
    }
    if (batch.count > 0) {
        run_batch(pass, list, changes, &batch);
    }
}

static void steer_picked(bw_contact_pass *pass, const bw_effects *effects, bw_ticks moment) {
    const bw_index_set *const picked = &pass->scratch->picked;
    bw_batch batch;
    batch.is_timed = true;
    for (uint32_t slot = bw_index_set_next(picked, 0); slot != BW_NONE;) {
        for (batch.count = 0; slot != BW_NONE && batch.count < BW_BATCH_SIZE;
             slot = bw_index_set_next(picked, slot + 1)) {
            batch.slots[batch.count] = slot;
            batch.moments[batch.count++] = moment;
        }
        bw_effects_steer_batch(pass, effects, &batch);
    }
}

void bw_bulk_order(bw_contact_pass *pass, const bw_ownership *owner, const bw_effects *effects) {
    bw_rows *const rows = &pass->bullets->rows;
    bw_index_set *const picked = &pass->scratch->picked;
    const bw_ticks moment = bw_env_reached(pass->env);
    for (uint32_t slot = owner != NULL ? bw_index_set_next(picked, 0) : BW_NONE; slot != BW_NONE;
         slot = bw_index_set_next(picked, slot + 1)) {
        const uint32_t row = bw_bullet_hand_over(pass->bullets, pass->targets, pass->events,
                                                 rows->ring.rows[slot], *owner, moment);
        bw_stuck_keep_pace(pass->bullets, row);
    }
    if (bw_effects_steer(effects)) {
        steer_picked(pass, effects, moment);
    }

    // What one fires may recycle another, and take its slot.
    const bw_bullet_id next_id = {rows->ring.cursor, rows->ring.lap};
    for (uint32_t slot = 0; picked->count > 0;) {
        slot = bw_index_set_next(picked, slot);
        bw_index_set_remove(picked, slot);
        if (!bw_index_set_has(&rows->ring.taken, slot) ||
            !bw_fired_before(rows->records[rows->ring.rows[slot]].id, next_id)) {
            continue;
        }
        bw_brood brood;
        brood.count = 0;
        if (bw_effects_finish(pass, effects, &(bw_occasion){.slot = slot, .moment = moment}, 0,
                              &brood) == BW_SEQUEL_NEW_TYPE) {
            bw_bit_set(rows->masks[BW_FRESH], rows->ring.rows[slot]);
        }
        bw_brood_fire(pass, &brood);
    }
}
