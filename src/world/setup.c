// Checks a world's def, chooses its capacities and carves its memory.
#include "base/float_mode.h"
#include "base/simd.h"
#include "world/world.h"

#include <assert.h>

#define MOST_BULLETS (1u << 26)
#define MOST_DEFINITIONS (1u << 20)
#define MOST_ROUNDS 65536u
#define SMALL_POOL 65536u

/// A capacity of a def, its limits and what BW_AUTO stands for.
typedef struct capacity {
    const char *name;
    uint32_t *value;
    uint32_t least, most, automatic;
} capacity;

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    return bw_min_u32(bw_max_u32(value, low), high);
}

/// The heap that a capacity for definitions needs, if the host has chosen it.
static uint32_t bytes_for(uint32_t definitions) {
    return definitions <= MOST_DEFINITIONS
               ? bw_min_u32(1280 * definitions, INT32_MAX / 3 - (1u << 24))
               : 0;
}

/// Checks the capacities, and replaces each BW_AUTO. Those let every bullet hit, die and split in
/// one step: a large pool can fill with attacks of two, and a small one with attacks of one.
static bool settle_capacities(bw_errors *errors, bw_world_def *def) {
    if (!bw_check_count(errors, "max_bullets", def->max_bullets, 1, MOST_BULLETS)) {
        return false;
    }
    const uint32_t n = def->max_bullets;
    const uint32_t attacks = bw_max_u32(n / 2 + n / 8, bw_min_u32(n, SMALL_POOL));
    const uint32_t spare = bw_min_u32(n, SMALL_POOL) + 16384;
    const uint32_t kinds = within(n / 1024, 64, 256);
    const uint32_t things = within(n / 1024, 256, 4096);
    const uint32_t pieces = (def->max_targets <= BW_MAX_TARGETS ? def->max_targets : things) +
                            (def->max_parts <= BW_MAX_TARGETS ? def->max_parts : things);
    const capacity capacities[] = {
        {"max_attacks", &def->max_attacks, 0, MOST_BULLETS, attacks},
        {"max_nodes", &def->max_nodes, 0, 4 * MOST_BULLETS, 2 * n + bw_min_u32(n, SMALL_POOL)},
        {"max_emitters", &def->max_emitters, 0, MOST_DEFINITIONS, things},
        {"max_targets", &def->max_targets, 0, BW_MAX_TARGETS, things},
        {"max_parts", &def->max_parts, 0, BW_MAX_TARGETS, things},
        {"max_beams", &def->max_beams, 0, MOST_DEFINITIONS, things / 4},
        {"max_fields", &def->max_fields, 0, BW_MAX_FIELDS, 64},
        {"max_bullet_types", &def->max_bullet_types, 0, MOST_DEFINITIONS, kinds},
        {"max_patterns", &def->max_patterns, 0, MOST_DEFINITIONS, 2 * kinds},
        {"max_emitter_types", &def->max_emitter_types, 0, MOST_DEFINITIONS, 2 * kinds},
        {"max_meshes", &def->max_meshes, 0, MOST_DEFINITIONS, kinds},
        {"max_definition_bytes", &def->max_definition_bytes, 0, INT32_MAX,
         within(n, 1u << 19, 1u << 24) + bytes_for(def->max_bullet_types) +
             bytes_for(def->max_patterns) + bytes_for(def->max_emitter_types)},
        {"max_hit_events", &def->max_hit_events, 0, 2 * MOST_BULLETS, n + spare},
        {"max_death_events", &def->max_death_events, 0, 4 * MOST_BULLETS, 2 * n + 1024},
        {"max_other_events", &def->max_other_events, 0, 2 * MOST_BULLETS,
         bw_max_u32(n + 1024, pieces)},
        {"max_child_attacks", &def->max_child_attacks, 0, 2 * MOST_BULLETS, n + 4096},
        {"max_passages", &def->max_passages, 0, 4 * MOST_BULLETS, n + spare + 16 * pieces},
        {"max_contacts", &def->max_contacts, 1, MOST_BULLETS,
         bw_min_u32(within(n / 256, 1024, 8192), n)},
        {"max_fading", &def->max_fading, 0, 4 * MOST_BULLETS,
         bw_min_u32(n, SMALL_POOL) + n / 16 + 256},
        {"max_history", &def->max_history, 0, BW_MAX_HISTORY, 0},
        {"max_rounds", &def->max_rounds, 1, MOST_ROUNDS, 64},
    };
    for (size_t i = 0; i < BW_COUNT_OF(capacities); i++) {
        const capacity *const item = &capacities[i];
        *item->value = *item->value == BW_AUTO ? item->automatic : *item->value;
        if (!bw_check_count(errors, item->name, *item->value, item->least, item->most)) {
            return false;
        }
    }
    return true;
}

