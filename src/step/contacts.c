// Takes the earliest event, applies it, and finds what comes of it.
#include "step/contacts.h"
#include "beams/burn.h"
#include "emitters/run.h"
#include "step/changes/bulk.h"
#include "step/changes/children.h"
#include "step/changes/triggers.h"
#include "step/forecast/observer.h"
#include "step/host_casts.h"
#include "step/impacts/impact.h"
#include "step/impacts/passing.h"
#include "step/motion.h"
#include "step/pairs/burn.h"
#include "step/pairs/clash.h"
#include "step/pairs/sides.h"
#include "step/pairs/watch.h"
#include "step/queue.h"
#include "step/segment_end.h"
#include "step/slice_end.h"

/// Flights that a thread claims at once.
#define GRAIN 48u

static bool has_pairs(const bw_contact_pass *pass) {
    return pass->scratch->pairs.groups != 0;
}

static bw_flight_input input_of(const bw_contact_pass *pass) {
    return (bw_flight_input){pass->bullets, pass->targets, bw_host_casts(pass->host, pass->targets),
                             has_pairs(pass) ? &pass->scratch->pairs : NULL,
                             bw_burning_beams(pass)};
}

typedef struct planning {
    bw_flight_input in;
    bw_flight *flights;
} planning;

/// Fetches what leads from a slot to its bullet.
BW_INLINE void fetch_slot(const bw_bullets *bullets, uint32_t slot) {
    bw_prefetch(&bullets->rows.ring.rows[slot]);
    bw_prefetch(&bullets->passages.heads[slot]);
}

/// Fetches what a flight reads of the bullet in a slot, if there is one.
BW_INLINE void fetch_bullet(const bw_bullets *bullets, uint32_t slot) {
    bw_row_prefetch(&bullets->rows, bullets->rows.ring.rows[slot]);
    bw_passages_fetch(&bullets->passages, slot);
}

static void plan_some(void *data, uint32_t first, uint32_t end) {
    planning *const job = data;
    for (uint32_t i = first; i < end; i++) {
        if (i + 2 < end) {
            fetch_slot(job->in.bullets, job->flights[i + 2].progress.slot);
            fetch_bullet(job->in.bullets, job->flights[i + 1].progress.slot);
        }
        bw_flight_plan(&job->in, &job->flights[i]);
    }
}

/// Finds the next events of some flights, on the workers if they are many.
static void plan(bw_contact_pass *pass, bw_flight *flights, uint32_t count) {
    planning job = {input_of(pass), flights};
    if (count > GRAIN) {
        bw_job_run(&pass->env->def.workers, plan_some, &job, count, GRAIN);
    } else {
        plan_some(&job, 0, count);
    }
    if (job.in.host_casts) {
        bw_flights_ask_host(pass, &job.in, flights, count);
    }
}

static bw_rank rank_of(const bw_contact_pass *pass, const bw_flight *flight) {
    return flight->event == BW_FLIGHT_CLASH       ? BW_RANK_CLASH
           : bw_flight_ends_quietly(pass, flight) ? BW_RANK_QUIET_END
                                                  : BW_RANK_ORDINARY;
}

static void enqueue(bw_contact_pass *pass, const bw_flight *flight) {
    if (!bw_flight_coast(pass, flight)) {
        bw_queue_push(&pass->scratch->queue, flight, rank_of(pass, flight));
    }
}

static void queue_batch(bw_contact_pass *pass, uint32_t count) {
    plan(pass, pass->scratch->batch, count);
    for (uint32_t i = 0; i < count; i++) {
        enqueue(pass, &pass->scratch->batch[i]);
    }
}

