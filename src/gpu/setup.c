// Checks a def, carves its memory, and makes and deletes what is on the device.
#include "gpu/features.h"
#include "gpu/fire.h"
#include "gpu/programs.h"

#include <string.h>

#define MOST_BULLETS (1u << 26)
/// Of each part of a report, so that its size fits 32 bits and a hit's place fits its sort key.
#define MOST_REPORTED (1u << 22)
/// The most shots in one upload.
#define MOST_BIRTHS 131072u

/// A capacity of a def, its limits and what BW_AUTO stands for.
typedef struct capacity {
    const char *name;
    uint32_t *value;
    uint32_t least, most, automatic;
} capacity;

bw_gpu_def bw_gpu_def_default(bw_gl_loader_fn *loader) {
    return (bw_gpu_def){.loader = loader,
                        .latency = 2,
                        .max_lag = BW_AUTO,
                        .max_bullets = 262144,
                        .max_attacks = BW_AUTO,
                        .max_branches = BW_AUTO,
                        .max_nodes = BW_AUTO,
                        .max_moving_attacks = BW_AUTO,
                        .max_pattern_bytes = BW_AUTO,
                        .max_candidates = BW_AUTO,
                        .max_hit_events = BW_AUTO,
                        .max_death_events = BW_AUTO,
                        .max_queued_hits = BW_AUTO,
                        .takes_volleys = true};
}

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    return bw_min_u32(bw_max_u32(value, low), high);
}

