// A runner's memory, and its patterns.
#include "bulletml/runner.h"

#include "base/random.h"
#include "base/storage/tagged.h"

#include <bulletweave/bullet_types.h>
#include <bulletweave/world.h>
#include <string.h>

#define MAX_CAPACITY (1u << 26)
#define MAX_STACK_SIZE 65536u

bw_bulletml_runner_def bw_bulletml_runner_def_default(void) {
    return (bw_bulletml_runner_def){.max_scripts = 16384,
                                    .max_emitters = 256,
                                    .max_patterns = 256,
                                    .stack_size = 64,
                                    .max_operations = 2000000};
}

static bool check_def(bw_errors *errors, const bw_bulletml_runner_def *def) {
    return bw_check_pointer(errors, "def", def) &&
           bw_check_count(errors, "max_scripts", def->max_scripts, 1, MAX_CAPACITY) &&
           bw_check_count(errors, "max_emitters", def->max_emitters, 1, MAX_CAPACITY) &&
           bw_check_count(errors, "max_patterns", def->max_patterns, 1, MAX_CAPACITY) &&
           bw_check_count(errors, "stack_size", def->stack_size, 0, MAX_STACK_SIZE) &&
           bw_check_count(errors, "max_operations", def->max_operations, 1, UINT32_MAX) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

bw_result bw_bulletml_runner_def_check(const bw_bulletml_runner_def *def, bw_error *error) {
    bw_errors errors = {.call = __func__};
    (void)check_def(&errors, def);
    return bw_errors_report(&errors, error);
}

/// Carves a runner's arrays out of the arena, and returns the runner that points to them.
static bw_bulletml_runner carve(bw_arena *arena, const bw_bulletml_runner_def *def) {
    bw_bulletml_runner runner = {.def = *def};
    bw_arena_take(arena, 1, sizeof runner);
    bw_pool_carve(&runner.pattern_pool, arena, def->max_patterns);
    runner.patterns = bw_arena_take(arena, def->max_patterns, sizeof(bw_ml_pattern));
    bw_pool_carve(&runner.emitter_pool, arena, def->max_emitters);
    runner.emitters = bw_arena_take(arena, def->max_emitters, sizeof(bw_ml_emitter));
    runner.matches = bw_arena_take(arena, def->max_emitters, sizeof(uint32_t));
    // An odd number of cache lines spreads the actors over all of a cache's sets.
    const size_t size = sizeof(bw_ml_actor) + def->stack_size * sizeof(double);
    runner.actor_size = ((size + BW_CACHE_LINE - 1) / BW_CACHE_LINE | 1u) * BW_CACHE_LINE;
    runner.actors = bw_arena_take(arena, def->max_scripts, runner.actor_size);
    runner.spare = bw_arena_take(arena, def->max_scripts, sizeof(uint32_t));
    runner.queue = bw_arena_take(arena, def->max_scripts, 2 * sizeof(bw_ml_entry));
    runner.waking = bw_arena_take(arena, def->max_scripts, sizeof(uint32_t));

    return runner;
}

size_t bw_bulletml_runner_memory_size(const bw_bulletml_runner_def *def) {
    bw_errors errors = {0};
    if (!check_def(&errors, def)) {
        return 0;
    }
    bw_arena arena = bw_arena_over(NULL);
    carve(&arena, def);
    return bw_arena_size(&arena);
}

bw_bulletml_runner *bw_bulletml_runner_init(bw_world *world, const bw_bulletml_runner_def *def,
                                            void *memory, size_t size) {
    if (world == NULL) {
        return NULL;
    }
    const bw_world_def world_def = bw_world_get_def(world);
    bw_errors errors = {
        .call = __func__, .callback = world_def.on_error, .context = world_def.error_context};
    if (!check_def(&errors, def) ||
        !bw_check_block(&errors, memory, size, bw_bulletml_runner_memory_size(def))) {
        return NULL;
    }
    bw_arena arena = bw_arena_over(memory);
    bw_bulletml_runner *const runner = (bw_bulletml_runner *)(void *)arena.base;
    *runner = carve(&arena, def);
    runner->world = world;
    runner->errors = errors;
    runner->seed = bw_mix(bw_mix(0, (uint32_t)world_def.seed), (uint32_t)(world_def.seed >> 32));
    return runner;
}

const bw_error *bw_bulletml_runner_last_error(const bw_bulletml_runner *runner) {
    static const bw_error no_runner = {BW_ERROR_ARGUMENT, "runner is null"};
    return runner != NULL ? &runner->errors.last : &no_runner;
}

bw_bulletml_stats bw_bulletml_runner_stats(const bw_bulletml_runner *runner) {
    if (runner == NULL) {
        return (bw_bulletml_stats){0};
    }
    return (bw_bulletml_stats){.scripts = bw_ml_actor_count(runner),
                               .emitters = runner->emitter_pool.taken.count,
                               .patterns = runner->pattern_pool.taken.count,
                               .refused = runner->refused,
                               .runaways = runner->runaways};
}

bw_bulletml_pattern_def bw_bulletml_pattern_def_default(const bw_bulletml *file,
                                                        bw_bullet_type_id bullet) {
    return (bw_bulletml_pattern_def){.file = file, .bullet = bullet};
}

static bool check_type(bw_bulletml_runner *runner, const char *name, bw_bullet_type_id type) {
    bw_bullet_def def;
    const bw_result result = bw_bullet_type_get(runner->world, type, &def);
    if (result != BW_OK) {
        bw_refuse(&runner->errors, result, "%s: %s", name,
                  bw_world_last_error(runner->world)->message);
    }
    return result == BW_OK;
}

/// What a valid type adds to `type_names` as that of `label`, which is BW_NONE for all others.
static uint64_t name_digest(bw_world *world, bw_bullet_type_id type, uint32_t label) {
    bw_bullet_def def;
    const char *const name =
        bw_bullet_type_get(world, type, &def) == BW_OK && def.name != NULL ? def.name : "";
    return bw_fnv((const unsigned char *)name, strlen(name)) * (2 * (uint64_t)label + 1);
}

static bool check_pattern(bw_bulletml_runner *runner, const bw_bulletml_pattern_def *def) {
    bw_errors *const errors = &runner->errors;
    if (!bw_check_pointer(errors, "def", def) || !bw_check_pointer(errors, "file", def->file) ||
        !bw_check_array(errors, "labels", def->labels, def->label_count) ||
        !bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved)) {
        return false;
    }
    if (def->file->stack_size > runner->def.stack_size) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "stack_size is %u, but %s needs %u",
                  runner->def.stack_size, def->file->warning.file, def->file->stack_size);
        return false;
    }
    return check_type(runner, "bullet", def->bullet) &&
           bw_pool_check_room(&runner->pattern_pool, errors, "max_patterns", 1);
}