/// Gives a bullet that another has disturbed a flight from the present moment. What it had due at
/// that very moment is still to come, unless that `is_over`.
static void wake(bw_contact_pass *pass, uint32_t slot, bw_sequel sequel, bool is_over) {
    bw_flight_queue *const queue = &pass->scratch->queue;
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = rows->ring.rows[slot];
    const bw_ticks now = pass->scratch->pairs.now;
    const bw_progress *const queued = bw_queued_progress(queue, rows, slot);
    bw_pairs_catch_up(pass, row);
    bw_flight flight;
    flight.progress = queued != NULL ? *queued : bw_progress_of(pass->bullets, row);
    if (sequel == BW_SEQUEL_NEW_TYPE) {
        flight.progress = (bw_progress){.since = now,
                                        .slot = slot,
                                        .is_past = true,
                                        .is_newborn = bw_comes_to_life(pass->bullets, row, now)};
    } else {
        bw_progress_doze(&flight.progress, is_over ? now : now - 1);
    }
    // The shooters are only filed for one that is followed.
    flight.progress.seeks = !bw_row_is(rows, row, BW_FINISHED);
    bw_bit_set(rows->masks[BW_TOUCHING], row);
    if (flight.progress.seeks) {
        bw_pairs_follow(pass, row, sequel != BW_SEQUEL_SAME_COURSE);
    }
    plan(pass, &flight, 1);
    bw_queue_push(queue, &flight, rank_of(pass, &flight));
}

static void wake_roused(bw_contact_pass *pass, bool is_over) {
    bw_index_set *const roused = &pass->scratch->pairs.roused;
    const bw_rows *const rows = &pass->bullets->rows;
    while (roused->count > 0) {
        const uint32_t slot = bw_index_set_next(roused, 0);
        bw_index_set_remove(roused, slot);
        if (bw_index_set_has(&rows->ring.taken, slot) &&
            !bw_row_is(rows, rows->ring.rows[slot], BW_ENDING)) {
            wake(pass, slot, BW_SEQUEL_SAME_COURSE, is_over);
        }
    }
}

/// Queues the bullets that a motion pass has left in BW_TOUCHING, where they stay while they fly.
static void queue_touching(bw_contact_pass *pass, const bw_motion_pass *motion) {
    bw_rows *const rows = &pass->bullets->rows;
    uint32_t count = 0;
    for (uint32_t i = 0; i < motion->block_count; i++) {
        const uint32_t block = motion->blocks[i];
        if (motion->reports[i].has_coasting) {
            rows->lists[rows->blocks[block].list].has_coasting = true;
        }
        for (uint32_t row = motion->reports[i].has_touching
                                ? bw_block_first(rows, block, BW_TOUCHING)
                                : BW_NONE;
             row != BW_NONE; row = bw_block_next(rows, block, BW_TOUCHING, row + 1)) {
            if (motion->is_late && !bw_row_is(rows, row, BW_FRESH)) {
                continue;
            }
            if (bw_row_is(rows, row, BW_PASSING) && !motion->is_late) {
                bw_close_passages_at_start(pass, row);
            }
            bw_progress *const progress = &pass->scratch->batch[count++].progress;
            *progress = bw_progress_of(pass->bullets, row);
            progress->seeks = has_pairs(pass) && bw_pairs_set_off(pass, row, motion->is_late);
            if (count == pass->env->def.max_contacts) {
                queue_batch(pass, count);
                count = 0;
            }
        }
    }
    queue_batch(pass, count);
}

static void run_late(bw_contact_pass *pass, bw_motion_pass *motion, bool are_anywhere) {
    bw_motion_run_late(motion, pass->stats, are_anywhere);
    queue_touching(pass, motion);
    bw_motion_forget_fresh(motion);
    wake_roused(pass, false);
}

/// Queues the bullets that the motion pass has picked out, and makes the changes that need no turn.
static void start_slice(bw_contact_pass *pass, bw_motion_pass *motion) {
    const bw_flight_input in = input_of(pass);
    if (has_pairs(pass)) {
        bw_pairs_screen(pass, motion);
        bw_beams_rouse(pass, INT64_MIN);
    }
    bw_bulk_pick(pass, &in, motion);
    queue_touching(pass, motion);
    if (motion->is_late) {
        bw_motion_forget_fresh(motion);
    }
    if (pass->scratch->picked.count > 0) {
        bw_bulk_run_timers(pass);
        run_late(pass, motion, true);
    }
    wake_roused(pass, false);
}

