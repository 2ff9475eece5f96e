// Shoots, fires, moves and kills. None of it touches the device until the next flush.
#include "gpu/fire.h"

#include "attacks/fire.h"
#include "beams/burn.h"

/// Makes room for free bullets of a checked version.
static bool make_room(bw_gpu *gpu, uint32_t version, size_t count) {
    return bw_slots_check_room(&gpu->slots, &gpu->world->errors, count) &&
           bw_gpu_types_hold(&gpu->types, version, bw_gpu_origin(gpu, 0).stamp);
}

static bool has_forces(const bw_fields *fields) {
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        if (bw_field_has_force(&fields->items[i])) {
            return true;
        }
    }
    return false;
}

/// Adds a free bullet, for which `def` has the position and the velocity.
static bw_bullet_id add_shot(bw_gpu *gpu, uint32_t version, const bw_fire_def *def,
                             bw_ticks moment) {
    const bw_type *const type = bw_type_at(&gpu->world->types, version);
    const bw_origin origin = bw_gpu_origin(gpu, moment);
    bw_gpu_birth birth = bw_birth_for(gpu->world, def, &origin);
    bw_motion motion = {def->transform.position, def->velocity};
    const bw_ticks age = moment - birth.identity.born;
    if (type->steers || has_forces(&gpu->world->bullets.fields)) {
        birth.tag |= BW_TAG_ON_ARC | BW_TAG_HAS_STATUS | (age > 0 ? BW_TAG_HELD : 0);
        gpu->has_arcs = true;
    } else if (age > 0) {
        motion = bw_motion_coast(type, motion, bw_seconds_from(bw_earlier(age, type->lifetime)));
        birth.tag |= BW_TAG_HAS_STATUS;
    }
    birth.tag |= version;
    birth.identity.color = type->def.color;
    birth.motion = (bw_gpu_motion){motion.position, (uint32_t)moment, motion.velocity,
                                   (uint32_t)(moment >> 32)};
    const bw_gpu_birth *const added = bw_slots_add(&gpu->slots, &birth);
    return bw_gpu_bullet_id(gpu, added->slot, added->identity.generation);
}

static bool shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shots, size_t count,
                  bw_bullet_id *ids) {
    bw_world *const world = gpu->world;
    const uint32_t version = bw_gpu_require_type(&gpu->walk, type);
    bool good = version != BW_NONE && make_room(gpu, version, count);
    for (size_t i = 0; good && i < count; i++) {
        good = bw_check_shot(world, &shots[i]);
    }
    for (size_t i = 0; good && i < count; i++) {
        const bw_fire_def def = {.transform.position = shots[i].position,
                                 .velocity = shots[i].velocity,
                                 .shooter = shots[i].shooter,
                                 .target = shots[i].target,
                                 .user_data = shots[i].user_data,
                                 .team = shots[i].team};
        const bw_bullet_id id = add_shot(gpu, version, &def, world->env.step.end);
        if (ids != NULL) {
            ids[i] = id;
        }
    }
    return good;
}

bw_bullet_id bw_gpu_bullet_shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shot) {
    bw_call call;
    bw_bullet_id id = {0, 0};
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                      bw_check_pointer(&gpu->world->errors, "shot", shot) &&
                      shoot(gpu, type, shot, 1, &id);
    (void)bw_call_end(&call, good);
    return id;
}

bw_result bw_gpu_bullets_shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shots,
                               size_t count, bw_bullet_id *ids) {
    bw_call call;
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                      bw_check_array(&gpu->world->errors, "shots", shots, count) &&
                      shoot(gpu, type, shots, count, ids);
    return bw_call_end(&call, good);
}

/// An id of the world's own wraps round to an index past every capacity.
static uint32_t slot_of(const bw_gpu *gpu, bw_bullet_id bullet) {
    return bullet.index - gpu->world->env.def.max_bullets;
}

static uint32_t attack_of(const bw_gpu *gpu, bw_attack_id attack) {
    return attack.index - gpu->world->env.def.max_attacks;
}

bw_bool bw_gpu_bullet_is_alive(const bw_gpu *gpu, bw_bullet_id bullet) {
    return gpu != NULL && bullet.generation != 0 &&
           bw_index_set_has(&gpu->slots.ring.taken, slot_of(gpu, bullet)) &&
           gpu->slots.items[slot_of(gpu, bullet)].generation == bullet.generation;
}

