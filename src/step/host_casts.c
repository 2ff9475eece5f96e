// Gathers casts for the host, and reads its answers.
#include "step/host_casts.h"
#include "collision/asking.h"

static void ask(bw_contact_pass *pass, const bw_flight_input *in, bw_flight *flights,
                uint32_t count) {
    bw_contact_scratch *const scratch = pass->scratch;
    bw_host_ask_casts(pass->host, scratch->casts, count);
    for (uint32_t i = 0; i < count; i++) {
        const bw_question *const question = &scratch->questions[i];
        bw_flight *const flight = &flights[question->flight];
        bw_contact contact;
        const bw_asking asking = {pass->targets, pass->targets, &flight->sweep, question->target};
        if (bw_asking_hear(&asking, question->leg, &scratch->casts[i], &contact)) {
            bw_flight_offer(in, flight, &contact);
        }
    }
}

void bw_flights_ask_host(bw_contact_pass *pass, const bw_flight_input *in, bw_flight *flights,
                         uint32_t count) {
    const bw_targets *const targets = pass->targets;
    bw_contact_scratch *const scratch = pass->scratch;
    uint32_t asked = 0;
    for (uint32_t k = 0; k < count; k++) {
        const bw_flight *const flight = &flights[k];
        if (!flight->host_is_near) {
            continue;
        }
        bw_search search;
        bw_search_begin(&search, targets, &flight->sweep);
        for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
            const double earliest = bw_flight_earliest(&(bw_flight_view){in, flight}, i);
            if (targets->pieces[i].solid.kind != BW_SHAPE_HOST || earliest > 1.0) {
                continue;
            }
            const bw_asking asking = {targets, targets, &flight->sweep, i};
            const bw_sweep_legs legs = bw_asking_legs(&asking, earliest);
            for (uint32_t n = 0; n < legs.count; n++) {
                const bw_sweep_leg leg = bw_sweep_leg_at(legs, n);
                scratch->casts[asked] = bw_asking_cast(&asking, leg);
                scratch->casts[asked].bullet =
                    pass->bullets->rows.records[bw_flight_row(pass->bullets, flight)].id;
                scratch->questions[asked++] = (bw_question){leg, k, i};
                if (asked == pass->env->def.max_contacts) {
                    ask(pass, in, flights, asked);
                    asked = 0;
                }
            }
        }
    }
    if (asked > 0) {
        ask(pass, in, flights, asked);
    }
}
