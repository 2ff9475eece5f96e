// Ends bullets, runs timers, and takes flights through their rounds in batches.
#include "step/resolve.h"

#include "attacks/bullet.h"
#include "base/sort.h"
#include "step/children.h"
#include "step/flight.h"
#include "step/hooks.h"
#include "step/impact.h"
#include "step/segment_end.h"

/// Flights that a thread claims at once.
#define GRAIN 48u

/// Runs the timers of a bullet that has nothing in its way, and ends it if it `is_ending`.
static void resolve_plainly(bw_world *world, uint32_t row, const bw_type *type, bool is_due,
                            bool is_ending) {
    const bw_span step = world->env.step;
    const bw_ticks expiry =
        bw_later(bw_bullet_moment(&world->bullets, row, type->lifetime), step.start);
    const bw_ticks last = bw_earlier(expiry, step.end);
    if (is_due) {
        bw_children_time(world, row, (bw_span){step.start, last});
    }
    if (!is_ending) {
        return;
    }
    const bool is_placed = bw_bullet_attack(&world->bullets, row) != BW_NONE &&
                           !bw_row_is(&world->bullets.rows, row, BW_HIDDEN);
    const bw_vec3 position = is_placed ? bw_row_position(&world->bullets.rows, row)
                                       : bw_bullet_position(&world->bullets, row, last);
    if (expiry <= step.end) {
        bw_bullet_expire(world, row, last, position);
    } else {
        bw_bullet_end(&world->bullets, &world->events, row, BW_DEATH_BOUNDS, last, position);
    }
}

/// Takes a block's rows out of the masks that the pass left them in. No row moves meanwhile.
static void collect(bw_world *world, uint32_t block) {
    bw_rows *const rows = &world->bullets.rows;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const uint32_t end = block + bw_block_words(&rows->blocks[block]);
    for (uint32_t word = block; word < end; word++) {
        const uint32_t touching = rows->masks[BW_TOUCHING][word];
        const uint32_t ending = rows->masks[BW_ENDING][word];
        const uint32_t due = rows->masks[BW_DUE][word];
        rows->masks[BW_TOUCHING][word] = rows->masks[BW_ENDING][word] = 0;
        rows->masks[BW_DUE][word] = 0;
        for (uint32_t bits = touching | ending | due; bits != 0; bits &= bits - 1) {
            const uint32_t bit = bits & (0u - bits);
            const uint32_t row = word * BW_GRANULE + bw_lowest_bit(bits);
            if ((touching & bit) != 0) {
                bw_index_set_add(&world->flights.waiting, rows->records[row].id.index);
            } else {
                resolve_plainly(world, row, type, (due & bit) != 0, (ending & bit) != 0);
            }
        }
    }
}

/// Starts the next batch of flights, in the order of their slots.
static void board(bw_world *world) {
    bw_flights *const flights = &world->flights;
    bw_rows *const rows = &world->bullets.rows;
    uint32_t slot = 0;
    while (flights->count < world->env.def.max_contacts && flights->waiting.count > 0) {
        slot = bw_index_set_next(&flights->waiting, slot);
        bw_index_set_remove(&flights->waiting, slot);
        const uint32_t row = rows->ring.rows[slot];
        const bw_cold *const cold = &rows->cold[row];
        if ((rows->records[row].flags & BW_STUCK) != 0 &&
            bw_piece_generation(&world->targets, cold->stuck.piece) != cold->stuck.generation) {
            bw_bullet_unstick(rows, row);
        }
        flights->items[flights->count].slot = slot;
        flights->items[flights->count].mode = BW_MOTION_UNPLANNED;
        flights->order[flights->count] = flights->count;
        flights->count++;
    }
}

static void find_contacts(void *data, uint32_t first, uint32_t end) {
    const bw_world *const world = data;
    for (uint32_t place = first; place < end; place++) {
        bw_flight *const flight = bw_flight_at(&world->flights, place);
        const uint32_t row = bw_flight_row(world, flight);
        if (flight->mode == BW_MOTION_UNPLANNED) {
            bw_flight_begin(world, flight, row);
        }
        flight->contact = flight->probe.sweep.filter.groups == 0
                              ? bw_no_contact()
                              : bw_probe_next(&world->targets, &flight->probe,
                                              bw_row_passages(&world->bullets.rows, row),
                                              bw_host_casts(&world->host, &world->targets));
    }
}

/// Works out what comes next for each flight, and puts the time of that into its key.
static void decide(void *data, uint32_t first, uint32_t end) {
    const bw_world *const world = data;
    for (uint32_t place = first; place < end; place++) {
        bw_flight *const flight = bw_flight_at(&world->flights, place);
        if (flight->contact.piece != BW_NONE) {
            bw_impact_decide(world, flight);
        }
        const double when = bw_sweep_when(&flight->probe.sweep, flight->contact.fraction);
        uint64_t *const key = &world->flights.order[place];
        *key = (uint64_t)(bw_clamp(when, 0.0, 1.0) * (double)UINT32_MAX) << 32 | (uint32_t)*key;
    }
}

static void find_and_decide(void *data, uint32_t first, uint32_t end) {
    find_contacts(data, first, end);
    decide(data, first, end);
}

/// Takes each flight to its next contact or to the end of its leg, in the order of time.
static void play_round(bw_world *world) {
    bw_flights *const flights = &world->flights;
    const bw_workers *const workers = &world->env.def.workers;
    if (bw_host_casts(&world->host, &world->targets)) {
        bw_job_run(workers, find_contacts, world, flights->count, GRAIN);
        bw_hooks_cast(world);
        bw_job_run(workers, decide, world, flights->count, GRAIN);
    } else {
        bw_job_run(workers, find_and_decide, world, flights->count, GRAIN);
    }
    bw_sort(flights->order, flights->spare, flights->count);
    if (world->env.def.hooks.impact != NULL) {
        bw_hooks_review(world);
    }
    uint32_t kept = 0;
    for (uint32_t place = 0; place < flights->count; place++) {
        bw_flight *const flight = bw_flight_at(flights, place);
        if (flight->contact.piece != BW_NONE ? bw_impact_apply(world, flight)
                                             : bw_flight_arrive(world, flight)) {
            flights->order[kept++] = flights->order[place];
        }
    }
    flights->count = kept;
}

void bw_resolve(bw_world *world) {
    for (uint32_t i = 0; i < world->bullets.rows.block_count; i++) {
        if (world->pass.reports[i].is_busy) {
            collect(world, world->bullets.rows.sequence[i]);
        }
    }
    while (world->flights.waiting.count > 0) {
        board(world);
        uint32_t rounds = 0;
        for (; world->flights.count > 0; rounds++) {
            play_round(world);
        }
        world->stats.rounds = bw_max_u32(world->stats.rounds, rounds);
    }
}
