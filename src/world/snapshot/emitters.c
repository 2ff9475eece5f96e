// The sections of a snapshot with the emitters, each followed by its tree of runs, and the beams.
//
// Recursion is no deeper than BW_MAX_PHASE_DEPTH + 1.
#include "world/snapshot/definitions.h"
#include "world/snapshot/sections.h"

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

static void save_emitters(bw_writer *writer, const bw_world *world) {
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
static bool check_run(bw_audit *audit, uint32_t depth, uint32_t roles, saved_run *saved) {
    const bw_schedules *const schedules = &audit->world->emitters.schedules;
    if (!bw_read(&audit->reader, saved, sizeof *saved)) {
        return false;
    }
    const bw_run *const run = &saved->run;
    const uint32_t type = bw_version_from(schedules->types, run->type);
    const uint32_t phases =
        type != BW_NONE ? bw_emitter_type_at(schedules->types, type)->def.phase_count : 0;
    bool good = bw_see_id(audit->world->snapshot_scratch.seen, &schedules->pool, saved->id) &&
                (type != BW_NONE ? depth <= BW_MAX_PHASE_DEPTH : run->type == BW_NONE) &&
                has_run_numbers(run) && run->role < roles && run->phase <= phases &&
                saved->child_count <= run->phase &&
                (saved->child_count == 0 || run->due == BW_NEVER);
    good = bw_expect(&audit->reader, good, "an emitter's schedule");
    for (uint32_t i = 0; good && i < saved->child_count; i++) {
        saved_run child;
        good = check_run(audit, depth + 1, phases, &child);
    }
    return good;
}

static bool is_mount(const bw_mount *mount) {
    return bw_ticks_between(mount->since, -BW_NEVER, BW_NEVER) &&
           bw_transform_within(&mount->from, BW_MOST_POSITION) &&
           bw_transform_within(&mount->to, BW_MOST_POSITION) &&
           bw_transform_within(&mount->offset, BW_MOST_POSITION) &&
           bw_vec3_within(mount->velocity, BW_MOST_SPEED);
}

static bool is_beam_def(const bw_beam_def *def) {
    bw_errors unheard = {.call = NULL};
    return bw_check_beam(&unheard, def);
}

/// An emitter with no type fires exactly one thing.
static bool is_single_load(const bw_load *load) {
    const int things =
        (load->pattern.generation != 0) + (load->bullet.generation != 0) + (load->has_beam != 0);
    return things == 1 && bw_is_sane_vec3(load->velocity) &&
           (!load->has_beam || is_beam_def(&load->beam));
}

static bool check_emitter(bw_audit *audit) {
    saved_run root;
    bw_emitter emitter;
    if (!check_run(audit, 1, 1, &root) || !bw_read(&audit->reader, &emitter, sizeof emitter)) {
        return false;
    }
    bw_bit_put(audit->world->snapshot_scratch.leaders, root.id.index, emitter.leads != 0);
    const bool good = bw_ticks_between(emitter.since, 0, audit->now) &&
                      bw_ticks_between(emitter.clock, -BW_NEVER, BW_NEVER) &&
                      bw_ticks_between(emitter.head_start, 0, bw_ticks_from(BW_MAX_MAGNITUDE)) &&
                      bw_is_time_scale(emitter.time_scale) && is_mount(&emitter.mount) &&
                      emitter.team <= BW_MAX_TEAM &&
                      (root.run.type != BW_NONE || is_single_load(&emitter.load));
    return bw_expect(&audit->reader, good, "an emitter");
}

static bool check_emitters(bw_audit *audit) {
    const bw_world *const world = audit->world;
    bw_saved_pool pool;
    bool good = bw_read(&audit->reader, &pool, sizeof pool);
    bw_unsee(world->snapshot_scratch.seen, world->def.max_emitters);
    bw_unsee(world->snapshot_scratch.leaders, world->def.max_emitters);
    for (uint32_t i = 0; good && i < pool.count; i++) {
        good = check_emitter(audit);
    }
    return good;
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

static void load_emitters(bw_reader *reader, bw_world *world) {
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

const bw_section bw_emitters_section = {save_emitters, check_emitters, load_emitters};

static void save_beams(bw_writer *writer, const bw_world *world) {
    const bw_beams *const all = &world->beams;
    bw_pool_save(writer, &all->pool, all->pool.taken.count);
    for (uint32_t i = bw_beams_next(all, 0); i != BW_NONE; i = bw_beams_next(all, i + 1)) {
        const bw_handle id = bw_pool_id(&all->pool, i);
        bw_write(writer, &id, sizeof id);
        bw_write(writer, &all->items[i], sizeof(bw_beam));
    }
}

static bool is_track(const bw_track *track, bw_ticks now) {
    bool good = track->count < BW_MAX_BEAM_POINTS && (track->count > 0 || !track->is_over);
    for (uint32_t i = 0; good && i < track->count; i++) {
        const bw_ticks earliest = i > 0 ? track->moments[i - 1] + 1 : -BW_NEVER;
        good = bw_ticks_between(track->moments[i], earliest, now) &&
               bw_vec3_within(track->points[i], BW_MOST_POSITION);
    }
    return good;
}

static bool is_beam(const bw_beam *beam, bw_ticks now) {
    return is_beam_def(&beam->def) && bw_ticks_between(beam->fired, 0, now) &&
           bw_ticks_between(beam->born, -BW_NEVER, beam->fired) && is_mount(&beam->mount) &&
           bw_transform_within(&beam->muzzle, BW_MOST_POSITION) && beam->team <= BW_MAX_TEAM &&
           is_track(&beam->track, now) && bw_beam_is_curved(beam) == (beam->head.generation != 0);
}

static bool check_beams(bw_audit *audit) {
    bw_reader *const reader = &audit->reader;
    uint32_t *const seen = audit->world->snapshot_scratch.seen;
    bw_saved_pool pool;
    bool good = bw_read(reader, &pool, sizeof pool);
    bw_unsee(seen, audit->world->def.max_beams);
    for (uint32_t i = 0; good && i < pool.count; i++) {
        bw_handle id;
        bw_beam beam;
        good =
            bw_read(reader, &id, sizeof id) && bw_read(reader, &beam, sizeof beam) &&
            bw_expect(reader,
                      bw_see_id(seen, &audit->world->beams.pool, id) && is_beam(&beam, audit->now),
                      "a beam");
    }
    return good;
}

static void load_beams(bw_reader *reader, bw_world *world) {
    const uint32_t count = bw_pool_load(reader, &world->beams.pool);
    for (uint32_t i = 0; i < count; i++) {
        bw_handle id;
        bw_reread(reader, &id, sizeof id);
        bw_pool_put(&world->beams.pool, id);
        bw_reread(reader, &world->beams.items[id.index], sizeof(bw_beam));
    }
}

const bw_section bw_beams_section = {save_beams, check_beams, load_beams};