bw_result bw_gpu_bullet_kill(bw_gpu *gpu, bw_bullet_id bullet) {
    bw_call call;
    const bool began = bw_gpu_call_begin(&call, gpu, __func__);
    const bool good = began && bw_gpu_bullet_is_alive(gpu, bullet);
    if (good) {
        bw_slots_kill(&gpu->slots, slot_of(gpu, bullet), BW_TAG_KILLED);
    } else if (began) {
        bw_refuse_id(&gpu->world->errors, "bullet", bullet.index, bullet.generation);
    }
    return bw_call_end(&call, good);
}

/// Fires an attack, which `mover` carries unless that is null.
static bw_attack_id fire(bw_gpu *gpu, bw_pattern_id pattern, const bw_fire_def *def,
                         bw_ticks moment, const bw_mover *mover) {
    bw_world *const world = gpu->world;
    bw_fire_def placed = *def;
    if (mover != NULL) {
        if (!bw_movers_check_room(&gpu->trees.movers, &world->errors)) {
            return (bw_attack_id){0, 0};
        }
        placed.transform =
            bw_mover_pose(mover, &world->targets, bw_env_instant(&world->env, moment));
        placed.velocity = (bw_vec3){0.0f, 0.0f, 0.0f};
    } else {
        placed.transform = bw_env_with_basis(&world->env, def->transform);
    }
    const bw_origin origin = bw_gpu_origin(gpu, moment);
    const uint32_t attack = bw_trees_fire(&gpu->trees, pattern, &placed, &origin);
    if (attack == BW_NONE) {
        return (bw_attack_id){0, 0};
    }
    if (mover != NULL) {
        bw_trees_carry(&gpu->trees, attack, mover, gpu->constants.step + 1);
    }
    return bw_gpu_attack_id(gpu, attack);
}

static bw_attack_id fire_now(bw_gpu *gpu, bw_pattern_id pattern, const bw_fire_def *def) {
    bw_world *const world = gpu->world;
    if (def->attach_to.generation == 0) {
        return fire(gpu, pattern, def, world->env.step.end, NULL);
    }
    const bw_mover mover = {.mount = bw_mount_for(&world->targets, def, world->env.step.end),
                            .offset =
                                bw_env_with_basis(&world->env, bw_transform_at(0.0f, 0.0f, 0.0f))};
    return fire(gpu, pattern, def, world->env.step.end, &mover);
}

bw_attack_id bw_gpu_attack_fire(bw_gpu *gpu, bw_pattern_id pattern, const bw_fire_def *def) {
    bw_call call;
    const bw_attack_id id =
        bw_gpu_call_begin(&call, gpu, __func__) && bw_check_fire_def(gpu->world, def, true)
            ? fire_now(gpu, pattern, def)
            : (bw_attack_id){0, 0};
    (void)bw_call_end(&call, true);
    return id;
}

bw_bool bw_gpu_attack_is_alive(const bw_gpu *gpu, bw_attack_id attack) {
    return gpu != NULL &&
           bw_pool_has(&gpu->trees.pool, attack_of(gpu, attack), attack.generation) &&
           !gpu->trees.items[attack_of(gpu, attack)].is_imploded;
}

static bool check_attack(const bw_gpu *gpu, bw_attack_id attack) {
    const bool is_alive = bw_gpu_attack_is_alive(gpu, attack);
    if (!is_alive) {
        bw_refuse_id(&gpu->world->errors, "attack", attack.index, attack.generation);
    }
    return is_alive;
}

static bool move(bw_gpu *gpu, uint32_t attack, bw_transform transform) {
    bw_world *const world = gpu->world;
    bw_trees *const trees = &gpu->trees;
    const bw_gpu_attack *const item = &trees->items[attack];
    if (item->mover == BW_NONE && !bw_movers_check_room(&trees->movers, &world->errors)) {
        return false;
    }
    const bw_transform here = item->mover == BW_NONE
                                  ? bw_arm_pose(&trees->arms[item->first_arm], world->env.step.end)
                                  : bw_mover_pose(&trees->movers.items[item->mover],
                                                  &world->targets, bw_env_now(&world->env));
    bw_mover mover = {.mount = bw_mount_at(&world->targets, BW_NONE, here),
                      .offset = bw_transform_at(0.0f, 0.0f, 0.0f)};
    mover.mount.to = bw_env_with_basis(&world->env, transform);
    bw_trees_carry(trees, attack, &mover, gpu->constants.step + 1);
    return true;
}

