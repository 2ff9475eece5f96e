// Reads reports: deals their damage, frees their slots and prunes their trees.
#include "base/sort.h"
#include "collision/damage.h"
#include "gpu/state.h"

#include <string.h>

/// The offset of a part of a buffer that is bound by itself is a multiple of this.
#define ALIGNMENT 256u

/// A hit's place in its report takes the low bits of its key, under its time and then its step.
#define PLACE_BITS 24u
#define TIME_BITS 24u

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void carve_events(bw_event_log *events, bw_arena *arena, bw_event_kind kind,
                         uint32_t capacity, size_t size) {
    events->capacities[kind] = capacity;
    events->open.items[kind] = bw_arena_take(arena, capacity, size);
}

void bw_reports_carve(bw_reports *reports, bw_arena *arena, const bw_gpu_def *def,
                      uint32_t max_pieces) {
    *reports = (bw_reports){.capacity = def->latency + 2};
    reports->hits_offset =
        aligned(sizeof(bw_gpu_summary) + def->max_candidates * sizeof(bw_gpu_candidate));
    reports->deaths_offset =
        aligned(reports->hits_offset + def->max_hit_events * sizeof(bw_gpu_hit));
    reports->size = reports->deaths_offset + def->max_death_events * sizeof(bw_gpu_death);
    reports->order = bw_arena_take(arena, def->max_hit_events, sizeof(uint64_t));
    reports->spare = bw_arena_take(arena, def->max_hit_events, sizeof(uint64_t));
    bw_event_log *const events = &reports->events;
    carve_events(events, arena, BW_EVENT_HIT, def->max_hit_events, sizeof(bw_hit_event));
    carve_events(events, arena, BW_EVENT_DEATH, def->max_death_events, sizeof(bw_death_event));
    carve_events(events, arena, BW_EVENT_ATTACK_END, def->max_death_events,
                 sizeof(bw_attack_end_event));
    carve_events(events, arena, BW_EVENT_BREAK, max_pieces, sizeof(bw_break_event));
}

void bw_reports_clear(bw_gpu *gpu) {
    bw_reports *const reports = &gpu->reports;
    memset(reports->events.open.counts, 0, sizeof reports->events.open.counts);
    reports->events.shown = reports->events.open;
    reports->hit_room = gpu->def.max_hit_events;
    reports->death_room = gpu->def.max_death_events;
    reports->waits = 0;
    reports->wait_ns = 0;
}

static uint32_t next_report(const bw_reports *reports) {
    return (reports->first + reports->count) % reports->capacity;
}

bool bw_reports_bind(bw_gpu *gpu, bool settling) {
    const bw_reports *const reports = &gpu->reports;
    bw_gpu_constants *const constants = &gpu->constants;
    if (reports->count == reports->capacity) {
        constants->hit_room = 0;
        constants->death_room = 0;
        bw_device_bind_report(gpu->device, BW_BINDING_REPORT, reports->capacity, 0,
                              sizeof(bw_gpu_summary));
        return false;
    }
    const uint32_t report = next_report(reports);
    constants->hit_room = settling ? reports->hit_room : gpu->def.max_hit_events;
    constants->death_room = settling ? reports->death_room : gpu->def.max_death_events;
    bw_device_bind_report(gpu->device, BW_BINDING_REPORT, report, 0, reports->hits_offset);
    bw_device_bind_report(gpu->device, BW_BINDING_REPORT_HITS, report, reports->hits_offset,
                          reports->deaths_offset - reports->hits_offset);
    bw_device_bind_report(gpu->device, BW_BINDING_REPORT_DEATHS, report, reports->deaths_offset,
                          reports->size - reports->deaths_offset);
    return true;
}

void bw_reports_send(bw_gpu *gpu) {
    bw_reports *const reports = &gpu->reports;
    const uint32_t report = next_report(reports);
    reports->receipts[report] =
        (bw_receipt){reports->calls, gpu->constants.round, gpu->constants.step};
    reports->count++;
    bw_device_send_report(gpu->device, report);
}

static void deal(bw_gpu *gpu, const bw_gpu_hit *hit) {
    bw_targets *const targets = &gpu->world->targets;
    if (bw_piece_generation(targets, hit->piece) != hit->piece_generation) {
        return;
    }
    const bw_contact contact = {.point = bw_vec_from(hit->point),
                                .normal = bw_vec_from(hit->normal),
                                .piece = hit->piece,
                                .host_part = hit->host_part};
    bw_hit_event event = bw_hit_at(&gpu->world->env, targets, &contact, gpu->world->env.step.start);
    event.bullet = bw_gpu_bullet_id(gpu, hit->slot, hit->generation);
    event.type = (bw_bullet_type_id){hit->type_index, hit->type_generation};
    event.user_data = hit->user_data;
    event.velocity = hit->velocity;
    event.time = hit->time;
    event.damage = hit->damage;
    event.outcome = hit->outcome;
    event.step = hit->step;
    bw_hit_set_damage(&event, event.damage);
    bw_hit_deal(targets, &gpu->reports.events, hit->piece, &event,
                (bw_span){gpu->world->env.step.end, gpu->world->env.step.end});
}

