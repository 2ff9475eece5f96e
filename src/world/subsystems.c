// Takes a world through the table of its subsystems.
#include "world/storage/catalog.h"
#include "world/storage/references.h"
#include "world/subsystems/subsystem.h"

#define ADDRESS(name) &bw_##name##_subsystem,
const bw_subsystem *const bw_subsystems[] = {BW_SUBSYSTEMS(ADDRESS)};
const size_t bw_subsystem_count = BW_COUNT_OF(bw_subsystems);

void bw_world_carve(bw_world *world, bw_arena *arena) {
    for (size_t i = 0; i < bw_subsystem_count; i++) {
        if (bw_subsystems[i]->carve != NULL) {
            bw_subsystems[i]->carve(world, arena);
        }
    }
}

uint64_t bw_world_digest(const bw_world *world) {
    bw_saver saver = bw_saver_for(world, BW_FOR_HASH);
    bw_catalog_clear(world);
    // The names come last, when the rest has shown which definitions are in use.
    for (size_t i = bw_subsystem_count; i-- > 0;) {
        const bw_subsystem *const subsystem = bw_subsystems[i];
        if (subsystem->save != NULL && !subsystem->is_unhashed) {
            (subsystem->hash != NULL ? subsystem->hash : subsystem->save)(&saver);
        }
    }
    return saver.hash.state != 0 ? saver.hash.state : 1;
}

void bw_world_shift(bw_world *world, bw_vec origin) {
    for (size_t i = 0; i < bw_subsystem_count; i++) {
        if (bw_subsystems[i]->shift != NULL) {
            bw_subsystems[i]->shift(world, origin);
        }
    }
}

const char *bw_world_validate(const bw_world *world) {
    const char *problem = NULL;
    for (size_t i = 0; problem == NULL && i < bw_subsystem_count; i++) {
        problem = bw_subsystems[i]->validate != NULL ? bw_subsystems[i]->validate(world) : NULL;
    }
    return problem;
}

static void for_each_version(bw_world *world, void (*act)(bw_registry *, uint32_t)) {
    for (size_t k = 0; k < BW_REGISTRY_COUNT; k++) {
        const bw_pool *const all = &bw_world_registry(world, k)->versions;
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            act(bw_world_registry(world, k), i);
        }
    }
}

void bw_definitions_hold(bw_world *world) {
    for_each_version(world, bw_registry_hold);
}

void bw_world_resume(bw_world *world) {
    for_each_version(world, bw_registry_release);
    bw_types_refresh(&world->bullets.rows, &world->parameters, NULL);
    world->stats = (bw_stats){.moved = 0};
    world->storage.restore_count++;
}
