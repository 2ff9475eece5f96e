// The entry points of emitters.h.
#include "api/call.h"
#include "attacks/fire.h"
#include "beams/burn.h"
#include "emitters/followers.h"
#include "emitters/moves.h"
#include "emitters/run.h"
#include "world/late.h"

bw_emitter_def bw_emitter_def_default(void) {
    return (bw_emitter_def){.count = BW_UNLIMITED, .every = 1.0, .burst = 1, .loops = 1};
}

bw_phase bw_phase_default(bw_emitter_type_id emitter) {
    return (bw_phase){.emitter = emitter, .duration = BW_FOREVER, .count = BW_UNLIMITED};
}

static uint32_t define(bw_world *world, const bw_emitter_def *def) {
    bw_errors *const errors = &world->errors;
    if (!bw_check_pointer(errors, "def", def) ||
        (def->beam != NULL && !bw_check_beam(errors, def->beam))) {
        return BW_NONE;
    }
    const bw_emitter_context context = {errors, &world->types, &world->patterns,
                                        &world->parameters};
    return bw_emitter_type_compile(&world->emitter_types, &context, def, world->set.is_open);
}

static bw_emitter_type_id type_id_of(bw_handle id) {
    return (bw_emitter_type_id){id.index, id.generation};
}

bw_emitter_type_id bw_emitter_type_create(bw_world *world, const bw_emitter_def *def) {
    bw_call call;
    bw_handle id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_DEFINES)) {
        id = bw_registry_id(&world->emitter_types, define(world, def));
    }
    (void)bw_call_end(&call, true);
    return type_id_of(id);
}

bw_emitter_type_id bw_emitter_type_find(const bw_world *world, const char *name) {
    return type_id_of(world != NULL ? bw_registry_find(&world->emitter_types, name)
                                    : (bw_handle){0, 0});
}

static bool suits_backend(const bw_world *world, uint32_t type, const bw_payload *load,
                          double age) {
    const bw_backend *const backend = &world->backend;
    return backend->check_emitter == NULL ||
           backend->check_emitter(backend->context, type, load, bw_ticks_from(age));
}

/// Starts an emitter of a type's version, or else with a single load, if the rest is good.
static bw_emitter_id start(bw_world *world, uint32_t type, const bw_payload *load,
                           const bw_fire_def *def, double delay) {
    bw_emitters *const emitters = &world->emitters;
    if (!bw_check_fire_def(world, def, load->pattern.generation != 0) ||
        !bw_check_size(&world->errors, "delay", delay) ||
        !suits_backend(world, type, load, def->age) ||
        !bw_pool_check_room(&emitters->schedules.pool, &world->errors, "max_emitters", 1)) {
        return (bw_emitter_id){0, 0};
    }
    // An age that is swept is a start that much earlier.
    bw_fire_def from = *def;
    from.age = def->sweeps_age ? 0.0 : def->age;
    const bw_ticks now = bw_late_moment(&world->env, def->age - from.age);
    const uint32_t seed =
        def->seed != 0
            ? bw_mix(0, def->seed)
            : bw_mix(world->env.seed, bw_next_generation(emitters->schedules.pool.last_generation));
    const uint32_t index = bw_schedule_start(&emitters->schedules, type, seed, def->volley);
    bw_index_set_add(&emitters->roots, index);
    emitters->items[index] =
        (bw_emitter){.since = now,
                     .clock = -bw_ticks_from(delay),
                     .head_start = bw_ticks_from(from.age),
                     .time_scale = 1.0,
                     .user_data = def->user_data,
                     .mount = bw_mount_for(&world->targets, &from, now + bw_ticks_from(delay)),
                     .load = *load,
                     .shooter = def->shooter,
                     .target = def->target,
                     .target_part = def->target_part,
                     .team = def->team,
                     .seed = def->seed,
                     .is_late = now < world->env.step.end};
    if (def->has_time_scale) {
        emitters->items[index].load.time_scale = def->time_scale;
        emitters->items[index].load.has_time_scale = true;
    }
    const bw_emitter_id id = bw_emitter_id_of(emitters, index);
    if (!emitters->items[index].is_late) {
        bw_emitter_catch_up(&world->emitting, index);
    }
    return id;
}