/// Checks a def, and replaces each BW_AUTO.
static bool settle(const bw_world *world, bw_errors *errors, bw_gpu_def *def) {
    if (!bw_check_count(errors, "max_bullets", def->max_bullets, 1, MOST_BULLETS) ||
        !bw_check_count(errors, "latency", def->latency, 0, BW_GPU_MAX_LATENCY) ||
        !bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved)) {
        return false;
    }
    const uint32_t n = def->max_bullets;
    const uint32_t attacks = def->max_attacks <= MOST_BULLETS
                                 ? def->max_attacks
                                 : bw_max_u32(n / 11, bw_min_u32(n, 4096));
    const uint32_t least_lag = 4 * (def->latency + 1);
    const capacity capacities[] = {
        {"max_lag", &def->max_lag, least_lag, BW_MAX_LAG, bw_max_u32(2 * least_lag, 32)},
        {"max_attacks", &def->max_attacks, 0, MOST_BULLETS, attacks},
        {"max_branches", &def->max_branches, 0, 2 * MOST_BULLETS,
         attacks + bw_min_u32(3 * attacks, 65536)},
        {"max_nodes", &def->max_nodes, 0, 4 * MOST_BULLETS,
         bw_max_u32(n + n / 2, bw_min_u32(3 * n, 16384))},
        {"max_moving_attacks", &def->max_moving_attacks, 0, BW_MAX_TARGETS,
         bw_min_u32(attacks, 1024)},
        {"max_pattern_bytes", &def->max_pattern_bytes, 0, INT32_MAX,
         262144 + 2 * bw_min_u32(world->env.def.max_definition_bytes, 1u << 24) +
             768 * bw_min_u32(attacks, 16384)},
        {"max_candidates", &def->max_candidates, 1, MOST_REPORTED,
         within(n / 8, bw_min_u32(n, 16384), 131072)},
        {"max_hit_events", &def->max_hit_events, 1, MOST_REPORTED, within(n / 8, 1024, 131072)},
        {"max_death_events", &def->max_death_events, 1, MOST_REPORTED, within(n, 1024, 262144)},
        {"max_queued_hits", &def->max_queued_hits, 1, MOST_BULLETS, within(n / 2, 4096, 524288)},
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

/// Lays a bw_gpu out in an arena. If that only measures, it is made in `stand_in`.
static bw_gpu *carve(bw_world *world, const bw_gpu_def *def, bw_arena *arena, bw_gpu *stand_in) {
    bw_gpu *const taken = bw_arena_take(arena, 1, sizeof(bw_gpu));
    bw_gpu *const gpu = stand_in != NULL ? stand_in : taken;
    const uint32_t types = world->env.def.max_bullet_types;
    memset(gpu, 0, sizeof *gpu);
    gpu->world = world;
    gpu->def = *def;
    gpu->device = bw_device_carve(arena);
    bw_slots_carve(&gpu->slots, arena, &world->types, world->env.seed, def->max_bullets);
    bw_trees_carve(&gpu->trees, arena, world, def);
    bw_history_carve(&gpu->history, arena, world, def);
    bw_answers_carve(&gpu->answers, arena, def->max_candidates);
    bw_reports_carve(&gpu->reports, arena, def,
                     world->env.def.max_targets + world->env.def.max_parts);
    bw_index_set_carve(&gpu->walk.seen, arena, world->env.def.max_emitter_types);
    bw_index_set_carve(&gpu->walk.pending, arena, world->env.def.max_emitter_types);
    gpu->drawing.models = bw_arena_take(arena, types, sizeof(bw_type_model));
    gpu->drawing.commands = bw_arena_take(arena, types, sizeof(bw_gpu_command));
    gpu->drawing.draws = bw_arena_take(arena, types, sizeof(bw_gpu_draw));
    return gpu;
}

/// Makes `settled` the def with every choice made, and returns its size in memory; 0 if refused.
static size_t measure(bw_world *world, const bw_gpu_def *def, bw_gpu_def *settled) {
    if (!bw_check_pointer(&world->errors, "def", def)) {
        return 0;
    }
    *settled = *def;
    if (!settle(world, &world->errors, settled)) {
        return 0;
    }
    bw_gpu stand_in;
    bw_arena arena = bw_arena_over(NULL);
    (void)carve(world, settled, &arena, &stand_in);
    if (bw_arena_size(&arena) == 0) {
        bw_refuse(&world->errors, BW_ERROR_CAPACITY,
                  "the capacities need %.0f bytes, which no pointer spans", (double)arena.used);
    }
    return bw_arena_size(&arena);
}

size_t bw_gpu_memory_size(bw_world *world, const bw_gpu_def *def) {
    bw_call call;
    bw_gpu_def settled;
    const size_t size =
        bw_call_begin(&call, world, __func__, BW_READS) ? measure(world, def, &settled) : 0;
    (void)bw_call_end(&call, true);
    return size;
}

static size_t batch_size_for(const bw_gpu *gpu) {
    const size_t sizes[] = {bw_min_u32(gpu->def.max_bullets, MOST_BIRTHS) * sizeof(bw_gpu_birth),
                            gpu->def.max_candidates * sizeof(bw_gpu_answer),
                            gpu->world->env.def.max_bullet_types * sizeof(bw_gpu_command),
                            BW_PAGE_SLOTS * sizeof(bw_gpu_reading)};
    size_t size = 0;
    for (size_t i = 0; i < BW_COUNT_OF(sizes); i++) {
        size = sizes[i] > size ? sizes[i] : size;
    }
    return size;
}

static bool add_buffers(bw_gpu *gpu) {
    const bw_gpu_def *const def = &gpu->def;
    const uint64_t slots = (uint64_t)gpu->slots.pages.capacity * BW_PAGE_SLOTS;
    const char *const remembered = "max_lag with the world's max_targets and max_parts";
    // The largest goes first, so that too many bullets are refused before anything is made.
    const struct {
        uint32_t binding;
        uint64_t size;
        const char *capacity;
    } buffers[BW_OWN_BINDINGS] = {
        {BW_BINDING_RECORDS, slots * sizeof(bw_gpu_record), "max_bullets"},
        {BW_BINDING_MOTIONS, slots * sizeof(bw_gpu_motion), "max_bullets"},
        {BW_BINDING_TAGS, slots * sizeof(uint32_t), "max_bullets"},
        {BW_BINDING_NOTICES, 2 * slots * sizeof(bw_gpu_notice), "max_bullets"},
        {BW_BINDING_STATE, sizeof(bw_gpu_state) + BW_LISTS * slots * sizeof(uint32_t),
         "max_bullets"},
        {BW_BINDING_TYPES, (gpu->world->env.def.max_bullet_types + 1ull) * sizeof(bw_gpu_type),
         "the world's max_bullet_types"},
        {BW_BINDING_ARMS, (def->max_branches + 1ull) * sizeof(bw_gpu_arm), "max_branches"},
        {BW_BINDING_STAGES, (uint64_t)def->max_pattern_bytes + sizeof(bw_gpu_stage),
         "max_pattern_bytes"},
        {BW_BINDING_SCENE, bw_history_scene_size(&gpu->history), remembered},
        {BW_BINDING_PIECES,
         ((uint64_t)def->max_lag * gpu->history.piece_count + 1) * sizeof(bw_gpu_piece),
         remembered},
        {BW_BINDING_HITS, (uint64_t)def->max_queued_hits * sizeof(bw_gpu_hit), "max_queued_hits"},
        {BW_BINDING_BATCH, gpu->batch_size, "max_candidates"},
    };
    bw_errors *const errors = &gpu->world->errors;
    bool good = true;
    for (size_t i = 0; good && i < BW_COUNT_OF(buffers); i++) {
        good = bw_device_add_buffer(gpu->device, buffers[i].binding, buffers[i].size,
                                    buffers[i].capacity, errors);
    }
    const bw_reports *const reports = &gpu->reports;
    for (uint32_t i = 0; good && i <= reports->capacity; i++) {
        good = bw_device_add_report(
            gpu->device, i, i < reports->capacity ? reports->size : sizeof(bw_gpu_summary), errors);
    }
    return good;
}

static void start(bw_gpu *gpu) {
    const bw_world_def *const world = &gpu->world->env.def;
    const bw_ticks now = gpu->world->env.step.end;
    const bw_gpu_state state = {.lists = {{.groups = {0, 0, 1}}, {.groups = {0, 0, 1}}}};
    gpu->constants = (bw_gpu_constants){.start = now,
                                        .end = now,
                                        .max_lag = gpu->def.max_lag,
                                        .max_rounds = world->max_rounds,
                                        .max_candidates = gpu->def.max_candidates,
                                        .hit_capacity = gpu->def.max_queued_hits,
                                        .notice_capacity = 2 * gpu->def.max_bullets,
                                        .pages = gpu->history.pages,
                                        .bounds_min = world->bounds_min,
                                        .has_bounds = world->has_bounds,
                                        .bounds_max = world->bounds_max,
                                        .lookahead = (float)(gpu->def.latency + 1),
                                        .first_id = world->max_bullets};
    memset(gpu->drawing.models, 0, world->max_bullet_types * sizeof(bw_type_model));
    bw_reports_clear(gpu);
    bw_device_zero(gpu->device, BW_BINDING_TAGS);
    bw_device_upload(gpu->device, BW_BINDING_STATE, 0, &state, sizeof state);
    bw_history_start(&gpu->history, gpu->device, now);
    gpu->world->backend = bw_gpu_backend(gpu);
}

static bool check_place(bw_world *world, const bw_gpu_def *def, const void *memory, size_t size,
                        size_t needed) {
    bw_errors *const errors = &world->errors;
    if (world->backend.context != NULL) {
        bw_refuse(errors, BW_ERROR_STATE, "the world has a GPU already");
    } else if (def->loader == NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "loader is null");
    } else if (size < needed) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "size is %.0f, but the def needs %.0f bytes",
                  (double)size, (double)needed);
    } else {
        return bw_check_pointer(errors, "memory", memory) && bw_gpu_check_world(world);
    }
    return false;
}

