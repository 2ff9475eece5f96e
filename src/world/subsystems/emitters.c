// The emitters, as a subsystem. In a snapshot each follows its tree of runs.
//
// Recursion is no deeper than BW_MAX_PHASE_DEPTH + 1.
#include "world/subsystems/definitions.h"
#include "world/subsystems/subsystem.h"

/// It is followed by its children.
typedef struct saved_run {
    bw_run run; ///< With a reference for its type. Its links and its `next` are zero.
    bw_handle id;
    uint32_t child_count;
    uint32_t unused;
} saved_run;

static void save_run(bw_writer *writer, const bw_schedules *schedules, uint32_t index) {
    const bw_run *const runs = schedules->runs;
    saved_run saved = {.run = runs[index], .id = bw_pool_id(&schedules->pool, index)};
    saved.run.type = bw_reference_to(schedules->types, saved.run.type);
    saved.run.parent = saved.run.child = saved.run.sibling = 0;
    saved.run.next = 0;
    for (uint32_t child = runs[index].child; child != BW_NONE; child = runs[child].sibling) {
        saved.child_count++;
    }
    bw_write(writer, &saved, sizeof saved);
    for (uint32_t child = runs[index].child; child != BW_NONE; child = runs[child].sibling) {
        save_run(writer, schedules, child);
    }
}

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    const bw_emitters *const all = &world->emitters;
    bw_pool_save(writer, &all->schedules.pool, all->roots.count);
    for (uint32_t i = bw_emitters_next(all, 0); i != BW_NONE; i = bw_emitters_next(all, i + 1)) {
        save_run(writer, &all->schedules, i);
        bw_write(writer, &all->items[i], sizeof(bw_emitter));
    }
}

static bool has_run_numbers(const bw_run *run) {
    return bw_ticks_between(run->due, 0, BW_NEVER) && bw_ticks_between(run->limit, 0, BW_NEVER) &&
           bw_is_between(run->remainder, -0.5, 0.5) && bw_is_between(run->turns, -0.5, 0.5) &&
           bw_vec3_within(run->offset, BW_FARTHEST) && bw_quat_is_unit(run->aim);
}

/// Checks a run at `depth`, whose parent has `roles` phases, and all below it.
static bool check_run(bw_checker *checker, uint32_t depth, uint32_t roles, saved_run *saved) {
    const bw_schedules *const schedules = &checker->world->emitters.schedules;
    if (!bw_read(&checker->reader, saved, sizeof *saved)) {
        return false;
    }
    const bw_run *const run = &saved->run;
    const uint32_t type = bw_version_from(schedules->types, run->type);
    const uint32_t phases =
        type != BW_NONE ? bw_emitter_type_at(schedules->types, type)->def.phase_count : 0;
    bool good = bw_see_id(checker->scratch->seen, &schedules->pool, saved->id) &&
                (type != BW_NONE ? depth <= BW_MAX_PHASE_DEPTH : run->type == BW_NONE) &&
                has_run_numbers(run) && run->role < roles && run->phase <= phases &&
                saved->child_count <= run->phase &&
                (saved->child_count == 0 || run->due == BW_NEVER);
    good = bw_expect(&checker->reader, good, "an emitter's schedule");
    for (uint32_t i = 0; good && i < saved->child_count; i++) {
        saved_run child;
        good = check_run(checker, depth + 1, phases, &child);
    }
    return good;
}

/// An emitter with no type fires exactly one thing.
static bool is_single_load(const bw_payload *load) {
    const int things =
        (load->pattern.generation != 0) + (load->bullet.generation != 0) + (load->has_beam != 0);
    return things == 1 && bw_is_sane_vec3(load->velocity) &&
           (!load->has_beam || bw_is_beam_def(&load->beam));
}