static uint32_t require_type(bw_world *world, bw_emitter_type_id type) {
    return bw_registry_require(&world->emitter_types, &world->errors, "type", BW_HANDLE(type));
}

static bw_emitter_id start_type(bw_world *world, const char *name, bw_emitter_type_id type,
                                const bw_fire_def *def, double delay) {
    bw_call call;
    bw_emitter_id id = {0, 0};
    const uint32_t version =
        bw_call_begin(&call, world, name, BW_CHANGES) ? require_type(world, type) : BW_NONE;
    if (version != BW_NONE) {
        id = start(world, version, &(bw_payload){0}, def, delay);
    }
    (void)bw_call_end(&call, true);
    return id;
}

bw_emitter_id bw_emitter_start(bw_world *world, bw_emitter_type_id type, const bw_fire_def *def) {
    return start_type(world, __func__, type, def, 0.0);
}

bw_emitter_id bw_emitter_start_after(bw_world *world, bw_emitter_type_id type,
                                     const bw_fire_def *def, double delay) {
    return start_type(world, __func__, type, def, delay);
}

bw_emitter_id bw_attack_fire_after(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def,
                                   double delay) {
    bw_call call;
    bw_emitter_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) &&
        bw_registry_require(&world->patterns, &world->errors, "pattern", BW_HANDLE(pattern)) !=
            BW_NONE) {
        id = start(world, BW_NONE, &(bw_payload){.pattern = pattern}, def, delay);
    }
    (void)bw_call_end(&call, true);
    return id;
}

bw_emitter_id bw_bullet_shoot_after(bw_world *world, bw_bullet_type_id type, const bw_shot *shot,
                                    double delay) {
    bw_call call;
    bw_emitter_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) &&
        bw_registry_require(&world->types, &world->errors, "type", BW_HANDLE(type)) != BW_NONE &&
        bw_check_shot(world, shot)) {
        const bw_vec heading = bw_unit_or(bw_vec_from(shot->velocity), world->env.axes.forward);
        const bw_rotation rotation = bw_rotation_toward(heading, world->env.axes.up);
        const bw_fire_def def = {
            .transform = {shot->position, bw_env_without_basis(&world->env, rotation)},
            .shooter = shot->shooter,
            .target = shot->target,
            .user_data = shot->user_data,
            .team = shot->team,
            .age = (double)shot->age,
            .seed = shot->seed,
            .sweeps_age = shot->age > 0.0f};
        const bw_payload load = {.bullet = type, .velocity = shot->velocity};
        id = start(world, BW_NONE, &load, &def, delay);
    }
    (void)bw_call_end(&call, true);
    return id;
}

bw_emitter_id bw_beam_fire_after(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def,
                                 double delay) {
    bw_call call;
    bw_emitter_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) && bw_check_beam(&world->errors, beam)) {
        id = start(world, BW_NONE, &(bw_payload){.beam = *beam, .has_beam = true}, def, delay);
    }
    (void)bw_call_end(&call, true);
    return id;
}

bw_bool bw_emitter_is_alive(const bw_world *world, bw_emitter_id emitter) {
    return world != NULL && bw_emitters_have(&world->emitters, emitter);
}

/// Begins a call about an emitter, and returns that; or null if the call is refused.
static bw_emitter *begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                         bw_emitter_id id) {
    if (!bw_call_begin(call, world, name, access)) {
        return NULL;
    }
    if (!bw_emitters_have(&world->emitters, id)) {
        bw_refuse_id(&world->errors, "emitter", id.index, id.generation);
        return NULL;
    }
    return &world->emitters.items[id.index];
}