bw_result bw_gpu_attack_move(bw_gpu *gpu, bw_attack_id attack, bw_transform transform) {
    bw_call call;
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) && check_attack(gpu, attack) &&
                      bw_check_transform(&gpu->world->errors, "transform", transform) &&
                      move(gpu, attack_of(gpu, attack), transform);
    return bw_call_end(&call, good);
}

bw_result bw_gpu_attack_implode(bw_gpu *gpu, bw_attack_id attack) {
    bw_call call;
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) && check_attack(gpu, attack);
    if (good) {
        bw_trees_implode(&gpu->trees, attack_of(gpu, attack));
    }
    return bw_call_end(&call, good);
}

static bool check_emitter(void *context, uint32_t type, const bw_payload *load, bw_ticks age) {
    bw_gpu *const gpu = context;
    return type != BW_NONE ? bw_gpu_check_emitter_type(&gpu->walk, type, age)
                           : bw_gpu_check_load(&gpu->walk, load, age);
}

static bool fire_volley(void *context, const bw_backend_volley *volley, bw_volley_event *event) {
    bw_gpu *const gpu = context;
    bw_world *const world = gpu->world;
    const bw_payload *const load = volley->load;
    const bw_fire_def *const def = volley->def;
    if (load->pattern.generation != 0) {
        const bw_mover mover = {world->emitters.items[event->emitter.index].mount,
                                bw_env_with_basis(&world->env, volley->muzzle), event->emitter};
        event->pattern = load->pattern;
        event->attack =
            fire(gpu, load->pattern, def, volley->moment, volley->follows ? &mover : NULL);
        return event->attack.generation != 0;
    }
    const uint32_t version = bw_gpu_require_type(&gpu->walk, load->bullet);
    if (version == BW_NONE || !bw_gpu_check_age(world, load->bullet, bw_ticks_from(def->age)) ||
        !make_room(gpu, version, 1)) {
        return false;
    }
    event->bullet = add_shot(gpu, version, def, volley->moment);
    return true;
}

static void leave_emitter(void *context, uint32_t emitter) {
    bw_gpu *const gpu = context;
    const bw_emitters *const emitters = &gpu->world->emitters;
    const bw_movers *const movers = &gpu->trees.movers;
    for (uint32_t i = bw_pool_next(&movers->pool, 0); i != BW_NONE;
         i = bw_pool_next(&movers->pool, i + 1)) {
        if (movers->items[i].leader.generation == bw_emitter_id_of(emitters, emitter).generation) {
            movers->items[i].mount = emitters->items[emitter].mount;
        }
    }
}

static bool check_effects(void *context, const bw_effects *effects) {
    bw_gpu *const gpu = context;
    return bw_gpu_check_effects(&gpu->walk, effects);
}

static bool order(void *context, const bw_filter *filter, const bw_effects *effects,
                  bw_ticks moment) {
    bw_gpu *const gpu = context;
    const bw_gpu_constants *const constants = &gpu->constants;
    const bw_stamp until = {constants->round + 1, constants->step + 1 + gpu->def.max_lag};
    // With no slot taken and no report unread, there is nothing that could obey it.
    const bool is_idle = gpu->slots.ring.taken.count == 0 && gpu->reports.count == 0 &&
                         gpu->reports.summary.queued_happenings == 0;
    return (effects == NULL || check_effects(gpu, effects)) &&
           (is_idle || bw_zones_order(&gpu->zones, filter, effects, moment, until));
}

bw_backend bw_gpu_backend(bw_gpu *gpu) {
    bw_backend backend = {.context = gpu, .order = order, .check_effects = check_effects};
    if (gpu->def.takes_volleys) {
        backend.check_emitter = check_emitter;
        backend.fire = fire_volley;
        backend.leave_emitter = leave_emitter;
    }
    return backend;
}

bw_result bw_gpu_check_type(bw_gpu *gpu, bw_bullet_type_id type) {
    bw_call call;
    const bool good =
        bw_gpu_call_begin(&call, gpu, __func__) && bw_gpu_require_type(&gpu->walk, type) != BW_NONE;
    return bw_call_end(&call, good);
}

bw_result bw_gpu_check_pattern(bw_gpu *gpu, bw_pattern_id pattern) {
    bw_call call;
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                      bw_gpu_require_pattern(&gpu->walk, pattern) != BW_NONE;
    return bw_call_end(&call, good);
}