/// Sets off what has just been fired. What is fired at the very end of the slice waits for the
/// next.
static void start_fresh(bw_contact_pass *pass, bw_motion_pass *motion, bw_ticks moment) {
    if (moment < pass->env->slice.end) {
        run_late(pass, motion, false);
    }
}

/// Whether a bullet lives and is still in flight, though firing may have recycled it.
static bool is_flying(const bw_rows *rows, uint32_t slot) {
    return bw_index_set_has(&rows->ring.taken, slot) &&
           bw_row_is(rows, rows->ring.rows[slot], BW_TOUCHING);
}

static bw_sequel hit(bw_contact_pass *pass, const bw_flight *flight) {
    bw_observer *const observer = pass->bullets->observer;
    return observer != NULL ? bw_observer_hit(observer, pass, flight, bw_impact_apply)
                            : bw_impact_apply(pass, flight);
}

/// A piercing bullet that has been found inside one target may be inside a crowd. This hits all the
/// rest after one search, where planning would take a search for each.
static bw_sequel pierce_crowd(bw_contact_pass *pass, bw_flight *flight) {
    const bw_targets *const targets = pass->targets;
    const bw_flight_input in = input_of(pass);
    const bw_flight_view view = {&in, flight};
    const uint32_t stopped_by =
        bw_bullet_type(pass->bullets, bw_flight_row(pass->bullets, flight))->def.stopped_by;
    bw_index_set *const overlaps = &pass->scratch->overlaps;
    bw_search search;
    bw_search_begin(&search, targets, &flight->sweep);
    for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
        const bool is_pierced = targets->pieces[t].solid.kind != BW_SHAPE_HOST;
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE && is_pierced;
             i = bw_search_piece(&search)) {
            bw_index_set_put(overlaps, i, (bw_piece_groups(targets, i) & stopped_by) == 0);
        }
    }
    bw_sequel sequel = BW_SEQUEL_SAME_COURSE;
    for (uint32_t piece = 0; overlaps->count > 0;) {
        piece = bw_index_set_next(overlaps, piece);
        bw_index_set_remove(overlaps, piece);
        if (sequel == BW_SEQUEL_SAME_COURSE &&
            is_flying(&pass->bullets->rows, flight->progress.slot) &&
            bw_piece_collides(targets, piece) &&
            bw_flight_earliest(&view, piece) <= flight->fraction &&
            bw_sweep_piece(targets, piece, &flight->sweep, flight->fraction, &flight->contact) &&
            flight->contact.fraction == flight->fraction) {
            sequel = hit(pass, flight);
        }
    }
    return sequel;
}

static bw_sequel clash(bw_contact_pass *pass, const bw_flight *flight) {
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_bullet_id id = rows->records[rows->ring.rows[flight->index]].id;
    bw_sequel other = BW_SEQUEL_NONE;
    const bw_sequel sequel = bw_flight_clash(pass, flight, &other);
    // If it only goes on, its plans hold. They are checked against what it remembers now.
    bw_bit_set(pass->scratch->pairs.stirred, flight->progress.slot);
    if (other < BW_SEQUEL_SAME_COURSE && bw_rows_find(rows, id) != BW_NONE) {
        wake(pass, id.index, other, false);
    }
    return sequel;
}

