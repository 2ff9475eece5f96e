// Finds the breaks that a rehearsal's hits and blasts would cause, and marks their pieces.
#include "gpu/happenings.h"

void bw_rehearsal_carve(bw_rehearsal *rehearsal, bw_arena *arena, bw_world *world,
                        const bw_gpu_def *def) {
    const bw_world_def *const capacities = &world->env.def;
    if (def->latency == 0) {
        bw_targets_carve(&rehearsal->targets, arena, &world->meshes, world->env.simd,
                         capacities->max_targets, capacities->max_parts);
        rehearsal->breaks = bw_arena_take(arena, capacities->max_targets + capacities->max_parts,
                                          sizeof(bw_gpu_break));
    }
}

bool bw_rehearsal_begin(bw_gpu *gpu) {
    gpu->rehearsal.count = gpu->rehearsal.agreed = 0;
    return gpu->def.latency == 0 && gpu->history.can_break && gpu->slots.ring.taken.count > 0 &&
           gpu->reports.count == 0 && gpu->reports.summary.queued_happenings == 0;
}

static void take_back(bw_gpu *gpu, uint32_t first) {
    bw_rehearsal *const rehearsal = &gpu->rehearsal;
    while (rehearsal->count > first) {
        const uint32_t piece = rehearsal->breaks[--rehearsal->count].piece;
        bw_history_mark_break(&gpu->history, gpu->device, &gpu->constants, piece, BW_NEVER, 0);
    }
}

/// Makes a break the one at `place`, and takes back those from there on unless it is there already.
static void note_break(bw_gpu *gpu, uint32_t place, bw_gpu_break found) {
    bw_rehearsal *const rehearsal = &gpu->rehearsal;
    const bw_gpu_break *const last = &rehearsal->breaks[place];
    if (place < rehearsal->count && last->moment == found.moment && last->piece == found.piece &&
        last->slot == found.slot) {
        rehearsal->agreed++;
        return;
    }
    take_back(gpu, place);
    rehearsal->breaks[rehearsal->count++] = found;
    bw_history_mark_break(&gpu->history, gpu->device, &gpu->constants, found.piece, found.moment,
                          found.slot);
}

/// A log that keeps only breaks, after those of the step so far.
static bw_event_log log_of_breaks(const bw_event_log *events) {
    bw_event_log log = *events;
    bw_event_log_mute(&log);
    log.capacities[BW_EVENT_BREAK] = events->capacities[BW_EVENT_BREAK];
    log.open.counts[BW_EVENT_BREAK] = events->open.counts[BW_EVENT_BREAK];
    return log;
}

bool bw_rehearsal_judge(bw_gpu *gpu, const bw_gpu_happening *happenings, uint32_t count) {
    bw_rehearsal *const rehearsal = &gpu->rehearsal;
    bw_targets *const targets = &rehearsal->targets;
    bw_event_log log = log_of_breaks(&gpu->reports.events);
    const uint32_t first = log.open.counts[BW_EVENT_BREAK];
    const bw_break_event *const events = (bw_break_event *)log.open.items[BW_EVENT_BREAK] + first;
    const uint64_t *const order = bw_happenings_sort(gpu, happenings, count);
    const uint32_t expected = rehearsal->count;
    uint32_t found = 0;
    if (count > 0) {
        bw_history_copy_targets(&gpu->history, targets, &gpu->world->targets);
    }
    rehearsal->agreed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bw_gpu_happening *const happening = &happenings[order[i]];
        if (happening->kind >= BW_HAPPENING_GRAZE ||
            !bw_piece_is_broken(targets, happening->piece)) {
            bw_happening_harm(gpu, happening, targets, &log);
        }
        for (; first + found < log.open.counts[BW_EVENT_BREAK]; found++) {
            const bw_break_event *const event = &events[found];
            const uint32_t piece = event->part.generation != 0
                                       ? bw_part_piece(targets, event->part.index)
                                       : event->target.index;
            note_break(gpu, found, (bw_gpu_break){happening->moment, piece, happening->slot});
        }
    }
    take_back(gpu, found);
    return found == expected && rehearsal->agreed == expected;
}

void bw_rehearsal_give_up(bw_gpu *gpu) {
    take_back(gpu, gpu->rehearsal.agreed);
}
