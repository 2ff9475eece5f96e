// Keeps emitters' clocks, and takes their actions in order of time.
#include "world/emitter.h"

#include "world/beams.h"
#include "world/carriage.h"
#include "world/volley.h"

void bw_emitters_carve(bw_emitters *emitters, bw_arena *arena, bw_registry *types,
                       const bw_parameters *parameters, uint32_t capacity) {
    bw_schedules_carve(&emitters->schedules, arena, types, parameters, capacity);
    bw_index_set_carve(&emitters->roots, arena, capacity);
    emitters->items = bw_arena_take(arena, capacity, sizeof(bw_emitter));
    emitters->agenda = bw_arena_take(arena, capacity, sizeof(bw_appointment));
}

static bw_ticks rounded(double ticks) {
    return (bw_ticks)bw_min(ticks + 0.5, (double)BW_NEVER);
}

bw_ticks bw_emitter_clock(const bw_emitter *emitter, bw_ticks moment) {
    const bw_ticks elapsed = bw_later(moment - emitter->since, 0);
    const bw_ticks scaled =
        emitter->time_scale == 1.0 ? elapsed : rounded((double)elapsed * emitter->time_scale);
    return bw_earlier(emitter->clock + scaled, BW_NEVER - 1);
}

bw_ticks bw_emitter_moment(const bw_emitter *emitter, bw_ticks clock) {
    if (emitter->time_scale == 0.0 || clock >= BW_NEVER) {
        return BW_NEVER;
    }
    const bw_ticks ahead = bw_later(clock - emitter->clock, 0);
    const bw_ticks wait =
        emitter->time_scale == 1.0 ? ahead : rounded((double)ahead / emitter->time_scale);
    return bw_earlier(emitter->since + wait, BW_NEVER);
}

/// The moment of an emitter's next action, which is not before `earliest`; or BW_NEVER.
static bw_ticks next_moment(const bw_emitters *emitters, uint32_t index, bw_ticks earliest) {
    const bw_emitter *const emitter = &emitters->items[index];
    const bw_ticks age = emitters->schedules.runs[index].next;
    if (age >= BW_NEVER) {
        return BW_NEVER;
    }
    return bw_later(bw_emitter_moment(emitter, bw_later(age - emitter->head_start, 0)), earliest);
}

void bw_emitter_end(bw_world *world, uint32_t emitter) {
    bw_emitters *const emitters = &world->emitters;
    if (emitters->items[emitter].leads) {
        bw_carriage_leave_all(world, emitter);
        bw_beams_follow_leaders(world);
        if (world->guest.leave_emitter != NULL) {
            world->guest.leave_emitter(world->guest.context, emitter);
        }
    }
    bw_index_set_remove(&emitters->roots, emitter);
    bw_schedule_free(&emitters->schedules, emitter);
}

/// Stops an emitter's clock at its next action until `moment`.
static void stall(bw_emitter *emitter, const bw_run *root, bw_ticks moment) {
    emitter->head_start = bw_earlier(emitter->head_start, root->next);
    emitter->clock = root->next - emitter->head_start;
    emitter->since = moment;
}

/// Keeps an appointment, and makes it the emitter's next. False if it has no more by now.
static bool keep(bw_world *world, bw_appointment *appointment) {
    bw_emitters *const emitters = &world->emitters;
    const uint32_t index = appointment->emitter;
    bw_emitter *const emitter = &emitters->items[index];
    const bw_run *const root = &emitters->schedules.runs[index];
    const bw_ticks lateness = bw_later(emitter->head_start - root->next, 0);
    bool goes_on = false;
    if (root->type == BW_NONE) {
        bw_volley_fire_single(world, index, appointment->moment, lateness);
    } else {
        bw_volley volley;
        goes_on = bw_schedule_advance(&emitters->schedules, index, &volley);
        if (volley.type != NULL) {
            bw_volley_fire(world, index, &volley, appointment->moment, lateness);
        }
        bw_world_count_refused(world, emitters->schedules.skipped);
        emitters->schedules.skipped = 0;
    }
    if (!goes_on) {
        bw_emitter_end(world, index);
        return false;
    }
    appointment->moment = next_moment(emitters, index, appointment->moment);
    if (appointment->moment > world->step.end) {
        return false;
    }
    if (++appointment->actions == BW_MAX_EMITTER_ACTIONS) {
        stall(emitter, root, world->step.end);
        return false;
    }
    return true;
}

void bw_emitter_catch_up(bw_world *world, uint32_t emitter) {
    const bw_ticks now = world->step.end;
    bw_appointment appointment = {next_moment(&world->emitters, emitter, now), emitter, 0};
    bool is_due = appointment.moment == now;
    while (is_due) {
        is_due = keep(world, &appointment);
    }
}

static bool precedes(const bw_appointment *a, const bw_appointment *b) {
    return a->moment < b->moment || (a->moment == b->moment && a->emitter < b->emitter);
}

/// Moves an appointment down a heap until none below it is earlier.
static void sift(bw_appointment *heap, uint32_t count, uint32_t place) {
    const bw_appointment sinking = heap[place];
    for (uint32_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]) ? 1 : 0;
        if (!precedes(&heap[child], &sinking)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = sinking;
}

/// Tests phases' conditions, fills the agenda for a step and returns its length.
static uint32_t plan(bw_emitters *emitters, bw_span step) {
    uint32_t count = 0;
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        const bw_emitter *const emitter = &emitters->items[i];
        if (emitters->schedules.runs[i].child != BW_NONE) {
            const bw_ticks age = bw_emitter_clock(emitter, step.start) + emitter->head_start;
            bw_schedule_test_conditions(&emitters->schedules, i, age);
        }
        const bw_ticks moment = next_moment(emitters, i, step.start);
        if (moment <= step.end) {
            emitters->agenda[count++] = (bw_appointment){moment, i, 0};
        }
    }
    for (uint32_t place = count / 2; place-- > 0;) {
        sift(emitters->agenda, count, place);
    }
    return count;
}

void bw_emitters_run(bw_world *world) {
    bw_appointment *const agenda = world->emitters.agenda;
    uint32_t count = plan(&world->emitters, world->step);
    while (count > 0) {
        if (!keep(world, &agenda[0])) {
            agenda[0] = agenda[--count];
        }
        sift(agenda, count, 0);
    }
}

void bw_emitters_settle(bw_emitters *emitters, const bw_targets *targets) {
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        bw_mount_settle(&emitters->items[i].mount, targets);
    }
}

void bw_emitters_shift(bw_emitters *emitters, bw_vec origin) {
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        bw_mount_shift(&emitters->items[i].mount, origin);
    }
}
