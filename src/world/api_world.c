// The entry points for a world's settings, clock, counters and events.
#include "world/call.h"
#include "world/hooks.h"

bw_world_def bw_world_get_def(const bw_world *world) {
    return world != NULL ? world->def : (bw_world_def){.max_bullets = 0};
}

const bw_error *bw_world_last_error(const bw_world *world) {
    static const bw_error no_world = {BW_ERROR_ARGUMENT, "world is null"};
    return world != NULL ? &world->errors.last : &no_world;
}

double bw_world_time(const bw_world *world) {
    const bw_float_mode host = bw_float_mode_enter();
    // The store keeps the division between the changes of mode.
    const volatile double seconds = world != NULL ? bw_seconds_from(world->step.end) : 0.0;
    bw_float_mode_leave(host);
    return seconds;
}

double bw_world_time_scale(const bw_world *world) {
    return world != NULL ? world->time_scale : 1.0;
}

bw_result bw_world_set_time_scale(bw_world *world, double scale) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      bw_check_range(&world->errors, "scale", scale, 0.0, BW_MAX_TIME_SCALE);
    if (good) {
        world->time_scale = scale;
    }
    return bw_call_end(&call, good);
}

bw_result bw_world_set_hooks(bw_world *world, const bw_hooks *hooks) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      (hooks == NULL || (bw_check_hooks(&world->errors, hooks) &&
                                         bw_guest_allows(&world->guest, &world->errors,
                                                         hooks->impact != NULL, "hooks.impact")));
    if (good) {
        world->def.hooks = hooks != NULL ? *hooks : (bw_hooks){.context = NULL};
    }
    return bw_call_end(&call, good);
}

bw_stats bw_world_stats(const bw_world *world) {
    if (world == NULL) {
        return (bw_stats){.bullets = 0};
    }
    bw_stats stats = world->stats;
    stats.bullets = world->rows.ring.taken.count;
    stats.attacks = world->attacks.pool.taken.count;
    stats.nodes = world->attacks.nodes.count;
    stats.emitters = world->emitters.schedules.pool.taken.count;
    stats.beams = world->beams.pool.taken.count;
    stats.targets = world->targets.pool.taken.count;
    stats.parts = world->targets.parts.taken.count;
    stats.bullet_types = world->types.versions.taken.count;
    stats.patterns = world->patterns.versions.taken.count;
    stats.emitter_types = world->emitter_types.versions.taken.count;
    stats.meshes = world->meshes.versions.taken.count;
    stats.definition_bytes = world->heap.used;
    return stats;
}

bw_events bw_world_events(const bw_world *world) {
    return world != NULL && !bw_world_is_stepping(world) ? bw_journal_events(&world->journal)
                                                         : (bw_events){.missed = 0};
}
