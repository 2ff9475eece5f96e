// Batches casts and impacts for the host, and takes only sound answers back.
#include "step/hooks.h"

#include "base/float_mode.h"
#include "step/flight.h"

static void ask(bw_world *world, uint32_t count) {
    const bw_flights *const flights = &world->flights;
    bw_host_ask_casts(&world->host, flights->casts, count);
    for (uint32_t i = 0; i < count; i++) {
        const bw_question *const question = &flights->questions[i];
        bw_flight *const flight = bw_flight_at(flights, question->flight);
        bw_probe_hear(&world->targets, &flight->probe, question->target, question->start,
                      &flights->casts[i], &flight->contact);
    }
}

/// Adds the casts of one flight to `count` others, and returns how many are left unasked.
static uint32_t add_casts(bw_world *world, uint32_t place, uint32_t count) {
    const bw_flights *const flights = &world->flights;
    const bw_flight *const flight = bw_flight_at(flights, place);
    const uint32_t row = bw_flight_row(world, flight);
    bw_search search;
    bw_search_begin(&search, &world->targets, &flight->probe.sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        bw_question question = {0.0, place, i};
        if (world->targets.pieces[i].solid.kind != BW_SHAPE_HOST ||
            !bw_probe_ask(&world->targets, &flight->probe,
                          bw_row_passages(&world->bullets.rows, row), i, &flights->casts[count],
                          &question.start)) {
            continue;
        }
        flights->casts[count].bullet = world->bullets.rows.records[row].id;
        flights->questions[count++] = question;
        if (count == world->env.def.max_contacts) {
            ask(world, count);
            count = 0;
        }
    }
    return count;
}

void bw_hooks_cast(bw_world *world) {
    uint32_t count = 0;
    for (uint32_t place = 0; place < world->flights.count; place++) {
        if (bw_flight_at(&world->flights, place)->probe.sweep.filter.groups != 0) {
            count = add_casts(world, place, count);
        }
    }
    if (count > 0) {
        ask(world, count);
    }
}

static bool is_reviewed(const bw_world *world, const bw_flight *flight) {
    return flight->contact.piece != BW_NONE && !flight->is_silent &&
           flight->contacts < world->env.def.max_rounds;
}

/// An answer that is refused leaves the impact as it was.
static void take_answer(bw_errors *errors, bw_impact *impact, const bw_impact *answer) {
    if (!bw_check_count(errors, "an impact's action", answer->action, 0, BW_IMPACT_REDIRECT) ||
        !bw_check_number(errors, "an impact's damage", (double)answer->hit.damage) ||
        (answer->action == BW_IMPACT_REDIRECT &&
         !bw_check_vec3(errors, "an impact's velocity", answer->velocity))) {
        return;
    }
    impact->action = answer->action;
    impact->velocity = answer->velocity;
    impact->hit.damage = answer->hit.damage;
    if (answer->action == BW_IMPACT_STOP) {
        impact->hit.outcome = BW_OUTCOME_DIED;
    } else if (answer->action == BW_IMPACT_REDIRECT) {
        impact->hit.outcome = BW_OUTCOME_REDIRECTED;
    }
}

void bw_hooks_review(bw_world *world) {
    const bw_flights *const flights = &world->flights;
    uint32_t count = 0;
    for (uint32_t place = 0; place < flights->count; place++) {
        if (is_reviewed(world, bw_flight_at(flights, place))) {
            flights->impacts[count++] = bw_flight_at(flights, place)->impact;
        }
    }
    if (count == 0) {
        return;
    }
    bw_host_ask_impacts(&world->host, flights->impacts, count);
    const bw_impact *answer = flights->impacts;
    for (uint32_t place = 0; place < flights->count; place++) {
        if (is_reviewed(world, bw_flight_at(flights, place))) {
            take_answer(&world->errors, &bw_flight_at(flights, place)->impact, answer++);
        }
    }
}
