// Checks a def, carves its memory, and makes and deletes what is on the device.
#include "gpu/fire.h"

#include <string.h>

#define MOST_BULLETS (1u << 26)
/// Of each part of a report, so that its size fits 32 bits and a hit's place fits its sort key.
#define MOST_REPORTED (1u << 22)
/// The bytes that every device allows in one allocation. Many allow more, but Vulkan 1.0 can't say.
#define SAFE_BANK (1u << 30)
/// Mesa's software driver breaks off every loop once eight threads have been round 65,535 in all.
#define SOFTWARE_EFFORT 6000u
/// As bw_gpu_constants.spread. Software pays for every thread of a group, busy or not.
#define SPREAD 256u
#define SOFTWARE_SPREAD 2u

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

bw_vulkan_def bw_vulkan_def_default(void) {
    return (bw_vulkan_def){.frames_in_flight = 2};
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

/// Halves a capacity that the host left to us, and returns whether it has.
static bool halve(uint32_t *value, uint32_t given, uint32_t least) {
    const bool may = given == BW_AUTO && *value > least;
    *value = may ? bw_max_u32(*value / 2, least) : *value;
    return may;
}

/// Lowers what was BW_AUTO in `given` until each buffer fits a device's range, if that can be done.
static void fit(const bw_world *world, const bw_gpu_def *given, bw_gpu_def *def, uint64_t range) {
    for (bool has_shrunk = true; has_shrunk;) {
        const bw_gpu_layout layout = bw_gpu_lay_out(world, def);
        has_shrunk = false;
        if (layout.tables_size > range) {
            has_shrunk |= halve(&def->max_branches, given->max_branches, 1024);
            has_shrunk |= halve(&def->max_pattern_bytes, given->max_pattern_bytes, 262144);
            has_shrunk |= halve(&def->max_moving_attacks, given->max_moving_attacks, 64);
            has_shrunk |= halve(&def->max_lag, given->max_lag, 4 * (def->latency + 1));
        }
        if (layout.state_size > range) {
            has_shrunk |= halve(&def->max_queued_hits, given->max_queued_hits, 1024);
        }
        if (layout.report_size > range) {
            has_shrunk |= halve(&def->max_candidates, given->max_candidates, 1024);
            has_shrunk |= halve(&def->max_hit_events, given->max_hit_events, 1024);
            has_shrunk |= halve(&def->max_death_events, given->max_death_events, 1024);
        }
    }
}

static void carve_drawing(bw_gpu_drawing *drawing, bw_arena *arena, const bw_registry *types) {
    const uint32_t versions = types->versions.taken.capacity;
    drawing->models = bw_arena_take(arena, versions, sizeof(bw_type_model));
    drawing->commands = bw_arena_take(arena, versions, sizeof(bw_gpu_command));
    drawing->places = bw_arena_take(arena, versions, sizeof(uint32_t));
    drawing->draws = bw_arena_take(arena, versions, sizeof(bw_gpu_draw));
    if (drawing->models != NULL) {
        memset(drawing->models, 0, versions * sizeof(bw_type_model));
    }
}

/// Lays the parts of a bw_gpu out in an arena, which may only measure.
static void carve(bw_gpu *gpu, bw_arena *arena, bw_world *world, const bw_gpu_def *def) {
    const bw_gpu_layout layout = bw_gpu_lay_out(world, def);
    *gpu = (bw_gpu){.world = world,
                    .def = *def,
                    .constants = layout.constants,
                    .batch_size = layout.batch_size,
                    .spare_size = layout.spare_size};
    bw_feature_walk_carve(&gpu->walk, arena, world);
    bw_gpu_heap_carve(&gpu->heap, arena, def->max_pattern_bytes, layout.heap);
    bw_gpu_types_carve(&gpu->types, arena, world, &gpu->heap, &gpu->walk);
    bw_zones_carve(&gpu->zones, arena, &gpu->types);
    bw_history_carve(&gpu->history, arena, world, def, &layout);
    bw_slots_carve(&gpu->slots, arena, def->max_bullets);
    bw_trees_carve(&gpu->trees, arena, &gpu->types, &gpu->slots, def);
    bw_answers_carve(&gpu->answers, arena, def->max_candidates);
    bw_reports_carve(&gpu->reports, arena, def, &world->env.def);
    bw_rehearsal_carve(&gpu->rehearsal, arena, world, def);
    carve_drawing(&gpu->drawing, arena, &world->types);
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
    (void)bw_arena_take(&arena, 1, BW_DEVICE_SIZE);
    (void)bw_arena_take(&arena, 1, sizeof stand_in);
    carve(&stand_in, &arena, world, settled);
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

/// Shares the slots out evenly among as few banks of up to `range` bytes as hold them, or refuses.
static bool count_banks(bw_gpu *gpu, uint64_t range) {
    const uint32_t pages = gpu->slots.pages.capacity;
    const uint32_t most = (uint32_t)(range / BW_SLOT_SIZE / BW_PAGE_SLOTS);
    if (pages > most * BW_MAX_BANKS) {
        bw_refuse(&gpu->world->errors, BW_ERROR_CAPACITY,
                  "max_bullets is %u, and the device's limit is %u", gpu->def.max_bullets,
                  most * BW_MAX_BANKS * BW_PAGE_SLOTS);
        return false;
    }
    gpu->constants.bank_count = bw_groups_for(pages, most);
    gpu->constants.bank_slots = bw_groups_for(pages, gpu->constants.bank_count) * BW_PAGE_SLOTS;
    return true;
}

static uint64_t bank_size(const bw_gpu *gpu) {
    return (uint64_t)gpu->constants.bank_slots * BW_SLOT_SIZE;
}

static bool add_buffer(bw_device *device, uint32_t buffer, uint64_t size, const char *blamed) {
    if (!bw_device_check_range(device, size, blamed)) {
        return false;
    }
    const bool is_made = device->calls.add_buffer(device, buffer, size);
    if (!is_made) {
        bw_refuse(device->errors, BW_ERROR_CAPACITY,
                  "%s takes a buffer of %.0f bytes, and the device is out of memory", blamed,
                  (double)size);
    }
    return is_made;
}

static bool add_buffers(const bw_gpu *gpu) {
    const bw_gpu_layout layout = bw_gpu_lay_out(gpu->world, &gpu->def);
    bw_device *const device = gpu->device;
    bool good =
        add_buffer(device, BW_BUFFER_CONSTANTS, bw_quads_for(sizeof gpu->sent) * BW_QUAD, "def") &&
        add_buffer(device, BW_BUFFER_TABLES, layout.tables_size,
                   "max_branches with max_pattern_bytes, and max_lag times the world's max_targets "
                   "and max_parts,") &&
        add_buffer(device, BW_BUFFER_STATE, layout.state_size, "max_queued_hits") &&
        add_buffer(device, BW_BUFFER_BATCH, layout.batch_size, "max_candidates");
    for (uint32_t i = 0; good && i <= gpu->reports.capacity; i++) {
        good = add_buffer(device, BW_BUFFER_REPORTS + i,
                          i < gpu->reports.capacity ? layout.report_size : layout.spare_size,
                          "max_candidates with the event arrays");
    }
    return good;
}

/// Each bank takes launches of its own, so it tries for the largest first.
static bool add_banks(bw_gpu *gpu) {
    bw_device *const device = gpu->device;
    bool good = count_banks(gpu, device->max_range);
    uint32_t made = 0;
    if (good && bank_size(gpu) > SAFE_BANK) {
        made = device->calls.add_buffer(device, BW_BUFFER_BANKS, bank_size(gpu)) ? 1 : 0;
        good = made == 1 || count_banks(gpu, SAFE_BANK);
    }
    for (; good && made < gpu->constants.bank_count; made++) {
        good = add_buffer(device, BW_BUFFER_BANKS + made, bank_size(gpu), "max_bullets");
    }
    return good;
}

/// The steps after which a report can be read, at one step a frame.
static uint32_t lateness_of(const bw_gpu *gpu) {
    return gpu->def.latency > 0 ? bw_max_u32(gpu->def.latency, gpu->device->frames) : 0;
}

static void start(bw_gpu *gpu) {
    const bw_env *const env = &gpu->world->env;
    bw_gpu_constants *const constants = &gpu->constants;
    constants->start = constants->end = env->step.end;
    constants->max_lag = gpu->def.max_lag;
    constants->max_rounds = env->def.max_rounds;
    constants->most_effort = gpu->device->is_software ? SOFTWARE_EFFORT : UINT32_MAX;
    constants->spread = gpu->device->is_software ? SOFTWARE_SPREAD : SPREAD;
    constants->max_candidates = gpu->def.max_candidates;
    constants->seed = env->seed;
    constants->happening_capacity = gpu->def.max_queued_hits;
    constants->first_id = env->def.max_bullets;
    constants->bounds_min = env->def.bounds_min;
    constants->has_bounds = env->def.has_bounds;
    constants->bounds_max = env->def.bounds_max;
    constants->lookahead = (float)(lateness_of(gpu) + 1);
    constants->forward = bw_vec3_from(env->axes.forward);
    constants->up = bw_vec3_from(env->axes.up);
    bw_reports_clear(gpu);
    gpu->world->backend = bw_gpu_backend(gpu);
}

static bool check_place(bw_world *world, const void *memory, size_t size, size_t needed) {
    bw_errors *const errors = &world->errors;
    if (world->backend.context != NULL) {
        bw_refuse(errors, BW_ERROR_STATE, "the world has a GPU already");
    } else if (size < needed) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "size is %.0f, but the def needs %.0f bytes",
                  (double)size, (double)needed);
    } else {
        return bw_check_pointer(errors, "memory", memory);
    }
    return false;
}

