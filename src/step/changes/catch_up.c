// Puts the past in the place of the slice, and gives the bullet a flight through that.
#include "step/changes/catch_up.h"
#include "step/changes/orders.h"
#include "step/changes/triggers.h"
#include "step/segment_end.h"

/// The events and arcs that one bullet catches up on. It goes straight on for the rest.
#define MOST_TURNS 4096

/// Ends the bullet if that is its flight's event, and returns whether it has.
static bool dies(bw_contact_pass *pass, const bw_flight *flight) {
    bw_bullets *const bullets = pass->bullets;
    const uint32_t row = bw_flight_row(bullets, flight);
    const bool exits = flight->event == BW_FLIGHT_EXIT;
    if (!exits && !bw_row_is(&bullets->rows, row, BW_FINISHED) &&
        bw_bullet_expiry(bullets, row) > flight->moment) {
        return false;
    }
    bw_bullet_end(bullets, pass->events, row, exits ? BW_DEATH_BOUNDS : BW_DEATH_LIFETIME,
                  flight->moment, bw_vec3_from(bw_flight_center(flight, flight->fraction)));
    return true;
}

/// Returns whether the bullet lives.
static bool fly(bw_contact_pass *pass, uint32_t slot) {
    bw_rows *const rows = &pass->bullets->rows;
    const bw_flight_input in = {.bullets = pass->bullets, .targets = NULL};
    bw_flight flight;
    flight.progress = bw_progress_of(pass->bullets, rows->ring.rows[slot]);
    flight.progress.skips_timers = true;
    for (uint32_t turn = 0; turn < MOST_TURNS; turn++) {
        bw_flight_plan(&in, &flight);
        if (flight.entry <= flight.fraction) {
            bw_bit_set(rows->masks[BW_ENTERED], rows->ring.rows[slot]);
        }
        if (dies(pass, &flight)) {
            return false;
        }
        if (flight.event == BW_FLIGHT_SEGMENT_END && flight.moment >= pass->env->slice.end) {
            break;
        }
        const bw_sequel sequel = flight.event == BW_FLIGHT_TIMER ? bw_flight_time(pass, &flight)
                                 : flight.event == BW_FLIGHT_EDGE
                                     ? bw_flight_edge(pass, &flight)
                                     : bw_flight_end_segment(pass, &flight);
        bw_flight_go_on(pass->bullets, &flight, sequel);
    }
    return true;
}

/// Takes the leaf's attack back to its birth meanwhile. The age that it is fired with is its own,
/// whatever its time scale, and its carrier counts as having been still.
static bool fly_leaf(bw_contact_pass *pass, uint32_t slot, uint32_t attack) {
    bw_attacks *const attacks = &pass->bullets->attacks;
    bw_attack *const item = &attacks->items[attack];
    const bw_attack present = *item;
    const bw_span flown = pass->env->slice;
    if (item->moves) {
        item->pose = bw_transform_from(
            bw_attack_carried_pose(attacks, attack, bw_env_fraction(pass->env, flown.end)));
    }
    item->moves = false;
    item->time_scale = 1.0f;
    item->since = flown.start;
    item->age = 0;
    attacks->extras[attack].pruned_at = flown.end;
    const bool lives = fly(pass, slot);
    item->pose = present.pose;
    item->moves = present.moves;
    item->time_scale = present.time_scale;
    item->since = flown.end;
    item->age = flown.end - flown.start;
    return lives;
}

void bw_catch_up(void *context, uint32_t slot, bw_span flown, bw_event_log *events) {
    bw_world *const world = context;
    bw_rows *const rows = &world->bullets.rows;
    const uint32_t attack = bw_bullet_attack(&world->bullets, rows->ring.rows[slot]);
    const bw_span slice = world->env.slice;
    bw_contact_pass pass = bw_contact_pass_of(world);
    pass.events = events;
    pass.is_catching_up = true;
    bw_targets_refresh(&world->targets);
    const bool pins = world->late == NULL; // Or else they stand still already.
    if (pins) {
        bw_fields_pin(&world->bullets.fields, bw_env_when(&world->env, flown.end));
    }
    world->env.slice = flown;
    const bool lives = attack != BW_NONE ? fly_leaf(&pass, slot, attack) : fly(&pass, slot);
    world->env.slice = slice;
    if (pins) {
        bw_fields_unpin(&world->bullets.fields);
    }
    if (!lives) {
        return;
    }
    const uint32_t row = rows->ring.rows[slot];
    if (bw_bullet_attack(&world->bullets, row) == BW_NONE) {
        bw_motion_anchor(rows, row, bw_motion_at(&world->env, rows, row, flown.end), flown.end);
    }
    bw_bit_set(rows->masks[BW_FRESH], row);
}
