// Puts the past in the place of the slice, and gives the bullet a flight through that.
#include "step/changes/catch_up.h"
#include "step/changes/orders.h"
#include "step/changes/triggers.h"
#include "step/segment_end.h"

/// The events and arcs that one bullet catches up on. It goes straight on for the rest.
#define MOST_TURNS 4096

static bool has_arrived(const bw_bullets *bullets, const bw_flight *flight) {
    const bw_ticks end = bw_earlier(bullets->env->slice.end,
                                    bw_bullet_expiry(bullets, bw_flight_row(bullets, flight)));
    return flight->event == BW_FLIGHT_EXIT || flight->event == BW_FLIGHT_FALL ||
           (flight->event == BW_FLIGHT_SEGMENT_END && flight->moment >= end);
}

static void fly(bw_contact_pass *pass, uint32_t slot) {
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
        if (has_arrived(pass->bullets, &flight)) {
            return;
        }
        const bw_sequel sequel = flight.event == BW_FLIGHT_TIMER ? bw_flight_time(pass, &flight)
                                 : flight.event == BW_FLIGHT_EDGE
                                     ? bw_flight_edge(pass, &flight)
                                     : bw_flight_end_segment(pass, &flight);
        if (sequel == BW_SEQUEL_NONE) {
            return;
        }
        bw_flight_go_on(pass->bullets, &flight, sequel);
    }
}

void bw_catch_up(void *context, uint32_t slot, bw_span flown) {
    bw_world *const world = context;
    bw_rows *const rows = &world->bullets.rows;
    bw_attacks *const attacks = &world->bullets.attacks;
    const uint32_t attack = bw_bullet_attack(&world->bullets, rows->ring.rows[slot]);
    const bw_span slice = world->env.slice;
    bw_contact_pass pass = bw_contact_pass_of(world);
    pass.is_catching_up = true;
    bw_targets_refresh(&world->targets);
    world->env.slice = flown;
    // The age that an attack is fired with is its own, whatever its time scale.
    const float time_scale = attack != BW_NONE ? attacks->items[attack].time_scale : 1.0f;
    if (attack != BW_NONE) {
        attacks->items[attack].time_scale = 1.0f;
        attacks->items[attack].since = flown.start;
        attacks->items[attack].age = 0;
        attacks->extras[attack].pruned_at = flown.end;
    }
    fly(&pass, slot);
    if (attack != BW_NONE) {
        attacks->items[attack].time_scale = time_scale;
        attacks->items[attack].since = flown.end;
        attacks->items[attack].age = flown.end - flown.start;
    }
    world->env.slice = slice;
    const uint32_t row = rows->ring.rows[slot];
    if (bw_bullet_attack(&world->bullets, row) == BW_NONE) {
        bw_motion_anchor(rows, row, bw_motion_at(&world->env, rows, row, flown.end), flown.end);
    }
    bw_bit_set(rows->masks[BW_FRESH], row);
}