static bool check_vulkan(bw_errors *errors, const bw_vulkan_def *vulkan, uint32_t latency) {
    if (vulkan->loader == NULL || (vulkan->submit == NULL && latency == 0)) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s",
                  vulkan->loader == NULL ? "vulkan.loader is null"
                                         : "vulkan.submit is null, and a latency of 0 needs it");
        return false;
    }
    return bw_check_pointer(errors, "vulkan.instance", vulkan->instance) &&
           bw_check_pointer(errors, "vulkan.physical_device", vulkan->physical_device) &&
           bw_check_pointer(errors, "vulkan.device", vulkan->device) &&
           bw_check_count(errors, "vulkan.frames_in_flight", vulkan->frames_in_flight, 1,
                          BW_GPU_MAX_FRAMES) &&
           bw_check_reserved(errors, "vulkan", vulkan->reserved, sizeof vulkan->reserved);
}

/// Opens the device on OpenGL, unless there is a def for Vulkan.
static bool open_device(bw_device *device, bw_errors *errors, const bw_gpu_def *def,
                        const bw_vulkan_def *vulkan) {
    if (vulkan == NULL && def->loader != NULL) {
        return bw_opengl_open(device, def->loader, errors);
    }
    if (vulkan == NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "loader is null");
    } else if (check_vulkan(errors, vulkan, def->latency)) {
#ifdef BW_HAS_VULKAN
        return bw_vulkan_open(device, vulkan, errors);
#else
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the library was built without Vulkan");
#endif
    }
    return false;
}