static bw_sequel apply(bw_contact_pass *pass, bw_flight *flight) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    if (flight->entry <= flight->fraction) {
        bw_bit_set(rows->masks[BW_ENTERED], row);
    }
    if (flight->event != BW_FLIGHT_CONTACT && flight->event != BW_FLIGHT_SEGMENT_END &&
        flight->event != BW_FLIGHT_CLASH) {
        bw_flight_close_passages(pass, flight); // A change may turn it back, or make it larger.
    }
    switch (flight->event) {
    case BW_FLIGHT_CONTACT: {
        const bool is_inside =
            flight->contact.distance < flight->sweep.radius - bw_skin(flight->contact.point);
        const bw_sequel sequel = hit(pass, flight);
        return sequel == BW_SEQUEL_SAME_COURSE && is_inside &&
                       is_flying(rows, flight->progress.slot)
                   ? pierce_crowd(pass, flight)
                   : sequel;
    }
    case BW_FLIGHT_GRAZE:
        return bw_flight_graze(pass, flight);
    case BW_FLIGHT_TIMER:
        return bw_flight_time(pass, flight);
    case BW_FLIGHT_NEAR:
        return bw_flight_near(pass, flight);
    case BW_FLIGHT_FIELD:
        return bw_flight_field(pass, flight);
    case BW_FLIGHT_EDGE:
        return bw_flight_edge(pass, flight);
    case BW_FLIGHT_CLASH:
        return clash(pass, flight);
    case BW_FLIGHT_FALL:
        return bw_flight_fall(pass, flight);
    case BW_FLIGHT_EXIT:
        return bw_flight_exit(pass, flight);
    default:
        return bw_flight_end_segment(pass, flight);
    }
}

/// Targets only ever drop out of a slice, so a plan holds unless its own has.
static bool still_holds(const bw_contact_pass *pass, const bw_flight *flight) {
    const bw_targets *const targets = pass->targets;
    const uint32_t piece = flight->contact.piece;
    switch (flight->event) {
    case BW_FLIGHT_CONTACT:
        return bw_piece_collides(targets, piece) &&
               targets->items[targets->pieces[piece].target].safe_until <= flight->moment;
    case BW_FLIGHT_GRAZE: // The only part that it hurts may have broken.
        return bw_piece_collides(targets, piece) && targets->items[piece].part_count == 0;
    case BW_FLIGHT_CLASH:
        return bw_row_in_play(pass->bullets, flight->index) != BW_NONE &&
               !bw_bit(pass->scratch->pairs.stirred, flight->index);
    default:
        return flight->event != BW_FLIGHT_NEAR;
    }
}

/// Turns come in order of time, which is no order in memory. The next is at the top of the heap,
/// and the one after it is a child of that.
static void fetch_next_turns(const bw_contact_pass *pass) {
    const bw_flight_queue *const queue = &pass->scratch->queue;
    if (queue->count < 3) {
        return;
    }
    const bw_progress *const next = &queue->heap[0].progress;
    fetch_bullet(pass->bullets, next->slot);
    for (size_t line = 0; next->kept != BW_NOT_KEPT && line < sizeof(bw_flight);
         line += BW_CACHE_LINE) {
        bw_prefetch_after(&queue->kept[next->kept], line);
    }
    fetch_slot(pass->bullets, queue->heap[1].progress.slot);
    fetch_slot(pass->bullets, queue->heap[2].progress.slot);
}