static bool check_emitter(bw_checker *checker) {
    saved_run root;
    bw_emitter emitter;
    if (!check_run(checker, 1, 1, &root) || !bw_read(&checker->reader, &emitter, sizeof emitter)) {
        return false;
    }
    if (emitter.leads) {
        bw_bit_clear(checker->scratch->followed, root.id.index);
    }
    const bool good = bw_ticks_between(emitter.since, 0, checker->now) &&
                      bw_ticks_between(emitter.clock, -BW_NEVER, BW_NEVER) &&
                      bw_ticks_between(emitter.head_start, 0, bw_ticks_from(BW_MAX_MAGNITUDE)) &&
                      bw_is_time_scale(emitter.time_scale) && bw_is_mount(&emitter.mount) &&
                      emitter.team <= BW_MAX_TEAM &&
                      (root.run.type != BW_NONE || is_single_load(&emitter.load));
    return bw_expect(&checker->reader, good, "an emitter");
}

static bool check(bw_checker *checker) {
    const bw_world *const world = checker->world;
    bw_saved_pool pool;
    bool good = bw_read(&checker->reader, &pool, sizeof pool);
    bw_unsee(checker->scratch->seen, world->env.def.max_emitters);
    for (uint32_t i = 0; good && i < pool.count; i++) {
        good = check_emitter(checker);
    }
    const uint32_t capacity = world->env.def.max_emitters;
    return good && bw_expect(&checker->reader,
                             bw_bit_next(checker->scratch->followed, 0, capacity) == capacity,
                             "an attack's attachment");
}

static uint32_t load_run(bw_reader *reader, bw_schedules *schedules, uint32_t parent) {
    saved_run saved;
    bw_reread(reader, &saved, sizeof saved);
    bw_pool_put(&schedules->pool, saved.id);
    bw_run *const run = &schedules->runs[saved.id.index];
    *run = saved.run;
    run->type = bw_version_from(schedules->types, run->type);
    if (run->type != BW_NONE) {
        bw_registry_hold(schedules->types, run->type);
    }
    run->parent = parent;
    run->child = run->sibling = BW_NONE;
    uint32_t *link = &run->child;
    for (uint32_t i = 0; i < saved.child_count; i++) {
        *link = load_run(reader, schedules, saved.id.index);
        link = &schedules->runs[*link].sibling;
    }
    run->next = bw_run_next(schedules->runs, run);
    return saved.id.index;
}

static void load(bw_reader *reader, bw_world *world) {
    bw_emitters *const all = &world->emitters;
    for (uint32_t i = bw_emitters_next(all, 0); i != BW_NONE; i = bw_emitters_next(all, i + 1)) {
        bw_index_set_remove(&all->roots, i);
        bw_schedule_free(&all->schedules, i);
    }
    const uint32_t count = bw_pool_load(reader, &all->schedules.pool);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = load_run(reader, &all->schedules, BW_NONE);
        bw_index_set_add(&all->roots, root);
        bw_reread(reader, &all->items[root], sizeof(bw_emitter));
    }
}

static void hash_emitters(bw_hash *hash, const bw_world *world) {
    const bw_emitters *const emitters = &world->emitters;
    const bw_schedules *const schedules = &emitters->schedules;
    const bw_pool *const pool = &schedules->pool;
    bw_hash_pair(hash, pool->last_generation, pool->taken.count);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_run run = schedules->runs[i];
        run.type = run.type != BW_NONE ? bw_registry_id(schedules->types, run.type).index : BW_NONE;
        bw_hash_pair(hash, i, pool->generations[i]);
        bw_hash_bytes(hash, &run, sizeof run);
        if (run.parent == BW_NONE) {
            bw_hash_bytes(hash, &emitters->items[i], sizeof(bw_emitter));
        }
    }
}

static void shift_emitters(bw_world *world, bw_vec origin) {
    bw_emitters *const emitters = &world->emitters;
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        bw_mount_shift(&emitters->items[i].mount, origin);
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    bw_emitters_carve(&world->emitters, arena, &world->emitter_types, &world->parameters,
                      world->env.def.max_emitters);
}

const bw_subsystem bw_emitters_subsystem = {.carve = carve,
                                            .hash = hash_emitters,
                                            .shift = shift_emitters,
                                            .save = save,
                                            .check = check,
                                            .load = load};
