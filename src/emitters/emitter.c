// Keeps emitters' clocks and their mounts.
#include "emitters/emitter.h"

void bw_emitters_carve(bw_emitters *emitters, bw_arena *arena, bw_registry *types,
                       const bw_parameters *parameters, uint32_t capacity) {
    bw_schedules_carve(&emitters->schedules, arena, types, parameters, capacity);
    emitters->routes = (bw_routes){types, parameters};
    bw_index_set_carve(&emitters->roots, arena, capacity);
    emitters->items = bw_arena_take(arena, capacity, sizeof(bw_emitter));
    emitters->queue = bw_arena_take(arena, capacity, sizeof(bw_due_action));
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

void bw_emitters_settle(bw_emitters *emitters, const bw_targets *targets) {
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        bw_mount_settle(&emitters->items[i].mount, targets);
    }
}