/// Applies the earliest bullet's event, and queues its next.
static void take_turn(bw_contact_pass *pass, bw_motion_pass *motion) {
    bw_flight_queue *const queue = &pass->scratch->queue;
    bw_rows *const rows = &pass->bullets->rows;
    const bw_ticks now = bw_queue_next_moment(queue);
    bw_flight flight;
    const bool is_kept = bw_queue_pop(queue, &flight);
    const uint32_t slot = flight.progress.slot;
    fetch_next_turns(pass);
    if (!is_flying(rows, slot)) {
        return;
    }
    pass->scratch->pairs.now = bw_later(pass->scratch->pairs.now, now);
    if (!is_kept || !still_holds(pass, &flight)) {
        flight.progress.holds_on = now > flight.progress.since;
        plan(pass, &flight, 1);
        flight.progress.holds_on = false;
        if (flight.moment > now || bw_queue_has_earlier(queue, &flight, rank_of(pass, &flight))) {
            enqueue(pass, &flight);
            return;
        }
    }
    if (flight.is_exposed) {
        bw_flight_burn(pass, &flight);
    }
    if (flight.event == BW_FLIGHT_BURN) {
        bw_progress_doze(&flight.progress, flight.moment);
        plan(pass, &flight, 1);
        enqueue(pass, &flight);
        return;
    }
    const uint32_t fired = pass->bullets->attacks.pool.last_generation;
    bw_observer *const observer = pass->bullets->observer;
    const bw_sequel sequel =
        observer != NULL ? bw_observer_apply(observer, pass, &flight, apply) : apply(pass, &flight);
    if (is_flying(rows, slot) && sequel == BW_SEQUEL_NONE) {
        bw_bit_clear(rows->masks[BW_TOUCHING], rows->ring.rows[slot]);
    } else if (is_flying(rows, slot)) {
        bw_close_passages_after(pass, &flight);
        bw_flight_go_on(pass->bullets, &flight, sequel);
        bw_flight_come_of_age(pass, &flight);
        if (has_pairs(pass) &&
            (sequel != BW_SEQUEL_SAME_COURSE || flight.event == BW_FLIGHT_SEGMENT_END)) {
            flight.progress.seeks = true;
            bw_pairs_follow(pass, rows->ring.rows[slot], flight.event != BW_FLIGHT_SEGMENT_END);
        }
        plan(pass, &flight, 1);
        enqueue(pass, &flight);
    }
    if (pass->bullets->attacks.pool.last_generation != fired) {
        start_fresh(pass, motion, now);
    }
    wake_roused(pass, false);
}

static void burn_beams(bw_contact_pass *pass, bw_span part) {
    const bool is_any_parried =
        bw_beams_burn(pass->bullets, part, pass->beams, pass->targets, pass->events);
    if (has_pairs(pass) && part.end < pass->env->slice.end) {
        pass->scratch->pairs.now = bw_later(pass->scratch->pairs.now, part.end);
        bw_beams_rouse_at_heads(pass);
        if (is_any_parried) {
            bw_beams_rouse(pass, INT64_MIN);
        }
        wake_roused(pass, true);
    }
}

static void finish_slice(bw_contact_pass *pass, bw_ticks moment, bool *is_finished) {
    if (moment >= pass->env->slice.end && !*is_finished) {
        *is_finished = true;
        bw_slice_finish(pass);
    }
}

void bw_contacts_run(bw_contact_pass *pass, bw_emitting *emitting, bw_motion_pass *motion) {
    const bw_span slice = pass->env->slice;
    start_slice(pass, motion);
    // Beams have burnt up to `burnt`. They next do at the end of the substep that has been reached.
    bw_ticks burnt = slice.start;
    bool is_finished = false;
    for (;;) {
        const bw_ticks turn = bw_queue_next_moment(&pass->scratch->queue);
        const bw_ticks volley = bw_emitters_next_moment(emitting->emitters);
        const bool has_beams = bw_burning_beams(pass) != NULL;
        const bw_ticks burn = has_beams && burnt < slice.end
                                  ? bw_earlier(bw_substep_end(pass->env, burnt), slice.end)
                                  : BW_NEVER;
        if (turn <= bw_earlier(volley, burn) && turn < BW_NEVER) {
            take_turn(pass, motion);
        } else if (burn <= volley && burn < BW_NEVER) {
            burn_beams(pass, (bw_span){burnt, burn});
            burnt = burn;
        } else if (volley <= slice.end) {
            burnt = has_beams ? burnt : volley;
            pass->scratch->pairs.now = volley;
            finish_slice(pass, volley, &is_finished);
            bw_emitters_run(emitting, volley);
            bw_beams_rouse(pass, volley);
            start_fresh(pass, motion, volley);
            wake_roused(pass, false);
        } else {
            finish_slice(pass, slice.end, &is_finished);
            bw_pairs_finish(pass);
            return;
        }
    }
}
