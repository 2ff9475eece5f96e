// Applies the changes that a flight's timers, near targets, fields and edges set off.
#include "step/changes/triggers.h"
#include "attacks/become.h"
#include "step/changes/effects.h"
#include "step/changes/timers.h"
#include "step/flight.h"
#include "step/impacts/stuck.h"
#include "step/segment_end.h"

/// The row of a flight's bullet. If that is stuck, it is first carried on to the flight's event.
static uint32_t arrive(bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    if ((pass->bullets->rows.records[row].flags & BW_STUCK) != 0) {
        bw_bullet_ride(pass, row, flight->moment);
    }
    return row;
}

void bw_flight_come_of_age(bw_contact_pass *pass, bw_flight *flight) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    if (flight->progress.has_rung_newborn && bw_bullet_attack(pass->bullets, row) == BW_NONE) {
        flight->progress.has_rung_newborn = false;
        if (rows->fields->taken.count > 0 && bw_free_age(rows, row, flight->moment) == 0) {
            rows->born[row]--;
        }
    }
}

bw_sequel bw_flight_time(bw_contact_pass *pass, bw_flight *flight) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = arrive(pass, flight);
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(rows, row, &room);
    const bw_span ages = bw_timed_ages(pass->bullets, row, &flight->progress, flight->moment);
    const uint32_t changes = bw_timers_within(type, ages);

    // With no room left, all the rest of the slice's child attacks are refused at once.
    const bool has_no_room = pass->scratch->children_left == 0;
    if (!flight->progress.skips_timers &&
        (has_no_room ||
         !bw_is_reachable(bw_vec3_from(bw_flight_center(flight, flight->fraction))))) {
        const bw_span rest =
            bw_timed_ages(pass->bullets, row, &flight->progress, pass->env->slice.end);
        for (uint32_t bits = has_no_room ? bw_timers_within(type, rest) : 0; bits != 0;
             bits &= bits - 1) {
            const bw_change *const change = &type->changes[bw_lowest_bit(bits)];
            const bw_beats timer = bw_beats_within(change, rest);
            bw_count_refused(pass->stats,
                             bw_only_fires(change)
                                 ? timer.end - timer.first - (changes >> bw_lowest_bit(bits) & 1u)
                                 : 0);
        }
        flight->progress.skips_timers = true;
    }
    flight->progress.has_rung_newborn = ages.end == 0;
    bw_flight_come_of_age(pass, flight);
    return bw_changes_run(
        pass, &(bw_occasion){flight->progress.slot, changes, flight->moment, NULL, &ages});
}

bw_sequel bw_flight_near(bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t bit = 1u << flight->index;
    bw_row_edit_cold(&pass->bullets->rows, arrive(pass, flight))->spent |= bit;
    return bw_changes_run(pass,
                          &(bw_occasion){flight->progress.slot, bit, flight->moment, NULL, NULL});
}

bw_sequel bw_flight_field(bw_contact_pass *pass, const bw_flight *flight) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = arrive(pass, flight);
    const bw_field_item *const field = &pass->bullets->fields.items[flight->index];
    bw_cold *const cold = bw_row_edit_cold(rows, row);
    cold->fields ^= field->bit;
    bw_bit_put(rows->masks[BW_IN_FIELD], row, cold->fields != 0);
    if ((cold->fields & field->bit) == 0) {
        return BW_SEQUEL_SAME_COURSE;
    }
    bw_brood brood;
    brood.count = 0;
    const bw_occasion entry = {.slot = flight->progress.slot, .moment = flight->moment};
    const bw_sequel sequel = bw_effects_apply(pass, &field->change, &entry, 0, &brood);
    bw_brood_fire(pass, &brood);
    return sequel;
}

/// A bullet that is at a side of the bounds.
typedef struct crossing {
    uint32_t row;
    bw_vec position, velocity;
    bw_vec outward;
} crossing;

/// Takes a bullet to the opposite side. A curved beam cannot follow it there.
static void wrap(bw_contact_pass *pass, const crossing *at, bw_ticks moment, bw_ticks start) {
    bw_bullets *const bullets = pass->bullets;
    const bw_world_def *const def = &pass->env->def;
    const bw_vec size = bw_sub(bw_vec_from(def->bounds_max), bw_vec_from(def->bounds_min));
    const bw_vec jump = bw_scale(at->outward, -fabs(bw_dot(size, at->outward)));
    bw_bullet_drop_beams(bullets, at->row, moment, bw_vec3_from(at->position));
    const bw_vec position =
        bw_vec_min(bw_vec_max(bw_add(at->position, jump), bw_vec_from(def->bounds_min)),
                   bw_vec_from(def->bounds_max));
    bw_motion_anchor(&bullets->rows, at->row,
                     (bw_motion){bw_vec3_from(position), bw_vec3_from(at->velocity)}, start);
    if (bw_bullet_type(bullets, at->row)->needs_origin) {
        bw_shift(&bullets->rows.cold[at->row].origin, bw_scale(jump, -1.0));
    }
}

bw_sequel bw_flight_edge(bw_contact_pass *pass, const bw_flight *flight) {
    const bw_env *const env = pass->env;
    bw_bullets *const bullets = pass->bullets;
    const uint32_t axis = flight->index / 2;
    const double sign = flight->index % 2 == 0 ? -1.0 : 1.0;
    crossing at = {
        .row = bw_flight_row(bullets, flight),
        .outward = {axis == 0 ? sign : 0.0, axis == 1 ? sign : 0.0, axis == 2 ? sign : 0.0}};
    const bw_type *const type = bw_bullet_type(bullets, at.row);
    if (bw_bullet_attack(bullets, at.row) != BW_NONE) {
        at.row = bw_bullet_release(bullets, pass->events, at.row, flight->moment);
    }
    at.position = bw_vec_min(
        bw_vec_max(bw_flight_center(flight, flight->fraction), bw_vec_from(env->def.bounds_min)),
        bw_vec_from(env->def.bounds_max));
    at.velocity = bw_vec_from(bw_bullet_velocity(bullets, at.row, flight->moment));
    bw_record_put(&bullets->rows.records[at.row], BW_ROLLED, false);
    const bw_ticks start = bw_count_round(pass, at.row, flight->moment);
    const double speed = bw_dot(at.velocity, at.outward);
    if ((type->traits.edges.wrap >> flight->index & 1u) != 0) {
        wrap(pass, &at, flight->moment, start);
    } else {
        // One that is only pressed against the side gets a hop that outlasts its segment.
        const double beyond = bw_dot(bw_sub(flight->sweep.to, at.position), at.outward);
        const double push =
            speed > 0.0 ? speed : beyond / bw_max(bw_span_seconds(flight->segment), 1e-4);
        const bw_vec velocity = bw_curbed(bw_add_scaled(at.velocity, at.outward, -2.0 * push));
        bw_bullet_swing(bullets, at.row, at.velocity, velocity);
        bw_motion_redirect(env, &bullets->rows, at.row,
                           (bw_motion){bw_vec3_from(at.position), bw_vec3_from(velocity)}, start);
        if (speed <= 0.0) {
            return BW_SEQUEL_NEW_COURSE;
        }
    }
    bullets->rows.cold[at.row].edges++;
    const bw_occasion edge = {flight->progress.slot, type->triggered[BW_TRIGGER_EDGE], start, NULL,
                              NULL};
    return bw_sequel_of_both(BW_SEQUEL_NEW_COURSE, bw_changes_run(pass, &edge));
}
