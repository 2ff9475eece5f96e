// Takes a checkpoint, steps with the host shut out, and rolls back. So a forecast has no motion
// code of its own, and knows every feature that a step does.
#include "step/forecast/rehearsal.h"
#include "emitters/run.h"
#include "step/forecast/observer.h"
#include "step/step.h"
#include "world/late.h"
#include "world/picker.h"
#include "world/storage/checkpoint.h"
#include "world/subsystems/subsystem.h"

/// The length of a long step, and of the first in a world that has yet to take one.
#define LONG_STEP ((bw_ticks)BW_TICKS_PER_SECOND / 8)
#define USUAL_STEP ((bw_ticks)BW_TICKS_PER_SECOND / 60)

/// A forecast in progress, with what a checkpoint leaves out.
typedef struct rehearsal {
    bw_world *world;
    bw_forecast_def def;
    bw_observer observer;
    size_t checkpoint_size; ///< It leads the host's memory. A load's renumbering follows it.
    bw_env env;
    bw_errors errors;
    bw_interrupts interrupts;
    bw_event_log events;
    bw_stats stats;
    float reach;
    uint32_t restore_count;
} rehearsal;

/// Of the observer's bits.
static size_t wanted_size(const bw_world *world) {
    return (world->env.def.max_bullets / 32 + 1) * sizeof(uint32_t);
}

/// Of the renumbering that a load has left for the host, in memory that a step works in.
static size_t renumbering_size(const bw_world *world) {
    const bw_storage *const storage = &world->storage;
    return storage->loaded.slots != NULL && storage->loaded_at == world->env.step.end
               ? storage->loaded.count * sizeof(uint32_t)
               : 0;
}

uint64_t bw_rehearsal_size(bw_world *world) {
    return bw_checkpoint_write(world, NULL) + renumbering_size(world) + sizeof(uint32_t) +
           wanted_size(world);
}

static void begin(rehearsal *r, bw_world *world, const bw_forecast_def *def) {
    *r = (rehearsal){.world = world,
                     .def = *def,
                     .checkpoint_size = (size_t)bw_checkpoint_write(world, def->memory),
                     .env = world->env,
                     .errors = world->errors,
                     .interrupts = world->interrupts,
                     .events = world->events,
                     .stats = world->stats,
                     .reach = world->motion.reach,
                     .restore_count = world->storage.restore_count};
    unsigned char *const renumbering = (unsigned char *)def->memory + r->checkpoint_size;
    memcpy(renumbering, world->contacts.queue.places, renumbering_size(world));
    unsigned char *const rest = renumbering + renumbering_size(world);
    r->observer.wanted =
        memset(rest + (0u - (uintptr_t)rest) % sizeof(uint32_t), 0, wanted_size(world));
    r->observer.start = world->env.step.end;
    bw_definitions_hold(world); // The last bullet of a replaced type may die meanwhile.
    world->env.def.hooks.impact = NULL;
    world->env.def.hooks.clock = NULL;
    world->env.time_scale = 1.0;
    world->errors.callback = NULL;
    world->interrupts.count = 0;
    bw_event_log_mute(&world->events);
}

static void end(const rehearsal *r) {
    bw_world *const world = r->world;
    world->events = r->events;
    (void)bw_checkpoint_read(world, r->def.memory, r->checkpoint_size);
    bw_world_resume(world);
    world->env = r->env;
    world->errors = r->errors;
    world->interrupts = r->interrupts;
    world->events = r->events;
    world->stats = r->stats;
    world->motion.reach = r->reach;
    world->storage.restore_count = r->restore_count;
    memcpy(world->contacts.queue.places, (unsigned char *)r->def.memory + r->checkpoint_size,
           renumbering_size(world));
}

/// Has the observer's shape make its move of a step.
static void move_shape(bw_observer *observer, const bw_forecast_shape *shape, bw_span step) {
    bw_piece *const piece = &observer->shape;
    const bw_vec first = bw_vec_from(shape->transform.position);
    const bw_vec velocity = bw_vec_from(shape->velocity);
    const bw_vec from =
        bw_add_scaled(first, velocity, bw_seconds_from(step.start - observer->start));
    const bw_vec to = bw_add_scaled(first, velocity, bw_seconds_from(step.end - observer->start));
    piece->from.position = bw_vec3_from(from);
    piece->to.position = bw_vec3_from(to);
    if (piece->solid.form != BW_FORM_HALF_SPACE) {
        const bw_extent extent = bw_solid_extent(observer->alone.meshes, &piece->solid);
        double reach = bw_length(extent.center) + extent.radius;
        reach += 1e-5 * (reach + bw_largest(from) + bw_largest(to) + 2.0);
        observer->box = bw_box_of(bw_sub(bw_vec_min(from, to), bw_vec_of(reach, reach, reach)),
                                  bw_add(bw_vec_max(from, to), bw_vec_of(reach, reach, reach)));
    }
}

static void look_away(void *context) {
    ((bw_world *)context)->bullets.observer = NULL;
}

