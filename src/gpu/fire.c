// Shoots, fires, moves and kills. Only a cancel touches the device: the rest waits for a flush.
#include "gpu/fire.h"

#include "attacks/fire.h"
#include "beams/burn.h"
#include "gpu/rounds.h"

static bw_bullet_id add_shot(bw_gpu *gpu, uint32_t version, const bw_shot *shot, bw_ticks moment,
                             bw_ticks age) {
    const bw_gpu_identity identity = {.born = moment - age,
                                      .user_data = shot->user_data,
                                      .shooter = shot->shooter.generation,
                                      .team = shot->team};
    bw_gpu_birth *const birth = bw_slots_add(&gpu->slots, version, identity);
    bw_motion motion = {shot->position, shot->velocity};
    if (age > 0) {
        const bw_type *const type = bw_type_at(&gpu->world->types, version);
        motion = bw_motion_coast(type, motion, bw_seconds_from(bw_earlier(age, type->lifetime)));
        birth->tag |= BW_TAG_REANCHORED;
    }
    birth->motion = (bw_gpu_motion){motion.position, (uint32_t)moment, motion.velocity,
                                    (uint32_t)(moment >> 32)};
    return bw_gpu_bullet_id(gpu, birth->slot, birth->identity.generation);
}

static bool shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shots, size_t count,
                  bw_bullet_id *ids) {
    bw_world *const world = gpu->world;
    const uint32_t version = bw_gpu_require_type(world, type);
    bool good = version != BW_NONE && bw_slots_check_room(&gpu->slots, &world->errors, count);
    for (size_t i = 0; good && i < count; i++) {
        good = bw_check_shot(world, &shots[i]);
    }
    for (size_t i = 0; good && i < count; i++) {
        const bw_bullet_id id = add_shot(gpu, version, &shots[i], world->env.step.end, 0);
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
        bw_slots_kill(&gpu->slots, slot_of(gpu, bullet), BW_DEATH_KILLED);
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
    const uint32_t attack =
        bw_trees_fire(&gpu->trees, &gpu->slots, world, pattern, &placed, moment);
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
        bw_gpu_call_begin(&call, gpu, __func__) && bw_check_fire_def(gpu->world, def)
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
        bw_trees_implode(&gpu->trees, &gpu->slots, attack_of(gpu, attack));
    }
    return bw_call_end(&call, good);
}

static bool check_emitter(void *context, uint32_t type, const bw_payload *load) {
    bw_gpu *const gpu = context;
    return type != BW_NONE ? bw_gpu_check_emitter_type(gpu->world, type, &gpu->walk)
                           : bw_gpu_check_load(gpu->world, load);
}

static bool fire_volley(void *context, const bw_backend_volley *volley, bw_volley_event *event) {
    bw_gpu *const gpu = context;
    bw_world *const world = gpu->world;
    const bw_payload *const load = volley->load;
    const bw_fire_def *const def = volley->def;
    if (!bw_gpu_check_load(world, load)) {
        return false;
    }
    if (load->pattern.generation != 0) {
        const bw_mover mover = {world->emitters.items[event->emitter.index].mount,
                                bw_env_with_basis(&world->env, volley->muzzle), event->emitter};
        event->pattern = load->pattern;
        event->attack =
            fire(gpu, load->pattern, def, volley->moment, volley->follows ? &mover : NULL);
        return event->attack.generation != 0;
    }
    if (!bw_slots_check_room(&gpu->slots, &world->errors, 1)) {
        return false;
    }
    const bw_shot shot = {.position = def->transform.position,
                          .velocity = def->velocity,
                          .user_data = def->user_data,
                          .shooter = def->shooter,
                          .team = def->team};
    event->bullet = add_shot(gpu, bw_registry_current(&world->types, BW_HANDLE(load->bullet)),
                             &shot, volley->moment, volley->age);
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

static bool cancel(void *context, const bw_filter *filter) {
    bw_gpu *const gpu = context;
    if (!bw_device_enter(gpu->device, &gpu->world->errors)) {
        return false;
    }
    const bw_transform transform = bw_transform_unit(filter->transform);
    const bw_solid region = bw_solid_from(&gpu->world->meshes, &filter->region);
    const bw_gpu_filter picker = {.rotation = transform.rotation,
                                  .position = transform.position,
                                  .type = filter->type.generation,
                                  .a = region.a,
                                  .kind = region.kind,
                                  .b = region.b,
                                  .radius = region.radius,
                                  .team = filter->team,
                                  .except_team = filter->except_team,
                                  .include_inactive = filter->include_inactive};
    bw_gpu_flush(gpu);
    bw_device_upload(gpu->device, BW_BINDING_BATCH, 0, &picker, sizeof picker);
    bw_gpu_run(gpu, BW_PROGRAM_CANCEL, gpu->slots.pages.count, 1);
    bw_device_leave(gpu->device);
    gpu->has_unreported = true;
    return true;
}

bw_backend bw_gpu_backend(bw_gpu *gpu) {
    return gpu->def.takes_volleys
               ? (bw_backend){gpu, cancel, check_emitter, fire_volley, leave_emitter, false}
               : (bw_backend){.context = gpu, .cancel = cancel};
}

bw_result bw_gpu_check_type(bw_gpu *gpu, bw_bullet_type_id type) {
    bw_call call;
    const bool good =
        bw_gpu_call_begin(&call, gpu, __func__) && bw_gpu_require_type(gpu->world, type) != BW_NONE;
    return bw_call_end(&call, good);
}

bw_result bw_gpu_check_pattern(bw_gpu *gpu, bw_pattern_id pattern) {
    bw_call call;
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                      bw_gpu_require_pattern(gpu->world, pattern) != BW_NONE;
    return bw_call_end(&call, good);
}
