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

static void report_skipped(bw_schedules *schedules, bw_firing *firing) {
    if (schedules->crowded_out > 0) {
        bw_refuse_capacity(firing->errors, "max_emitters", schedules->pool.taken.capacity,
                           schedules->crowded_out, 0);
    }
    if (schedules->too_deep > 0) {
        bw_refuse(firing->errors, BW_ERROR_CAPACITY,
                  "a phase fires nothing, since emitters lie inside one another more than %d deep",
                  BW_MAX_PHASE_DEPTH);
    }
    bw_count_refused(firing->stats, (int64_t)schedules->crowded_out + schedules->too_deep);
    schedules->crowded_out = schedules->too_deep = 0;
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
        if (volley.change != NULL) {
            bw_volley_change(with, index, &volley, action->moment);
        }
        report_skipped(&emitters->schedules, &with->firing);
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
        bw_refuse(with->firing.errors, BW_ERROR_CAPACITY,
                  "an emitter has over %d volleys and phases due at once, so it stands still",
                  BW_MAX_EMITTER_ACTIONS);
        stall(emitter, root, with->firing.bullets->env->step.end);
        return false;
    }
    return true;
}

/// Whether an emitter's next volley needs the velocity of a target, and that may not be known yet.
static bool needs_a_step(const bw_emitting *with, uint32_t index) {
    const bw_targets *const targets = with->firing.targets;
    const bw_emitter *const emitter = &with->emitters->items[index];
    const bw_emitter_type *const type = bw_schedule_next_type(&with->emitters->schedules, index);
    if (type == NULL || type->def.phase_count > 0) {
        return false;
    }
    const bool leads = type->def.aim == BW_AIM_LEAD;
    const bool inherits = type->def.inherit != 0.0f || (leads && type->def.follow) ||
                          bw_formulas_find(type, type->formulas, BW_IN_EMITTER,
                                           offsetof(bw_emitter_def, inherit)) != NULL;
    const bw_target_id carrier = bw_mount_target(&emitter->mount, targets);
    if (inherits && carrier.generation != 0 &&
        (!bw_target_has_velocity(&targets->items[carrier.index]) ||
         bw_index_set_has(&targets->moving, carrier.index) ||
         bw_index_set_has(&targets->moving, emitter->mount.carrier))) {
        return true; // Its turn and its parts move the muzzle too.
    }
    return leads && targets->new_count > 0 &&
           (bw_target_is_present(targets, emitter->target)
                ? !bw_target_has_velocity(&targets->items[emitter->target.index])
                : type->def.aim_groups != 0);
}

static void act_now(bw_emitting *with, uint32_t emitter, bool may_wait) {
    const bw_ticks now = with->firing.bullets->env->step.end;
    bw_due_action action = {next_moment(with->emitters, emitter, now), emitter, 0};
    bool is_due = action.moment == now;
    while (is_due && !(may_wait && needs_a_step(with, emitter))) {
        is_due = act(with, &action);
    }
}

void bw_emitter_catch_up(bw_emitting *with, uint32_t emitter) {
    act_now(with, emitter, true);
}

void bw_emitter_flush(bw_emitting *with, uint32_t emitter) {
    if (!with->firing.bullets->env->is_stepping && !with->emitters->items[emitter].is_late) {
        act_now(with, emitter, false);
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

void bw_emitters_plan(bw_emitters *emitters, bw_span step, bool only_late) {
    uint32_t count = 0;
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        bw_emitter *const emitter = &emitters->items[i];
        if (only_late && !emitter->is_late) {
            continue;
        }
        emitter->is_late = false;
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
    emitters->queue_count = count;
}

bw_ticks bw_emitters_next_change(const bw_emitters *emitters) {
    bw_ticks next = BW_NEVER;
    for (uint32_t i = 0; i < emitters->queue_count; i++) {
        const bw_due_action *const action = &emitters->queue[i];
        const bw_emitter *const emitter = &emitters->items[action->emitter];
        const bw_ticks age = bw_schedule_next_change(&emitters->schedules, action->emitter);
        if (age < BW_NEVER) {
            next = bw_earlier(
                next, bw_later(bw_emitter_moment(emitter, bw_later(age - emitter->head_start, 0)),
                               action->moment));
        }
    }
    return next;
}

void bw_emitters_run(bw_emitting *with, bw_ticks moment) {
    bw_emitters *const emitters = with->emitters;
    while (bw_emitters_next_moment(emitters) <= moment) {
        if (!act(with, &emitters->queue[0])) {
            emitters->queue[0] = emitters->queue[--emitters->queue_count];
        }
        sift(emitters->queue, emitters->queue_count, 0);
    }
}
