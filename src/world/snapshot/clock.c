// The section of a snapshot with the world's own numbers: time, seed, bounds and parameters.
#include "world/snapshot/sections.h"

typedef struct saved_clock {
    bw_span step;
    double time_scale;
    uint64_t seed;
    bw_vec3 bounds_min, bounds_max; ///< Zero without bounds.
    bw_bool has_bounds;
    uint32_t unused;
} saved_clock;

static size_t parameters_size(const bw_world *world) {
    return world->parameters.names.count * sizeof(double);
}

static void save(bw_writer *writer, const bw_world *world) {
    saved_clock saved = {
        .step = world->step, .time_scale = world->time_scale, .seed = world->def.seed};
    if (world->def.has_bounds) {
        saved.bounds_min = world->def.bounds_min;
        saved.bounds_max = world->def.bounds_max;
        saved.has_bounds = true;
    }
    bw_write(writer, &saved, sizeof saved);
    bw_write(writer, world->parameters.values, parameters_size(world));
}

static bool is_step(bw_span step) {
    const bw_ticks longest = bw_ticks_from(BW_LONGEST_STEP * BW_MAX_TIME_SCALE);
    return bw_ticks_between(step.end, 0, BW_END_OF_TIME) &&
           bw_ticks_between(step.start, bw_later(step.end - longest, 0), step.end);
}

static bool are_bounds(bw_vec3 low, bw_vec3 high) {
    return bw_vec3_within(low, BW_MOST_POSITION) && bw_vec3_within(high, BW_MOST_POSITION) &&
           low.x <= high.x && low.y <= high.y && low.z <= high.z;
}

static bool check(bw_audit *audit) {
    bw_reader *const reader = &audit->reader;
    saved_clock saved;
    double values[BW_MAX_PARAMETERS];
    if (!bw_read(reader, &saved, sizeof saved) ||
        !bw_read(reader, values, parameters_size(audit->world))) {
        return false;
    }
    audit->now = saved.step.end;
    bool good =
        bw_expect(reader, is_step(saved.step) && bw_is_time_scale(saved.time_scale), "a clock") &&
        bw_expect(reader, are_bounds(saved.bounds_min, saved.bounds_max), "bounds");
    for (uint32_t i = 0; good && i < audit->world->parameters.names.count; i++) {
        good = bw_expect(reader, bw_is_sane(values[i]), "a parameter");
    }
    return good;
}

static void load(bw_reader *reader, bw_world *world) {
    saved_clock saved;
    bw_reread(reader, &saved, sizeof saved);
    bw_reread(reader, world->parameters.values, parameters_size(world));
    world->step = saved.step;
    world->time_scale = saved.time_scale;
    world->def.seed = saved.seed;
    world->seed = bw_world_seed_from(saved.seed);
    world->def.has_bounds = saved.has_bounds != 0;
    world->def.bounds_min = saved.bounds_min;
    world->def.bounds_max = saved.bounds_max;
}

const bw_section bw_clock_section = {save, check, load};
