// Moves the origin of a large world.
#include "world/call.h"

static void shift(bw_vec3 *point, bw_vec origin) {
    *point = bw_vec3_from(bw_sub(bw_vec_from(*point), origin));
}

/// Also brings the anchor up to the last step, so that what was far away regains its precision.
static void shift_free(const bw_world *world, uint32_t row, const bw_type *type, bw_vec origin) {
    const bw_rows *const rows = &world->rows;
    const bw_ticks anchor = bw_later(bw_row_anchor(rows, row), world->step.start);
    const double t = bw_seconds_from(anchor - bw_row_anchor(rows, row));
    const bw_vec a = bw_vec_from(type->def.acceleration);
    const bw_vec v = bw_vec_from((bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]});
    const bw_vec p = bw_sub(bw_vec_from(bw_row_position(rows, row)), origin);
    const bw_motion motion = {bw_vec3_from(bw_add_scaled(p, bw_add_scaled(v, a, 0.5 * t), t)),
                              bw_vec3_from(bw_add_scaled(v, a, t))};
    bw_vec3 previous = bw_row_recall(rows, row)->previous;
    shift(&previous, origin);
    bw_motion_anchor(rows, row, motion, anchor,
                     (rows->records[row].flags & BW_KINKED) != 0 ? &previous : NULL);
}

static void shift_bullets(bw_world *world, bw_vec origin) {
    bw_rows *const rows = &world->rows;
    bw_rows_sequence(rows);
    for (uint32_t i = 0; i < rows->block_count; i++) {
        const uint32_t block = rows->sequence[i];
        const uint32_t list = rows->blocks[block].list;
        for (uint32_t row = bw_block_first(rows, block, BW_LIVE); row != BW_NONE;
             row = bw_block_next(rows, block, BW_LIVE, row + 1)) {
            if (bw_list_is_tree(list)) {
                bw_bit_set(rows->masks[BW_FRESH], row);
            } else {
                shift_free(world, row, bw_list_type(rows, list), origin);
            }
        }
    }
}

static void shift_attacks(const bw_attacks *attacks, bw_vec origin) {
    const bw_pool *const pool = &attacks->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        shift(&attacks->items[i].pose.position, origin);
        shift(&attacks->extras[i].start.position, origin);
        if (attacks->extras[i].carriage == BW_CARRIAGE_MOVE) {
            shift(&attacks->extras[i].offset.position, origin);
        }
    }
}

static void shift_targets(bw_targets *targets, bw_vec origin) {
    const bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        shift(&targets->pieces[i].from.position, origin);
        shift(&targets->pieces[i].to.position, origin);
        bw_target_touch(targets, i);
    }
}

/// The events of calls since the last step have yet to be shown.
static void shift_events(const bw_page *page, bw_vec origin) {
    bw_death_event *const deaths = page->items[BW_EVENT_DEATH];
    bw_volley_event *const volleys = page->items[BW_EVENT_VOLLEY];
    for (uint32_t i = 0; i < page->counts[BW_EVENT_DEATH]; i++) {
        shift(&deaths[i].position, origin);
    }
    for (uint32_t i = 0; i < page->counts[BW_EVENT_VOLLEY]; i++) {
        shift(&volleys[i].transform.position, origin);
    }
}

static void shift_world(bw_world *world, bw_vec origin) {
    shift_bullets(world, origin);
    shift_attacks(&world->attacks, origin);
    shift_targets(&world->targets, origin);
    bw_emitters_shift(&world->emitters, origin);
    bw_beams_shift(&world->beams, origin);
    shift_events(&world->journal.open, origin);
    if (world->def.has_bounds) {
        shift(&world->def.bounds_min, origin);
        shift(&world->def.bounds_max, origin);
    }
}

bw_result bw_world_shift_origin(bw_world *world, bw_vec3 origin) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      bw_check_vec3(&world->errors, "origin", origin) &&
                      bw_guest_allows(&world->guest, &world->errors, true, "origin shifts");
    if (good) {
        shift_world(world, bw_vec_from(origin));
    }
    return bw_call_end(&call, good);
}
