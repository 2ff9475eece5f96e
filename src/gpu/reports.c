// Reads reports: frees their slots, prunes their trees and hands on their happenings.
#include "gpu/happenings.h"

#include <string.h>

static void carve_events(bw_event_log *events, bw_arena *arena, bw_event_kind kind,
                         uint32_t capacity, size_t size) {
    events->capacities[kind] = capacity;
    events->open.items[kind] = bw_arena_take(arena, capacity, size);
}

void bw_reports_carve(bw_reports *reports, bw_arena *arena, const bw_gpu_def *def,
                      const bw_world_def *world) {
    const uint32_t happenings = def->max_hit_events;
    *reports = (bw_reports){.late_step = BW_NONE};
    reports->order = bw_arena_take(arena, happenings, sizeof(uint64_t));
    reports->spare = bw_arena_take(arena, happenings, sizeof(uint64_t));
    reports->places = bw_arena_take(arena, happenings, sizeof(uint32_t));
    bw_event_log *const events = &reports->events;
    bw_event_log_carve(events, arena,
                       &(bw_world_def){.max_targets = world->max_targets,
                                       .max_parts = world->max_parts,
                                       .max_hit_events = 2 * happenings});
    carve_events(events, arena, BW_EVENT_DEATH, def->max_death_events, sizeof(bw_death_event));
    carve_events(events, arena, BW_EVENT_ATTACK_END, def->max_death_events,
                 sizeof(bw_attack_end_event));
    carve_events(events, arena, BW_EVENT_VOLLEY, happenings, sizeof(bw_volley_event));
    carve_events(events, arena, BW_EVENT_GRAZE, happenings, sizeof(bw_graze_event));
    carve_events(events, arena, BW_EVENT_EXPLOSION, happenings, sizeof(bw_explosion_event));
    carve_events(events, arena, BW_EVENT_BREAK, world->max_targets + world->max_parts,
                 sizeof(bw_break_event));
}

void bw_reports_clear(bw_gpu *gpu) {
    bw_reports *const reports = &gpu->reports;
    memset(reports->events.open.counts, 0, sizeof reports->events.open.counts);
    reports->events.open.missed = 0;
    reports->events.shown = reports->events.open;
    reports->happening_room = gpu->def.max_hit_events;
    reports->death_room = gpu->def.max_death_events;
    reports->children_left = gpu->world->env.def.max_child_attacks;
    reports->refused = 0;
    reports->waits = 0;
    reports->wait_ns = 0;
}

static uint32_t next_report(const bw_reports *reports) {
    return (reports->first + reports->count) % reports->capacity;
}

uint32_t bw_reports_choose(bw_gpu *gpu, bw_round_kind kind) {
    const bw_reports *const reports = &gpu->reports;
    bw_gpu_constants *const constants = &gpu->constants;
    const bool settles = kind == BW_ROUND_SETTLING;
    if (kind == BW_ROUND_UNREAD || reports->count == reports->capacity) {
        constants->happening_room = 0;
        constants->death_room = 0;
        return reports->capacity;
    }
    constants->happening_room = settles ? reports->happening_room : gpu->def.max_hit_events;
    constants->death_room = settles ? reports->death_room : gpu->def.max_death_events;
    return next_report(reports);
}

void bw_reports_send(bw_gpu *gpu) {
    bw_reports *const reports = &gpu->reports;
    const bw_gpu_constants *const constants = &gpu->constants;
    const uint32_t report = next_report(reports);
    reports->receipts[report] = (bw_receipt){reports->calls, constants->round, constants->step,
                                             constants->orders, reports->late_step};
    reports->late_step = BW_NONE;
    reports->count++;
    gpu->device->calls.send_report(gpu->device, report);
}

/// The earliest step of the late births that no report has been read of; or BW_NONE.
static uint32_t first_late_step(const bw_reports *reports) {
    uint32_t step = reports->late_step;
    for (uint32_t i = 0; i < reports->count; i++) {
        step =
            bw_min_u32(step, reports->receipts[(reports->first + i) % reports->capacity].late_step);
    }
    return step;
}

uint32_t bw_reports_finished_step(const bw_reports *reports) {
    return bw_min_u32(reports->step - reports->summary.tally.lag, first_late_step(reports) - 1);
}

static void end_attack(bw_gpu *gpu, uint32_t attack) {
    const bw_gpu_attack *const item = &gpu->trees.items[attack];
    const bw_attack_end_event event = {.attack = bw_gpu_attack_id(gpu, attack),
                                       .pattern =
                                           bw_pattern_id_of(&gpu->world->patterns, item->pattern),
                                       .user_data = item->user_data,
                                       .time = item->last_time,
                                       .step = item->last_step};
    bw_event_log_write(&gpu->reports.events, BW_EVENT_ATTACK_END, &event, sizeof event);
    bw_trees_free(&gpu->trees, attack);
}

static void bury(bw_gpu *gpu, const bw_gpu_death *death) {
    const bw_gpu_notice *const notice = &death->notice;
    const uint32_t ended = bw_trees_prune(&gpu->trees, notice);
    if (ended != BW_NONE) {
        end_attack(gpu, ended);
    }
    if (notice->cause == BW_NOTICE_FADED) {
        gpu->slots.fading--;
        bw_slots_release(&gpu->slots, notice->slot);
    }
    if (notice->cause == BW_NOTICE_FADED || notice->cause == BW_NOTICE_FREED) {
        return;
    }
    const bw_death_event event = {.bullet = bw_gpu_bullet_id(gpu, notice->slot, death->generation),
                                  .type = bw_type_id(&gpu->world->types, death->type),
                                  .user_data = death->user_data,
                                  .position = death->position,
                                  .time = notice->time,
                                  .cause = notice->cause % BW_NOTICE_FADES,
                                  .step = notice->step};
    bw_event_log_write(&gpu->reports.events, BW_EVENT_DEATH, &event, sizeof event);
    if (notice->cause >= BW_NOTICE_FADES) {
        gpu->slots.fading++;
        gpu->slots.items[notice->slot].generation = 0;
    } else {
        bw_slots_release(&gpu->slots, notice->slot);
    }
}