static bw_gpu *make(bw_world *world, const bw_gpu_def *def, void *memory, size_t size) {
    bw_gpu_def settled;
    const size_t needed = measure(world, def, &settled);
    if (needed == 0 || !check_place(world, def, memory, size, needed)) {
        return NULL;
    }
    bw_arena arena = bw_arena_over(memory);
    bw_gpu *const gpu = carve(world, &settled, &arena, NULL);
    gpu->batch_size = batch_size_for(gpu);
    if (!bw_device_open(gpu->device, def->loader, &world->errors) ||
        !bw_device_enter(gpu->device, &world->errors)) {
        return NULL;
    }
    const bool good = add_buffers(gpu) && bw_programs_add(gpu->device, &world->errors);
    if (good) {
        start(gpu);
    }
    bw_device_leave(gpu->device);
    if (!good) {
        bw_device_close(gpu->device);
    }
    return good ? gpu : NULL;
}

bw_gpu *bw_gpu_init(bw_world *world, const bw_gpu_def *def, void *memory, size_t size) {
    bw_call call;
    bw_gpu *const gpu =
        bw_call_begin(&call, world, __func__, BW_CHANGES) ? make(world, def, memory, size) : NULL;
    (void)bw_call_end(&call, true);
    return gpu;
}

void bw_gpu_destroy(bw_gpu *gpu) {
    bw_call call;
    if (bw_gpu_call_begin(&call, gpu, __func__) && gpu->world->backend.context == gpu) {
        // In any other context our names are those of the host's objects.
        if (bw_device_enter(gpu->device, &gpu->world->errors)) {
            bw_device_leave(gpu->device);
            bw_device_close(gpu->device);
        }
        bw_trees_close(&gpu->trees);
        bw_slots_close(&gpu->slots);
        gpu->world->backend = (bw_backend){.context = NULL};
    }
    (void)bw_call_end(&call, true);
}