static bool add_label(bw_bulletml_runner *runner, bw_ml_pattern *pattern,
                      const bw_bulletml_label *label) {
    if (!bw_check_pointer(&runner->errors, "label", label->label) ||
        !check_type(runner, "a label's bullet", label->bullet)) {
        return false;
    }
    const uint32_t index = bw_ml_find_label(pattern->file, label->label);
    if (index == BW_NONE) {
        return true;
    }
    if (pattern->label_count == BW_BULLETML_MAX_LABELS) {
        bw_refuse(&runner->errors, BW_ERROR_CAPACITY, "more than %d labels have a type",
                  BW_BULLETML_MAX_LABELS);
        return false;
    }
    pattern->type_names += name_digest(runner->world, label->bullet, index);
    pattern->labels[pattern->label_count] = index;
    pattern->label_types[pattern->label_count++] = label->bullet;
    return true;
}

bw_bulletml_pattern_id bw_bulletml_pattern_create(bw_bulletml_runner *runner,
                                                  const bw_bulletml_pattern_def *def) {
    if (!bw_ml_enter(runner, __func__) || !check_pattern(runner, def)) {
        return (bw_bulletml_pattern_id){0};
    }
    bw_ml_pattern pattern = {.file = def->file,
                             .type = def->bullet,
                             .type_names = name_digest(runner->world, def->bullet, BW_NONE)};
    for (uint32_t i = 0; i < def->label_count; i++) {
        if (!add_label(runner, &pattern, &def->labels[i])) {
            return (bw_bulletml_pattern_id){0};
        }
    }
    const uint32_t index = bw_pool_take(&runner->pattern_pool);
    runner->patterns[index] = pattern;
    return (bw_bulletml_pattern_id){index, runner->pattern_pool.generations[index]};
}

bw_result bw_bulletml_pattern_remove(bw_bulletml_runner *runner, bw_bulletml_pattern_id pattern) {
    if (!bw_ml_enter(runner, __func__)) {
        return BW_ERROR_ARGUMENT;
    }
    if (!bw_pool_check_id(&runner->pattern_pool, &runner->errors, "pattern", pattern.index,
                          pattern.generation)) {
        return BW_ERROR_STALE_ID;
    }
    const bw_pool *const emitters = &runner->emitter_pool;
    for (uint32_t i = bw_pool_next(emitters, 0); i != BW_NONE; i = bw_pool_next(emitters, i + 1)) {
        if (runner->emitters[i].pattern == pattern.index) {
            runner->emitters[i].pattern = BW_NONE;
        }
    }
    bw_pool_release(&runner->pattern_pool, pattern.index);
    return BW_OK;
}