static bool check_axes(bw_errors *errors, const bw_world_def *def) {
    if (!bw_check_direction(errors, "forward", def->forward) ||
        !bw_check_direction(errors, "up", def->up)) {
        return false;
    }
    const bw_vec forward = bw_vec_from(def->forward);
    const bw_vec up = bw_vec_from(def->up);
    if (bw_length(bw_cross(forward, up)) < 1e-3 * bw_length(forward) * bw_length(up)) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "up is (%g, %g, %g), which is parallel to forward",
                  up.x, up.y, up.z);
        return false;
    }
    return true;
}

static bool check_bounds(bw_errors *errors, const bw_world_def *def) {
    const bw_vec low = bw_vec_from(def->bounds_min);
    const bw_vec high = bw_vec_from(def->bounds_max);
    return !def->has_bounds ||
           (bw_check_vec3(errors, "bounds_min", def->bounds_min) &&
            bw_check_range(errors, "bounds_max.x", high.x, low.x, BW_MAX_MAGNITUDE) &&
            bw_check_range(errors, "bounds_max.y", high.y, low.y, BW_MAX_MAGNITUDE) &&
            bw_check_range(errors, "bounds_max.z", high.z, low.z, BW_MAX_MAGNITUDE));
}

/// Lays a world out in an arena. If that only measures, the world is made in `stand_in`.
static bw_world *carve(const bw_world_def *def, bw_arena *arena, bw_world *stand_in) {
    bw_world *const taken = bw_arena_take(arena, 1, sizeof(bw_world));
    bw_world *const world = stand_in != NULL ? stand_in : taken;
    memset(world, 0, sizeof *world);
    world->env.def = *def;
    world->env.simd = (bw_simd)def->simd;
    bw_world_carve(world, arena);
    return world;
}

/// Makes `settled` the def with every choice made, and returns its size in memory; 0 if refused.
static size_t settle(bw_errors *errors, const bw_world_def *def, bw_world_def *settled) {
    if (!bw_check_pointer(errors, "def", def)) {
        return 0;
    }
    *settled = *def;
    if (!settle_capacities(errors, settled) ||
        !bw_check_count(errors, "when_full", def->when_full, 0, BW_FULL_RECYCLE) ||
        !bw_check_simd(errors, def->simd) || !check_axes(errors, def) ||
        !check_bounds(errors, def) || !bw_check_workers(errors, &def->workers) ||
        !bw_check_hooks(errors, &def->hooks) ||
        !bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved)) {
        return 0;
    }
    settled->simd = (uint32_t)bw_simd_choose(def->simd);
    bw_world stand_in;
    bw_arena arena = bw_arena_over(NULL);
    (void)carve(settled, &arena, &stand_in);
    if (bw_arena_size(&arena) == 0) {
        bw_refuse(errors, BW_ERROR_CAPACITY,
                  "the capacities need %.0f bytes, which no pointer spans", (double)arena.used);
    }
    return bw_arena_size(&arena);
}

size_t bw_world_measure(bw_errors *errors, const bw_world_def *def) {
    const bw_float_mode host = bw_float_mode_enter();
    bw_world_def settled;
    const size_t size = settle(errors, def, &settled);
    bw_float_mode_leave(host);
    return size;
}

#ifdef BW_VALIDATE
static void assert_valid(const bw_world *world) {
    const char *const problem = bw_world_validate(world);
    assert(problem == NULL);
    (void)problem;
}
#endif

bw_world *bw_world_make(bw_errors *errors, const bw_world_def *def, void *memory, size_t size) {
    bw_world_def settled;
    const size_t needed = settle(errors, def, &settled);
    if (needed == 0 || !bw_check_block(errors, memory, size, needed)) {
        return NULL;
    }
    bw_arena arena = bw_arena_over(memory);
    bw_world *const world = carve(&settled, &arena, NULL);
    const bw_rotation basis =
        bw_rotation_toward(bw_vec_from(settled.forward), bw_vec_from(settled.up));
    const bw_vec forward = bw_unit_or(bw_vec_from(settled.forward), basis.v);
    world->env.axes =
        (bw_axes){forward, bw_unit_or(bw_reject(bw_vec_from(settled.up), forward), basis.v), basis};
    world->env.seed = bw_seed_from(settled.seed);
    world->errors = (bw_errors){.callback = settled.on_error, .context = settled.error_context};
    world->env.step = (bw_span){BW_EPOCH, BW_EPOCH};
    world->env.time_scale = 1.0;
    world->host = (bw_host){.hooks = &world->env.def.hooks, .errors = &world->errors};
    world->targets.routes = world->bullets.attacks.routes = &world->emitters.routes;
    world->emitting = (bw_emitting){.firing = {&world->parameters, &world->targets, &world->bullets,
                                               &world->events, &world->errors, &world->stats},
                                    .backend = &world->backend,
                                    .emitters = &world->emitters,
                                    .beams = &world->beams,
                                    .context = world};
#ifdef BW_VALIDATE
    world->after_change = assert_valid;
#endif
    (void)bw_names_add(&world->groups, errors, "groups", "default");
    return world;
}