/// The number of a root's phases, if they are in sequence; or else 0.
static uint32_t sequence_length(const bw_world *world, const bw_run *root) {
    if (root->type == BW_NONE) {
        return 0;
    }
    const bw_emitter_def *const def = &bw_emitter_type_at(&world->emitter_types, root->type)->def;
    return def->together ? 0 : def->phase_count;
}

/// The phase of a sequence that is running, or else the one that is about to.
static uint32_t running_phase(const bw_world *world, const bw_run *root) {
    const uint32_t count = sequence_length(world, root);
    if (count == 0) {
        return 0;
    }
    return root->child != BW_NONE ? root->phase - 1 : root->phase % count;
}

static bw_emitter_state state_of(const bw_world *world, uint32_t index) {
    const bw_emitter *const emitter = &world->emitters.items[index];
    const bw_run *const root = &world->emitters.schedules.runs[index];
    const bw_instant now = bw_env_now(&world->env);
    const bw_ticks clock = bw_emitter_clock(emitter, now.step.start);
    bw_pose pose = bw_mount_pose(&emitter->mount, &world->targets, now);
    pose.position =
        bw_add(pose.position, bw_emitter_moved(&world->emitters, index, now.step.start));
    return (bw_emitter_state){.type = type_id_of(bw_registry_id(&world->emitter_types, root->type)),
                              .attached_to = bw_mount_target(&emitter->mount, &world->targets),
                              .target = emitter->target,
                              .user_data = emitter->user_data,
                              .volleys = emitter->volleys,
                              .age =
                                  bw_seconds_from(clock < 0 ? clock : clock + emitter->head_start),
                              .time_scale = emitter->time_scale,
                              .transform = bw_transform_from(pose),
                              .phase = running_phase(world, root),
                              .loop = root->loop};
}

bw_result bw_emitter_get(bw_world *world, bw_emitter_id emitter, bw_emitter_state *state) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_READS, emitter) != NULL &&
                      bw_check_pointer(&world->errors, "state", state);
    if (good) {
        *state = state_of(world, emitter.index);
    }
    return bw_call_end(&call, good);
}

size_t bw_emitters_list(const bw_world *world, bw_emitter_id *emitters, size_t capacity) {
    if (world == NULL) {
        return 0;
    }
    const bw_emitters *const all = &world->emitters;
    size_t count = 0;
    for (uint32_t i = bw_emitters_next(all, 0);
         i != BW_NONE && emitters != NULL && count < capacity; i = bw_emitters_next(all, i + 1)) {
        emitters[count++] = bw_emitter_id_of(all, i);
    }
    return all->roots.count;
}

/// Fires the volleys that a call would make an emitter drop. False if those were its last.
static bool outlasts_flush(bw_world *world, bw_emitter_id emitter) {
    bw_emitter_flush(&world->emitting, emitter.index);
    return bw_emitters_have(&world->emitters, emitter);
}

/// Likewise, for a call that is refused if they were.
static bool check_outlasts_flush(bw_world *world, bw_emitter_id emitter) {
    const bool lives = outlasts_flush(world, emitter);
    if (!lives) {
        bw_refuse_id(&world->errors, "emitter", emitter.index, emitter.generation);
    }
    return lives;
}

bw_result bw_emitter_stop(bw_world *world, bw_emitter_id emitter) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, emitter) != NULL;
    if (good && outlasts_flush(world, emitter)) {
        bw_emitter_end(&world->emitting, emitter.index);
    }
    return bw_call_end(&call, good);
}

/// Sets an emitter's clock, from now on at `time_scale`.
static void set_clock(bw_emitter *emitter, bw_ticks now, bw_ticks clock, double time_scale) {
    const bool was_waiting = bw_emitter_clock(emitter, now) < 0;
    emitter->since = now;
    emitter->clock = clock;
    emitter->time_scale = time_scale;
    if (was_waiting) {
        const bw_ticks begins = clock < 0 ? bw_emitter_moment(emitter, 0) : now;
        emitter->mount.since = begins - emitter->head_start;
    }
}

