// The emitters, as a subsystem. In its section each follows its tree of runs.
//
// Recursion is no deeper than BW_MAX_PHASE_DEPTH + 1.
#include "world/subsystems/subsystem.h"

#define IN_LOAD(member) load.beam.member

/// A run follows its id, and is followed by the count of its children and by those.
static const bw_member run_members[] = {
    BW_SAVED(bw_run, due, .high = (double)BW_NEVER),
    BW_SAVED(bw_run, limit, .high = (double)BW_NEVER),
    BW_SAVED(bw_run, loop_start),
    BW_SAVED(bw_run, remainder, BW_WITHIN(0.5)),
    BW_SAVED(bw_run, turns, BW_WITHIN(0.5)),
    BW_SAVED(bw_run, offset, BW_WITHIN(BW_FARTHEST)),
    BW_SAVED(bw_run, aim),
    BW_SAVED_AS(bw_run, type, BW_HOLDS_EMITTER_TYPE),
    BW_SAVED(bw_run, role),
    BW_SAVED(bw_run, allowance),
    BW_SAVED(bw_run, seed),
    BW_SAVED(bw_run, volley),
    BW_SAVED(bw_run, first_volley),
    BW_SAVED(bw_run, left),
    BW_SAVED(bw_run, burst_left),
    BW_SAVED(bw_run, phase),
    BW_SAVED(bw_run, loop),
    BW_SAVED(bw_run, began, .high = (double)BW_NEVER),
};
static const bw_table run_table = BW_TABLE("an emitter's schedule", bw_run, run_members);

static const bw_member emitter_members[] = {
    BW_SAVED(bw_emitter, since),
    BW_SAVED(bw_emitter, clock),
    BW_SAVED(bw_emitter, head_start, .high = BW_MAX_MAGNITUDE * BW_TICKS_PER_SECOND),
    BW_SAVED(bw_emitter, time_scale, .high = BW_MAX_TIME_SCALE),
    BW_SAVED(bw_emitter, user_data),
    BW_SAVED(bw_emitter, volleys),
    BW_MOUNT_MEMBERS(bw_emitter),
    BW_BEAM_DEF_MEMBERS(bw_emitter, IN_LOAD),
    BW_SAVED(bw_emitter, load.pattern),
    BW_SAVED(bw_emitter, load.bullet),
    BW_SAVED(bw_emitter, load.has_beam),
    BW_SAVED(bw_emitter, load.velocity, BW_WITHIN(BW_MAX_MAGNITUDE)),
    BW_SAVED(bw_emitter, shooter),
    BW_SAVED(bw_emitter, target),
    BW_SAVED(bw_emitter, target_part),
    BW_SAVED(bw_emitter, team, .high = BW_MAX_TEAM),
    BW_SAVED(bw_emitter, leads),
    BW_SAVED(bw_emitter, seed),
    BW_SAVED(bw_emitter, is_late),
    BW_SAVED(bw_emitter, load.time_scale, .high = BW_MAX_TIME_SCALE),
    BW_SAVED(bw_emitter, load.has_time_scale),
};
static const bw_table emitter_table = BW_TABLE("an emitter", bw_emitter, emitter_members);

static void save_run(bw_saver *saver, const bw_schedules *schedules, uint32_t index) {
    const bw_run *const runs = schedules->runs;
    uint32_t child_count = 0;
    for (uint32_t child = runs[index].child; child != BW_NONE; child = runs[child].sibling) {
        child_count++;
    }
    bw_id_save(saver, &schedules->pool, index);
    bw_save_item(saver, &run_table, &runs[index]);
    bw_save_word(saver, child_count);
    for (uint32_t child = runs[index].child; child != BW_NONE; child = runs[child].sibling) {
        save_run(saver, schedules, child);
    }
}

static void save(bw_saver *saver) {
    const bw_emitters *const all = &saver->world->emitters;
    bw_pool_save(saver, &all->schedules.pool, all->roots.count);
    for (uint32_t i = bw_emitters_next(all, 0); i != BW_NONE; i = bw_emitters_next(all, i + 1)) {
        save_run(saver, &all->schedules, i);
        bw_save_item(saver, &emitter_table, &all->items[i]);
    }
}