/// The first step makes the moves that the host has given, and so must have the length that they
/// are meant for. If the forecast ends sooner, an interrupt stops the observer there.
static bw_ticks plan_first_step(const rehearsal *r, bw_ticks chosen, bw_ticks last) {
    const bw_ticks usual = r->env.step.end - r->env.step.start;
    const bw_ticks length = chosen > 0  ? chosen
                            : usual > 0 ? bw_earlier(usual, bw_ticks_from(BW_LONGEST_STEP))
                                        : USUAL_STEP;
    r->world->interrupts.items[0] =
        (bw_pending_call){look_away, r->world, last - r->observer.start, BW_NEVER};
    r->world->interrupts.count = 1;
    return r->observer.start + length;
}

/// Steps until the time is up, or nothing is left to watch. `shape` may be null.
static void play(rehearsal *r, const bw_forecast_shape *shape) {
    bw_world *const world = r->world;
    bw_observer *const observer = &r->observer;
    const bw_ring *const ring = &world->bullets.rows.ring;
    // Only a step that takes time sweeps the ages of what was fired late.
    const bw_ticks last =
        observer->start + bw_later(bw_ticks_from(r->def.seconds), world->env.lateness > 0 ? 1 : 0);
    const bw_ticks chosen = bw_ticks_from(r->def.step);
    observer->fresh = (bw_bullet_id){ring->cursor, ring->lap};
    observer->box = (bw_box){{-BW_FAR, -BW_FAR, -BW_FAR}, {BW_FAR, BW_FAR, BW_FAR}};
    world->bullets.observer = observer;
    for (bw_ticks until = plan_first_step(r, chosen, last);
         world->env.step.end < last && observer->left > 0;
         until = bw_earlier(until + (chosen > 0 ? chosen : LONG_STEP), last)) {
        const bw_span step = {world->env.step.end, until};
        if (shape != NULL) {
            move_shape(observer, shape, step);
        }
        if (!bw_step_begin(world, bw_span_seconds(step))) {
            break;
        }
        bw_step_end(world);
    }
    world->bullets.observer = NULL;
}

static void watch(bw_observer *observer, bw_bullet_id bullet) {
    bw_bit_set(observer->wanted, bullet.index);
    observer->left++;
}

size_t bw_rehearse_touches(bw_world *world, const bw_forecast_def *def, const bw_filter *filter,
                           const bw_forecast_shape *shape, bw_forecast_touch *touches,
                           size_t capacity) {
    rehearsal r;
    begin(&r, world, def);
    bw_observer *const observer = &r.observer;
    observer->touches = touches;
    observer->capacity = capacity;
    observer->shape = (bw_piece){.from = bw_transform_unit(shape->transform),
                                 .to = bw_transform_unit(shape->transform),
                                 .scale_from = 1.0f,
                                 .scale_to = 1.0f,
                                 .solid = bw_solid_from(&world->meshes, &shape->shape)};
    observer->alone =
        (bw_targets){.pieces = &observer->shape, .meshes = &world->meshes, .simd = world->env.simd};
    bw_picker walk;
    bw_rows_sequence(&world->bullets.rows);
    for (bw_picker_begin(&walk, &world->bullets, filter); bw_picker_next(&walk);) {
        watch(observer, world->bullets.rows.records[walk.row].id);
    }
    play(&r, shape);
    end(&r);
    return observer->count;
}

/// Ends every emitter, beam and bullet but the one in the slot `spared`.
static void clear_the_stage(bw_world *world, uint32_t spared) {
    const bw_ring *const ring = &world->bullets.rows.ring;
    for (uint32_t i = bw_emitters_next(&world->emitters, 0); i != BW_NONE;
         i = bw_emitters_next(&world->emitters, i + 1)) {
        bw_emitter_end(&world->emitting, i);
    }
    bw_index_set_clear(&world->beams.pool.taken);
    for (uint32_t i = bw_index_set_next(&ring->taken, 0); i != BW_NONE;
         i = bw_index_set_next(&ring->taken, i + 1)) {
        if (i != spared) {
            bw_bullet_end(&world->bullets, &world->events, ring->rows[i], BW_DEATH_KILLED,
                          world->env.step.end, (bw_vec3){0.0f, 0.0f, 0.0f});
        }
    }
}

size_t bw_rehearse_shot(bw_world *world, const bw_forecast_def *def, uint32_t type,
                        const bw_shot *shot, bw_path_point *points, size_t capacity) {
    rehearsal r;
    begin(&r, world, def);
    bw_observer *const observer = &r.observer;
    observer->traces = true;
    observer->points = points;
    observer->capacity = capacity;
    // If there is room it is fired first, to get the id, and so the scatter, that it really would.
    const bw_index_set *const taken = &world->bullets.rows.ring.taken;
    if (taken->count == taken->capacity) {
        clear_the_stage(world, BW_NONE);
    }
    const bw_ticks moment = bw_late_moment(&world->env, (double)shot->age);
    const bw_bullet_id id = bw_fire_bullet(&world->emitting.firing, type, shot, 1, moment, 0);
    clear_the_stage(world, id.index);
    watch(observer, id);
    bw_observer_add_point(observer, &(bw_path_point){.position = shot->position,
                                                     .velocity = bw_shown_velocity(shot->velocity),
                                                     .time = bw_observer_time(observer, moment)});
    play(&r, NULL);
    end(&r);
    return observer->count;
}