bw_result bw_emitter_switch(bw_world *world, bw_emitter_id emitter, bw_emitter_type_id type) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    const uint32_t version = item != NULL ? require_type(world, type) : BW_NONE;
    const bool good = version != BW_NONE && suits_backend(world, version, NULL, 0.0) &&
                      check_outlasts_flush(world, emitter);
    if (good) {
        item->head_start = 0;
        item->volleys = 0;
        item->load = (bw_payload){0};
        set_clock(item, world->env.step.end, 0, item->time_scale);
        bw_schedule_restart(&world->emitters.schedules, emitter.index, version);
        bw_emitter_catch_up(&world->emitting, emitter.index);
    }
    return bw_call_end(&call, good);
}

static bool check_phase(bw_world *world, uint32_t emitter, uint32_t phase) {
    const uint32_t count = sequence_length(world, &world->emitters.schedules.runs[emitter]);
    if (count == 0) {
        bw_refuse(&world->errors, BW_ERROR_ARGUMENT,
                  "phase is %u, but the emitter has no phases in sequence", phase);
        return false;
    }
    return bw_check_count(&world->errors, "phase", phase, 0, count - 1);
}

bw_result bw_emitter_set_phase(bw_world *world, bw_emitter_id emitter, uint32_t phase) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    const bool good = item != NULL && check_phase(world, emitter.index, phase) &&
                      check_outlasts_flush(world, emitter);
    if (good) {
        const bw_ticks now = world->env.step.end;
        set_clock(item, now, bw_later(bw_emitter_clock(item, now), 0), item->time_scale);
        bw_schedule_jump(&world->emitters.schedules, emitter.index, phase,
                         bw_earlier(item->clock + item->head_start, BW_NEVER));
        bw_emitter_catch_up(&world->emitting, emitter.index);
    }
    return bw_call_end(&call, good);
}

bw_result bw_emitter_move(bw_world *world, bw_emitter_id emitter, bw_transform transform) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    const bool good = item != NULL && bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        bw_mount_stop(&item->mount, &world->targets, bw_env_now(&world->env));
        item->mount.to = bw_transform_unit(transform);
    }
    return bw_call_end(&call, good);
}

bw_result bw_emitter_attach(bw_world *world, bw_emitter_id emitter, bw_target_id target,
                            bw_part_id part, bw_transform offset) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    const uint32_t piece = item != NULL && bw_check_transform(&world->errors, "offset", offset)
                               ? bw_require_piece(world, "target", target, part)
                               : BW_NONE;
    if (piece != BW_NONE) {
        item->mount = bw_mount_at(&world->targets, piece, offset);
    }
    return bw_call_end(&call, piece != BW_NONE);
}

bw_result bw_emitter_detach(bw_world *world, bw_emitter_id emitter) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    if (item != NULL) {
        bw_mount_stop(&item->mount, &world->targets, bw_env_now(&world->env));
    }
    return bw_call_end(&call, item != NULL);
}

bw_result bw_emitter_set_target(bw_world *world, bw_emitter_id emitter, bw_target_id target,
                                bw_part_id part) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    const bool is_null = target.generation == 0 && part.generation == 0;
    const bool good =
        item != NULL && (is_null || bw_require_piece(world, "target", target, part) != BW_NONE);
    if (good) {
        item->target = target;
        item->target_part = part;
    }
    return bw_call_end(&call, good);
}

bw_result bw_emitter_set_time_scale(bw_world *world, bw_emitter_id emitter, double scale) {
    bw_call call;
    bw_emitter *const item = begin(&call, world, __func__, BW_CHANGES, emitter);
    const bool good =
        item != NULL && bw_check_range(&world->errors, "scale", scale, 0.0, BW_MAX_TIME_SCALE);
    if (good && (scale > 0.0 || outlasts_flush(world, emitter))) {
        const bw_ticks now = item->is_late ? item->since : world->env.step.end;
        set_clock(item, now, bw_emitter_clock(item, now), scale);
    }
    return bw_call_end(&call, good);
}