/// Checks a run at `depth`, whose parent has `roles` phases, and all below it.
static bool check_run(bw_loader *loader, uint32_t depth, uint32_t roles, bw_handle *id,
                      bw_run *run) {
    const bw_schedules *const schedules = &loader->world->emitters.schedules;
    uint32_t child_count = 0;
    if (!bw_id_check(loader, &schedules->pool, "max_emitters", 0, id) ||
        !bw_check_item(loader, &run_table, run) ||
        !bw_read(&loader->reader, &child_count, sizeof child_count)) {
        return false;
    }
    const uint32_t phases =
        run->type != BW_NONE ? bw_emitter_type_at(schedules->types, run->type)->def.phase_count : 0;
    bool good = (run->type == BW_NONE || depth <= BW_MAX_PHASE_DEPTH) && run->role < roles &&
                run->phase <= phases && child_count <= run->phase &&
                (child_count == 0 || run->due == BW_NEVER);
    good = bw_expect(&loader->reader, good, run_table.noun);
    for (uint32_t i = 0; good && i < child_count; i++) {
        bw_handle child_id;
        bw_run child;
        good = check_run(loader, depth + 1, phases, &child_id, &child);
    }
    return good;
}

/// An emitter with no type fires exactly one thing.
static bool is_single_load(const bw_payload *load) {
    const int things =
        (load->pattern.generation != 0) + (load->bullet.generation != 0) + (load->has_beam != 0);
    return things == 1 && (!load->has_beam || bw_is_beam_def(&load->beam));
}

static bool check_emitter(bw_loader *loader) {
    bw_handle id;
    bw_run root;
    bw_emitter emitter = {.since = 0};
    if (!check_run(loader, 1, 1, &id, &root) || !bw_check_item(loader, &emitter_table, &emitter)) {
        return false;
    }
    if (emitter.leads) {
        bw_bit_clear(loader->world->storage.followed, id.index);
    }
    const bool good = bw_ticks_between(emitter.since, 0, loader->now) &&
                      (root.type != BW_NONE || is_single_load(&emitter.load));
    return bw_expect(&loader->reader, good, emitter_table.noun);
}

static bool check(bw_loader *loader) {
    const bw_world *const world = loader->world;
    uint32_t count = 0;
    bool good = bw_pool_check(loader, &world->emitters.schedules.pool, &count);
    for (uint32_t i = 0; good && i < count; i++) {
        good = check_emitter(loader);
    }
    const uint32_t capacity = world->env.def.max_emitters;
    return good &&
           bw_expect(&loader->reader, bw_bit_next(world->storage.followed, 0, capacity) == capacity,
                     "an attack's attachment");
}

static uint32_t load_run(bw_loader *loader, bw_schedules *schedules, uint32_t parent) {
    const uint32_t index = bw_id_load(loader, &schedules->pool);
    bw_run *const run = &schedules->runs[index];
    *run = (bw_run){.parent = parent, .child = BW_NONE, .sibling = BW_NONE};
    bw_load_item(loader, &run_table, run);
    if (run->type != BW_NONE) {
        bw_registry_hold(schedules->types, run->type);
    }
    uint32_t *link = &run->child;
    for (uint32_t left = bw_reread_word(&loader->reader); left > 0; left--) {
        *link = load_run(loader, schedules, index);
        link = &schedules->runs[*link].sibling;
    }
    run->next = bw_run_next(schedules->runs, run);
    return index;
}

static void load(bw_loader *loader) {
    bw_emitters *const all = &loader->world->emitters;
    for (uint32_t i = bw_emitters_next(all, 0); i != BW_NONE; i = bw_emitters_next(all, i + 1)) {
        bw_index_set_remove(&all->roots, i);
        bw_schedule_free(&all->schedules, i);
    }
    for (uint32_t left = bw_pool_load(loader, &all->schedules.pool); left > 0; left--) {
        const uint32_t root = load_run(loader, &all->schedules, BW_NONE);
        bw_index_set_add(&all->roots, root);
        all->items[root] = (bw_emitter){.since = 0};
        bw_load_item(loader, &emitter_table, &all->items[root]);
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

const bw_subsystem bw_emitters_subsystem = {.name = "emitters",
                                            .carve = carve,
                                            .shift = shift_emitters,
                                            .save = save,
                                            .check = check,
                                            .load = load};