static float ordinary_reach(const bw_gpu_tally *tally) {
    bw_reaches reaches = {{0}, 0};
    for (uint32_t i = 0; i < BW_REACH_SAMPLES; i++) {
        // The samples are few, so leave room for bullets that are a little faster.
        bw_reaches_add(&reaches, 1.25f * (float)bw_min((double)tally->reaches[i], BW_MAX_MAGNITUDE),
                       1);
    }
    return bw_reaches_ordinary(&reaches);
}

/// Lets go of the orders and the types that a report shows to be of no more use.
static void tidy(bw_gpu *gpu, const uint32_t *type_counts, bw_receipt receipt) {
    const bw_reports *const reports = &gpu->reports;
    const bw_gpu_summary *const summary = &reports->summary;
    bw_zones *const zones = &gpu->zones;
    const uint32_t finished = bw_reports_finished_step(reports);
    if (summary->tally.held == 0 && summary->queued_happenings == 0 &&
        first_late_step(reports) == BW_NONE) {
        zones->first = receipt.orders;
    } else if (finished > 0) {
        // A bullet that has finished a step may still be among the orders at its very end.
        const uint32_t orders = bw_history_at(&gpu->history, finished - 1)->orders;
        const bool is_remembered = gpu->constants.step - (finished - 1) < gpu->def.max_lag;
        if (is_remembered && zones->end - orders < zones->end - zones->first) {
            zones->first = orders;
        }
    }
    if (summary->queued_happenings == 0 && summary->tally.changing == 0) {
        bw_gpu_types_sweep(&gpu->types, type_counts, (bw_stamp){receipt.round, receipt.step});
    }
}

/// Takes in the oldest report, unless its events do not fit.
static bool take(bw_gpu *gpu, const void *report) {
    bw_reports *const reports = &gpu->reports;
    const bw_gpu_constants *const constants = &gpu->constants;
    const bw_receipt receipt = reports->receipts[reports->first];
    const bw_gpu_summary *const summary = report;
    if (summary->round != receipt.round) {
        gpu->device->loss = "the device has not done the work that it was given: it has been lost, "
                            "or a frame has not finished";
        return false;
    }
    if (summary->happenings > reports->happening_room || summary->deaths > reports->death_room) {
        return false;
    }
    reports->first = (reports->first + 1) % reports->capacity;
    reports->count--;
    reports->summary = *summary;
    reports->step = receipt.step;
    reports->happening_room -= summary->happenings;
    reports->death_room -= summary->deaths;
    // The slots of the dead are then free for their children.
    const bw_gpu_death *const deaths = (const bw_gpu_death *)report + constants->reported_deaths;
    for (uint32_t i = 0; i < reports->summary.deaths; i++) {
        bury(gpu, &deaths[i]);
    }
    bw_happenings_apply(gpu, (const bw_gpu_happening *)report + constants->reported_happenings,
                        summary->happenings);
    reports->events.shown = reports->events.open;
    bw_event_log_report(&reports->events, &gpu->world->errors);
    reports->events.overflowed = 0;

    bw_answers *const answers = &gpu->answers;
    answers->candidate_count = bw_min_u32(summary->tally.candidates, gpu->def.max_candidates);
    memcpy(answers->candidates, (const bw_gpu_candidate *)report + constants->reported_candidates,
           answers->candidate_count * sizeof(bw_gpu_candidate));
    gpu->constants.answered_round = receipt.round;
    gpu->history.reach = ordinary_reach(&reports->summary.tally);
    tidy(gpu, (const void *)(summary + 1), receipt);
    return true;
}

static const void *wait_for(bw_gpu *gpu, uint32_t report) {
    const bw_hooks *const hooks = &gpu->world->env.def.hooks;
    const uint64_t start = hooks->clock != NULL ? hooks->clock(hooks->context) : 0;
    const void *const contents = gpu->device->calls.open_report(gpu->device, report, true);
    gpu->reports.wait_ns += hooks->clock != NULL ? hooks->clock(hooks->context) - start : 0;
    gpu->reports.waits++;
    return contents;
}

const void *bw_reports_fetch(bw_gpu *gpu, uint32_t report) {
    gpu->device->calls.send_report(gpu->device, report);
    return wait_for(gpu, report);
}

bool bw_reports_read(bw_gpu *gpu, bool wait) {
    const bw_reports *const reports = &gpu->reports;
    bw_device *const device = gpu->device;
    for (bool goes_on = true; goes_on && reports->count > 0;) {
        const uint32_t index = reports->first;
        const bool is_due = reports->calls - reports->receipts[index].call >= gpu->def.latency;
        const void *const report = wait     ? wait_for(gpu, index)
                                   : is_due ? device->calls.open_report(device, index, false)
                                            : NULL;
        goes_on = report != NULL && take(gpu, report);
        if (report != NULL) {
            device->calls.close_report(device, index);
        }
    }
    return bw_device_check(device);
}