static bw_gpu *make(bw_world *world, const bw_gpu_def *def, const bw_vulkan_def *vulkan,
                    void *memory, size_t size) {
    bw_gpu_def settled;
    const size_t needed = measure(world, def, &settled);
    if (needed == 0 || !check_place(world, memory, size, needed)) {
        return NULL;
    }
    bw_arena arena = bw_arena_over(memory);
    bw_device *const device = bw_arena_take(&arena, 1, BW_DEVICE_SIZE);
    bw_gpu *const gpu = bw_arena_take(&arena, 1, sizeof(bw_gpu));
    if (device == NULL || gpu == NULL || !open_device(device, &world->errors, def, vulkan)) {
        return NULL;
    }
    fit(world, def, &settled, device->max_range);
    carve(gpu, &arena, world, &settled);
    gpu->device = device;
    gpu->reports.capacity = lateness_of(gpu) + 2;
    if (!bw_gpu_check_world(&gpu->walk) || !add_banks(gpu) || !add_buffers(gpu) ||
        !device->calls.complete(device, &world->env.def.workers)) {
        device->calls.close(device);
        return NULL;
    }
    start(gpu);
    return gpu;
}

bw_gpu *bw_gpu_init(bw_world *world, const bw_gpu_def *def, void *memory, size_t size) {
    bw_call call;
    bw_gpu *const gpu = bw_call_begin(&call, world, __func__, BW_CHANGES)
                            ? make(world, def, NULL, memory, size)
                            : NULL;
    (void)bw_call_end(&call, true);
    return gpu;
}

bw_gpu *bw_gpu_init_vulkan(bw_world *world, const bw_gpu_def *def, const bw_vulkan_def *vulkan,
                           void *memory, size_t size) {
    bw_call call;
    bw_gpu *const gpu = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                                bw_check_pointer(&world->errors, "vulkan", vulkan)
                            ? make(world, def, vulkan, memory, size)
                            : NULL;
    (void)bw_call_end(&call, true);
    return gpu;
}

bw_gpu_def bw_gpu_get_def(const bw_gpu *gpu) {
    return gpu != NULL ? gpu->def : (bw_gpu_def){.loader = NULL};
}

void bw_gpu_destroy(bw_gpu *gpu) {
    bw_call call;
    if (bw_gpu_call_begin(&call, gpu, __func__) && gpu->world->backend.context == gpu) {
        gpu->device->calls.close(gpu->device);
        bw_trees_close(&gpu->trees);
        bw_gpu_types_close(&gpu->types);
        gpu->world->backend = (bw_backend){.context = NULL};
    }
    (void)bw_call_end(&call, true);
}