/// Deals hits in the order of their times, so that the right one breaks its target.
static void deal_all(bw_gpu *gpu, const bw_gpu_hit *hits, uint32_t count, uint32_t step) {
    const bw_reports *const reports = &gpu->reports;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t time = 0; // The bits of a float that is not negative are in its order.
        memcpy(&time, &hits[i].time, sizeof time);
        const uint64_t recency = UINT16_MAX - bw_min_u32(step - hits[i].step, UINT16_MAX);
        reports->order[i] =
            (recency << TIME_BITS | (time << 1 >> (32 - TIME_BITS))) << PLACE_BITS | i;
    }
    bw_sort(reports->order, reports->spare, count);
    for (uint32_t i = 0; i < count; i++) {
        deal(gpu, &hits[reports->order[i] % (1u << PLACE_BITS)]);
    }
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
    const uint32_t ended = bw_trees_prune(&gpu->trees, &gpu->slots, notice);
    if (ended != BW_NONE) {
        end_attack(gpu, ended);
    }
    if (notice->cause == BW_NOTICE_FREED) {
        return;
    }
    const bw_death_event event = {.bullet = bw_gpu_bullet_id(gpu, notice->slot, death->generation),
                                  .type = bw_type_id(&gpu->world->types, death->type),
                                  .user_data = death->user_data,
                                  .position = death->position,
                                  .time = notice->time,
                                  .cause = notice->cause,
                                  .step = notice->step};
    bw_event_log_write(&gpu->reports.events, BW_EVENT_DEATH, &event, sizeof event);
    bw_slots_release(&gpu->slots, notice->slot, death->type);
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

/// Takes in a report, unless its events do not fit.
static bool take(bw_gpu *gpu, const unsigned char *report, bw_receipt receipt) {
    bw_reports *const reports = &gpu->reports;
    const bw_gpu_summary *const summary = (const void *)report;
    if (summary->hits > reports->hit_room || summary->deaths > reports->death_room) {
        return false;
    }
    reports->summary = *summary;
    reports->step = receipt.step;
    reports->hit_room -= summary->hits;
    reports->death_room -= summary->deaths;
    deal_all(gpu, (const void *)(report + reports->hits_offset), summary->hits, receipt.step);
    const bw_gpu_death *const deaths = (const void *)(report + reports->deaths_offset);
    for (uint32_t i = 0; i < reports->summary.deaths; i++) {
        bury(gpu, &deaths[i]);
    }
    reports->events.shown = reports->events.open;

    bw_answers *const answers = &gpu->answers;
    answers->candidate_count = bw_min_u32(summary->tally.candidates, gpu->def.max_candidates);
    memcpy(answers->candidates, summary + 1, answers->candidate_count * sizeof(bw_gpu_candidate));
    gpu->constants.answered_round = receipt.round;
    gpu->history.reach = ordinary_reach(&reports->summary.tally);
    return true;
}

static const void *wait_for(bw_gpu *gpu, uint32_t report) {
    const bw_hooks *const hooks = &gpu->world->env.def.hooks;
    const uint64_t start = hooks->clock != NULL ? hooks->clock(hooks->context) : 0;
    const void *const contents = bw_device_open_report(gpu->device, report, true);
    gpu->reports.wait_ns += hooks->clock != NULL ? hooks->clock(hooks->context) - start : 0;
    gpu->reports.waits++;
    if (contents == NULL) {
        bw_refuse(&gpu->world->errors, BW_ERROR_STATE, "the OpenGL context has been lost");
    }
    return contents;
}

bool bw_reports_read(bw_gpu *gpu, bool wait) {
    bw_reports *const reports = &gpu->reports;
    for (; reports->count > 0; reports->count--) {
        const bw_receipt receipt = reports->receipts[reports->first];
        if (!wait && reports->calls - receipt.call < gpu->def.latency) {
            return true;
        }
        const void *const report = wait ? wait_for(gpu, reports->first)
                                        : bw_device_open_report(gpu->device, reports->first, false);
        if (report == NULL) {
            return !wait;
        }
        const bool fitted = take(gpu, report, receipt);
        bw_device_close_report(gpu->device, reports->first);
        if (!fitted) {
            return true;
        }
        reports->first = (reports->first + 1) % reports->capacity;
    }
    return true;
}
