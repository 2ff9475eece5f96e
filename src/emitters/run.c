// Takes emitters' actions in order of time.
#include "emitters/run.h"
#include "emitters/followers.h"
#include "emitters/volley.h"

/// The moment of an emitter's next action, which is not before `earliest`; or BW_NEVER.
static bw_ticks next_moment(const bw_emitters *emitters, uint32_t index, bw_ticks earliest) {
    const bw_emitter *const emitter = &emitters->items[index];
    const bw_ticks age = emitters->schedules.runs[index].next;
    if (age >= BW_NEVER) {
        return BW_NEVER;
    }
    return bw_later(bw_emitter_moment(emitter, bw_later(age - emitter->head_start, 0)), earliest);
}

void bw_emitter_end(bw_emitting *with, uint32_t emitter) {
    bw_emitters *const emitters = with->emitters;
    if (emitters->items[emitter].leads) {
        bw_followers_leave(with, emitter);
        bw_beams_follow_leaders(with);
        if (with->backend->leave_emitter != NULL) {
            with->backend->leave_emitter(with->backend->context, emitter);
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

/// Takes a due action, and replaces it with the emitter's next. False if it has no more by now.
static bool act(bw_emitting *with, bw_due_action *action) {
    bw_emitters *const emitters = with->emitters;
    const uint32_t index = action->emitter;
    bw_emitter *const emitter = &emitters->items[index];
    const bw_run *const root = &emitters->schedules.runs[index];
    const bw_ticks lateness = bw_later(emitter->head_start - root->next, 0);
    bool goes_on = false;
    if (root->type == BW_NONE) {
        bw_volley_fire_single(with, index, action->moment, lateness);
    } else {
        bw_volley volley;
        goes_on = bw_schedule_advance(&emitters->schedules, index, &volley);
        if (volley.type != NULL) {
            bw_volley_fire(with, index, &volley, action->moment, lateness);
        }
        bw_count_refused(with->firing.stats, emitters->schedules.skipped);
        emitters->schedules.skipped = 0;
    }
    if (!goes_on) {
        bw_emitter_end(with, index);
        return false;
    }
    action->moment = next_moment(emitters, index, action->moment);
    if (action->moment > with->firing.bullets->env->step.end) {
        return false;
    }
    if (++action->actions == BW_MAX_EMITTER_ACTIONS) {
        stall(emitter, root, with->firing.bullets->env->step.end);
        return false;
    }
    return true;
}

void bw_emitter_catch_up(bw_emitting *with, uint32_t emitter) {
    const bw_ticks now = with->firing.bullets->env->step.end;
    bw_due_action action = {next_moment(with->emitters, emitter, now), emitter, 0};
    bool is_due = action.moment == now;
    while (is_due) {
        is_due = act(with, &action);
    }
}

static bool precedes(const bw_due_action *a, const bw_due_action *b) {
    return a->moment < b->moment || (a->moment == b->moment && a->emitter < b->emitter);
}

/// Moves an action down a heap until none below it is earlier.
static void sift(bw_due_action *heap, uint32_t count, uint32_t place) {
    const bw_due_action sinking = heap[place];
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

/// Tests phases' conditions, fills the queue for a step and returns its length.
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
            emitters->queue[count++] = (bw_due_action){moment, i, 0};
        }
    }
    for (uint32_t place = count / 2; place-- > 0;) {
        sift(emitters->queue, count, place);
    }
    return count;
}

void bw_emitters_run(bw_emitting *with) {
    bw_due_action *const queue = with->emitters->queue;
    uint32_t count = plan(with->emitters, with->firing.bullets->env->step);
    while (count > 0) {
        if (!act(with, &queue[0])) {
            queue[0] = queue[--count];
        }
        sift(queue, count, 0);
    }
}
