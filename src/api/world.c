// The entry points of world.h.
#include "api/call.h"
#include "step/changes/catch_up.h"
#include "step/changes/orders.h"
#include "step/step.h"

bw_world_def bw_world_get_def(const bw_world *world) {
    return world != NULL ? world->env.def : (bw_world_def){.max_bullets = 0};
}

const bw_error *bw_world_last_error(const bw_world *world) {
    static const bw_error no_world = {BW_ERROR_ARGUMENT, "world is null"};
    return world != NULL ? &world->errors.last : &no_world;
}

double bw_world_time(const bw_world *world) {
    const bw_float_mode host = bw_float_mode_enter();
    // The store keeps the division between the changes of mode.
    const volatile double seconds =
        world != NULL ? bw_seconds_from(world->env.step.end - BW_EPOCH) : 0.0;
    bw_float_mode_leave(host);
    return seconds;
}

double bw_world_time_scale(const bw_world *world) {
    return world != NULL ? world->env.time_scale : 1.0;
}

bw_result bw_world_set_time_scale(bw_world *world, double scale) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      bw_check_range(&world->errors, "scale", scale, 0.0, BW_MAX_TIME_SCALE);
    if (good) {
        world->env.time_scale = scale;
    }
    return bw_call_end(&call, good);
}

bw_stats bw_world_stats(const bw_world *world) {
    if (world == NULL) {
        return (bw_stats){.bullets = 0};
    }
    bw_stats stats = world->stats;
    stats.bullets = world->bullets.rows.ring.taken.count;
    stats.fading = world->bullets.fades.count;
    stats.attacks = world->bullets.attacks.pool.taken.count;
    stats.nodes = world->bullets.attacks.nodes.count;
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

bw_world_def bw_world_def_default(void) {
    return (bw_world_def){.max_bullets = 65536,
                          .max_attacks = BW_AUTO,
                          .max_nodes = BW_AUTO,
                          .max_emitters = BW_AUTO,
                          .max_targets = BW_AUTO,
                          .max_parts = BW_AUTO,
                          .max_beams = BW_AUTO,
                          .max_bullet_types = BW_AUTO,
                          .max_patterns = BW_AUTO,
                          .max_emitter_types = BW_AUTO,
                          .max_meshes = BW_AUTO,
                          .max_definition_bytes = BW_AUTO,
                          .max_hit_events = BW_AUTO,
                          .max_death_events = BW_AUTO,
                          .max_other_events = BW_AUTO,
                          .max_child_attacks = BW_AUTO,
                          .max_contacts = BW_AUTO,
                          .max_rounds = BW_AUTO,
                          .max_passages = BW_AUTO,
                          .max_fields = BW_AUTO,
                          .max_fading = BW_AUTO,
                          .forward = {1.0f, 0.0f, 0.0f},
                          .up = {0.0f, 0.0f, 1.0f}};
}

bw_result bw_world_def_check(const bw_world_def *def, bw_error *error) {
    bw_errors errors = {.call = __func__};
    (void)bw_world_measure(&errors, def);
    return bw_errors_report(&errors, error);
}

size_t bw_world_memory_size(const bw_world_def *def) {
    bw_errors errors = {.call = __func__};
    return bw_world_measure(&errors, def);
}

bw_world *bw_world_init(const bw_world_def *def, void *memory, size_t size) {
    bw_errors errors = {.call = __func__};
    if (def != NULL) {
        errors.callback = def->on_error;
        errors.context = def->error_context;
    }
    const bw_float_mode host = bw_float_mode_enter();
    bw_world *const world = bw_world_make(&errors, def, memory, size);
    if (world != NULL) {
        world->emitting.change = bw_order_phase;
        world->emitting.catch_up = bw_catch_up;
    }
    bw_float_mode_leave(host);
    return world;
}

uint64_t bw_world_hash(bw_world *world) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      bw_backend_allows(&world->backend, &world->errors, true, "hashes");
    const uint64_t hash = good ? bw_world_digest(world) : 0;
    (void)bw_call_end(&call, good);
    return hash;
}

bw_result bw_world_shift_origin(bw_world *world, bw_vec3 origin) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      bw_check_vec3(&world->errors, "origin", origin) &&
                      bw_backend_allows(&world->backend, &world->errors, true, "origin shifts");
    if (good) {
        bw_world_shift(world, bw_vec_from(origin));
    }
    return bw_call_end(&call, good);
}

bw_result bw_world_step(bw_world *world, double dt) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) && bw_step_begin(world, dt);
    if (good) {
        bw_step_end(world);
    }
    return bw_call_end(&call, good);
}

bw_result bw_world_step_begin(bw_world *world, double dt) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) && bw_step_begin(world, dt);
    return bw_call_end(&call, good);
}

bw_result bw_world_step_end(bw_world *world) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_ENDS_STEP);
    if (good) {
        bw_step_end(world);
    }
    return bw_call_end(&call, good);
}
