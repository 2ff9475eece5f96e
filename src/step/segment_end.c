// Grazes, timers, releases, lifetimes and bounds, for bullets that have a flight.
#include "step/segment_end.h"

#include "attacks/bullet.h"
#include "step/children.h"
#include "step/flight.h"

/// A landed bullet that has not touched the ground for so many steps is flying again.
#define MOST_AIRBORNE 8

static void graze(bw_world *world, const bw_flight *flight, uint32_t row, double fraction) {
    bw_targets *const targets = &world->targets;
    bw_sweep sweep = flight->probe.sweep;
    sweep.filter.groups &= bw_bullet_type(&world->bullets, row)->def.hurts;
    bw_search search;
    bw_search_begin(&search, targets, &sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        const double exit = bw_sweep_graze(targets, i, &sweep);
        if (exit > flight->probe.last_fraction && exit <= fraction) {
            bw_index_set_add(&targets->marks, i);
        }
    }
    for (uint32_t i = bw_marks_take(targets); i != BW_NONE; i = bw_marks_take(targets)) {
        bw_cold *const cold = bw_row_edit_cold(&world->bullets.rows, row);
        const bw_target_id target = bw_piece_target_id(targets, i);
        if (cold->grazed == target.generation) {
            continue;
        }
        cold->grazed = target.generation;
        const double exit = bw_sweep_graze(targets, i, &sweep);
        const bw_graze_event event = {
            .bullet = world->bullets.rows.records[row].id,
            .type = bw_bullet_type_id_of(&world->bullets, row),
            .target = target,
            .user_data = world->bullets.rows.records[row].user_data,
            .target_user_data = targets->pieces[i].user_data,
            .position = bw_vec3_from(bw_flight_center(flight, exit)),
            .time = bw_event_time(&world->env, bw_flight_moment(flight, exit))};
        bw_event_log_write(&world->events, BW_EVENT_GRAZE, &event, sizeof event);
    }
}

void bw_flight_progress(bw_world *world, bw_flight *flight, uint32_t row, double fraction) {
    if (world->targets.graze_count > 0 && flight->probe.sweep.filter.groups != 0) {
        graze(world, flight, row, fraction);
    }
    const bw_ticks moment = bw_flight_moment(flight, fraction);
    if (moment > flight->timed) {
        bw_children_time(world, row, (bw_span){flight->timed, moment});
        flight->timed = moment;
    }
}

static bool is_in_passage(const bw_rows *rows, uint32_t row) {
    return (rows->records[row].flags & BW_STUCK) == 0 && bw_row_passages(rows, row)[0].key != 0;
}

void bw_flight_close_passages(bw_world *world, const bw_flight *flight, uint32_t row,
                              double fraction) {
    bw_rows *const rows = &world->bullets.rows;
    const bw_sweep *const sweep = &flight->probe.sweep;
    if (is_in_passage(rows, row) &&
        !bw_passages_close(&world->targets, rows->cold[row].passages, flight->probe.by_part,
                           bw_flight_center(flight, fraction), sweep->radius,
                           bw_sweep_when(sweep, fraction))) {
        bw_record_put(&rows->records[row], BW_CROWDED, false);
    }
}

static bool is_out_of_bounds(const bw_world *world, uint32_t row, bw_vec3 p) {
    const bw_vec3 low = world->env.def.bounds_min;
    const bw_vec3 high = world->env.def.bounds_max;
    const uint32_t culling = bw_bullet_type(&world->bullets, row)->def.culling;
    const bool is_bound =
        world->env.def.has_bounds && culling != BW_CULL_NEVER &&
        (culling == BW_CULL_OUTSIDE || bw_row_is(&world->bullets.rows, row, BW_ENTERED));
    return !bw_is_reachable(p) || (is_bound && (p.x < low.x || p.y < low.y || p.z < low.z ||
                                                p.x > high.x || p.y > high.y || p.z > high.z));
}

/// Ends the flight of a bullet that has lived to the end of the step.
static void finish(bw_world *world, const bw_flight *flight, uint32_t row) {
    bw_rows *const rows = &world->bullets.rows;
    const bw_vec3 position = flight->arrival.position;
    if (!bw_row_is(rows, row, BW_HIDDEN) && is_out_of_bounds(world, row, position)) {
        bw_bullet_end(&world->bullets, &world->events, row, BW_DEATH_BOUNDS, world->env.step.end,
                      position);
        return;
    }
    bw_record *const record = &rows->records[row];
    if ((record->flags & BW_LANDED) != 0 && !flight->is_grounded &&
        ++record->airborne > MOST_AIRBORNE) {
        bw_record_put(record, BW_LANDED, false);
        record->airborne = 0;
    }
    bw_bit_put(rows->masks[BW_WATCHED], row,
               (record->flags & (BW_STUCK | BW_LANDED)) != 0 || is_in_passage(rows, row));
}

static bool arrive_in_tree(bw_world *world, bw_flight *flight, uint32_t row) {
    const bw_attacks *const attacks = &world->bullets.attacks;
    const uint32_t owner = world->bullets.rows.owner[row];
    const bw_window window =
        bw_window_of(&attacks->items[bw_owner_attack(owner)], bw_owner_times(attacks, owner),
                     bw_bullet_type(&world->bullets, row), world->env.step);
    if (window.releases) {
        const uint32_t freed = bw_bullet_release(&world->bullets, &world->events, row, window.stop);
        bw_flight_fly(world, flight, freed, window.stop, world->env.step.end);
        return true;
    }
    if (window.expires) {
        bw_bullet_expire(world, row, window.stop,
                         bw_bullet_position(&world->bullets, row, window.stop));
    } else {
        finish(world, flight, row);
    }
    return false;
}

bool bw_flight_arrive(bw_world *world, bw_flight *flight) {
    const uint32_t row = bw_flight_row(world, flight);
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const bw_ticks end = flight->leg.end;
    if (flight->mode != BW_MOTION_TREE && (flight->mode != BW_MOTION_FREE || type->stepped)) {
        bw_motion_anchor(&world->bullets.rows, row, flight->arrival, end, &flight->origin);
    }
    bw_flight_progress(world, flight, row, 1.0);
    bw_flight_close_passages(world, flight, row, 1.0);
    if (flight->mode == BW_MOTION_TREE) {
        return arrive_in_tree(world, flight, row);
    }
    if (end >= world->bullets.rows.records[row].born + type->lifetime) {
        bw_bullet_expire(world, row, end, flight->arrival.position);
        return false;
    }
    if (end < world->env.step.end) {
        bw_flight_fly(world, flight, row, end, world->env.step.end);
        return true;
    }
    finish(world, flight, row);
    return false;
}
