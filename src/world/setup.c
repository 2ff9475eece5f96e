// Checks a world's def, chooses its capacities and carves its memory.
#include "base/float_mode.h"
#include "base/simd.h"
#include "world/hooks.h"
#include "world/world.h"

#define MOST_BULLETS (1u << 26)
#define MOST_DEFINITIONS (1u << 20)
#define MOST_ROUNDS 65536u
#define GROUP_COUNT 32u

/// A capacity of a def, its limits and what BW_AUTO stands for.
typedef struct capacity {
    const char *name;
    uint32_t *value;
    uint32_t least, most, automatic;
} capacity;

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
                          .forward = {1.0f, 0.0f, 0.0f},
                          .up = {0.0f, 0.0f, 1.0f}};
}

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    return bw_min_u32(bw_max_u32(value, low), high);
}

/// The heap that a capacity for definitions needs, if the host has chosen it.
static uint32_t bytes_for(uint32_t definitions) {
    return definitions <= MOST_DEFINITIONS ? 640 * definitions : 0;
}

/// Checks the capacities, and replaces each BW_AUTO. A large pool can fill with attacks of twelve,
/// and a small one with attacks of any size.
static bool settle_capacities(bw_errors *errors, bw_world_def *def) {
    if (!bw_check_count(errors, "max_bullets", def->max_bullets, 1, MOST_BULLETS)) {
        return false;
    }
    const uint32_t n = def->max_bullets;
    const uint32_t attacks = bw_max_u32(n / 11, bw_min_u32(n, 4096));
    const uint32_t kinds = within(n / 1024, 64, 256);
    const uint32_t things = within(n / 1024, 256, 4096);
    const capacity capacities[] = {
        {"max_attacks", &def->max_attacks, 0, MOST_BULLETS, attacks},
        {"max_nodes", &def->max_nodes, 0, 4 * MOST_BULLETS,
         bw_max_u32(n + n / 8 * 3, bw_min_u32(3 * n, 16384))},
        {"max_emitters", &def->max_emitters, 0, MOST_DEFINITIONS, things},
        {"max_targets", &def->max_targets, 0, BW_MAX_TARGETS, things},
        {"max_parts", &def->max_parts, 0, BW_MAX_TARGETS, things},
        {"max_beams", &def->max_beams, 0, MOST_DEFINITIONS, things / 4},
        {"max_bullet_types", &def->max_bullet_types, 0, MOST_DEFINITIONS, kinds},
        {"max_patterns", &def->max_patterns, 0, MOST_DEFINITIONS, 2 * kinds},
        {"max_emitter_types", &def->max_emitter_types, 0, MOST_DEFINITIONS, 2 * kinds},
        {"max_meshes", &def->max_meshes, 0, MOST_DEFINITIONS, kinds},
        {"max_definition_bytes", &def->max_definition_bytes, 0, INT32_MAX,
         within(n, 1u << 18, 1u << 24) + bytes_for(def->max_bullet_types) +
             bytes_for(def->max_patterns) + bytes_for(def->max_emitter_types)},
        {"max_hit_events", &def->max_hit_events, 0, MOST_BULLETS, bw_max_u32(n / 8, 1024)},
        {"max_death_events", &def->max_death_events, 0, 2 * MOST_BULLETS, bw_max_u32(n, 1024)},
        {"max_other_events", &def->max_other_events, 0, MOST_BULLETS, bw_max_u32(attacks, 256)},
        {"max_child_attacks", &def->max_child_attacks, 0, MOST_BULLETS,
         bw_max_u32(bw_min_u32(attacks, 4096), attacks / 8)},
        {"max_contacts", &def->max_contacts, 1, MOST_BULLETS,
         bw_min_u32(within(n / 256, 1024, 8192), n)},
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

static void carve_definitions(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->def;
    bw_heap *const heap = &world->heap;
    bw_heap_carve(heap, arena, def->max_definition_bytes);
    bw_registry_carve(&world->types, arena, heap, "max_bullet_types", def->max_bullet_types);
    bw_registry_carve(&world->patterns, arena, heap, "max_patterns", def->max_patterns);
    bw_registry_carve(&world->emitter_types, arena, heap, "max_emitter_types",
                      def->max_emitter_types);
    bw_registry_carve(&world->meshes, arena, heap, "max_meshes", def->max_meshes);
    world->groups = (bw_names){bw_arena_take(arena, GROUP_COUNT, sizeof(bw_name)), 0, GROUP_COUNT};
    world->parameters.names =
        (bw_names){bw_arena_take(arena, BW_MAX_PARAMETERS, sizeof(bw_name)), 0, BW_MAX_PARAMETERS};
}

static void carve_scratch(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->def;
    const uint32_t blocks = world->rows.granules.capacity;
    bw_flights *const flights = &world->flights;
    world->pass.reports = bw_arena_take(arena, blocks, sizeof(bw_report));
    bw_index_set_carve(&flights->waiting, arena, def->max_bullets);
    flights->items = bw_arena_take(arena, def->max_contacts, sizeof(bw_flight));
    flights->order = bw_arena_take(arena, def->max_contacts, sizeof(uint64_t));
    flights->spare = bw_arena_take(arena, def->max_contacts, sizeof(uint64_t));
    flights->impacts = bw_arena_take(arena, def->max_contacts, sizeof(bw_impact));
    flights->casts = bw_arena_take(arena, def->max_contacts, sizeof(bw_host_cast));
    flights->questions = bw_arena_take(arena, def->max_contacts, sizeof(bw_question));
    world->births.items = bw_arena_take(arena, def->max_child_attacks, sizeof(bw_birth));
    bw_snapshot_scratch_carve(&world->snapshot_scratch, arena, def);
    world->drawing.firsts = bw_arena_take(arena, blocks + 1, sizeof(uint32_t));
    world->drawing.ranges = bw_arena_take(arena, def->max_bullet_types, sizeof(bw_range));
}

/// Lays a world out in an arena. If that only measures, the world is made in `stand_in`.
static bw_world *carve(const bw_world_def *def, bw_arena *arena, bw_world *stand_in) {
    bw_world *const taken = bw_arena_take(arena, 1, sizeof(bw_world));
    bw_world *const world = stand_in != NULL ? stand_in : taken;
    memset(world, 0, sizeof *world);
    world->def = *def;
    world->simd = (bw_simd)def->simd;
    carve_definitions(world, arena);
    bw_rows_carve(&world->rows, arena, &world->types, def->max_bullets);
    bw_attacks_carve(&world->attacks, arena, &world->patterns, def->max_attacks, def->max_nodes);
    bw_targets_carve(&world->targets, arena, &world->meshes, world->simd, def->max_targets,
                     def->max_parts);
    bw_emitters_carve(&world->emitters, arena, &world->emitter_types, &world->parameters,
                      def->max_emitters);
    bw_beams_carve(&world->beams, arena, &world->axes.basis, def->max_beams, def->max_targets);
    bw_broadphase_carve(&world->broadphase, arena, def->max_targets);
    bw_journal_carve(&world->journal, arena, def);
    carve_scratch(world, arena);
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

static size_t measure(bw_errors *errors, const bw_world_def *def) {
    const bw_float_mode host = bw_float_mode_enter();
    bw_world_def settled;
    const size_t size = settle(errors, def, &settled);
    bw_float_mode_leave(host);
    return size;
}

bw_result bw_world_def_check(const bw_world_def *def, bw_error *error) {
    bw_errors errors = {.call = __func__};
    (void)measure(&errors, def);
    return bw_errors_report(&errors, error);
}

size_t bw_world_memory_size(const bw_world_def *def) {
    bw_errors errors = {.call = __func__};
    return measure(&errors, def);
}

static bw_world *make(bw_errors *errors, const bw_world_def *def, void *memory, size_t size) {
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
    world->axes =
        (bw_axes){forward, bw_unit_or(bw_reject(bw_vec_from(settled.up), forward), basis.v), basis};
    world->seed = bw_world_seed_from(settled.seed);
    world->errors = (bw_errors){.callback = settled.on_error, .context = settled.error_context};
    world->time_scale = 1.0;
    (void)bw_names_add(&world->groups, errors, "groups", "default");
    return world;
}

bw_world *bw_world_init(const bw_world_def *def, void *memory, size_t size) {
    bw_errors errors = {.call = __func__};
    if (def != NULL) {
        errors.callback = def->on_error;
        errors.context = def->error_context;
    }
    const bw_float_mode host = bw_float_mode_enter();
    bw_world *const world = make(&errors, def, memory, size);
    bw_float_mode_leave(host);
    return world;
}
