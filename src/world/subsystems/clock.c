// The world's own numbers, as a subsystem: time, seed, bounds and parameters.
#include "world/subsystems/subsystem.h"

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

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    saved_clock saved = {
        .step = world->env.step, .time_scale = world->env.time_scale, .seed = world->env.def.seed};
    if (world->env.def.has_bounds) {
        saved.bounds_min = world->env.def.bounds_min;
        saved.bounds_max = world->env.def.bounds_max;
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

static bool check(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    saved_clock saved;
    double values[BW_MAX_PARAMETERS];
    if (!bw_read(reader, &saved, sizeof saved) ||
        !bw_read(reader, values, parameters_size(checker->world))) {
        return false;
    }
    checker->now = saved.step.end;
    bool good =
        bw_expect(reader, is_step(saved.step) && bw_is_time_scale(saved.time_scale), "a clock") &&
        bw_expect(reader, are_bounds(saved.bounds_min, saved.bounds_max), "bounds");
    for (uint32_t i = 0; good && i < checker->world->parameters.names.count; i++) {
        good = bw_expect(reader, bw_is_sane(values[i]), "a parameter");
    }
    return good;
}

static void load(bw_reader *reader, bw_world *world) {
    saved_clock saved;
    bw_reread(reader, &saved, sizeof saved);
    bw_reread(reader, world->parameters.values, parameters_size(world));
    world->env.step = saved.step;
    world->env.time_scale = saved.time_scale;
    world->env.def.seed = saved.seed;
    world->env.seed = bw_seed_from(saved.seed);
    world->env.def.has_bounds = saved.has_bounds != 0;
    world->env.def.bounds_min = saved.bounds_min;
    world->env.def.bounds_max = saved.bounds_max;
}

static void hash_clock(bw_hash *hash, const bw_world *world) {
    const bw_env *const env = &world->env;
    bw_hash_word(hash, (uint64_t)env->step.end);
    bw_hash_double(hash, env->time_scale);
    if (env->def.has_bounds) {
        bw_hash_vec3(hash, env->def.bounds_min);
        bw_hash_vec3(hash, env->def.bounds_max);
    }
    for (uint32_t i = 0; i < world->parameters.names.count; i++) {
        bw_hash_double(hash, world->parameters.values[i]);
    }
}

static void shift_bounds(bw_world *world, bw_vec origin) {
    if (world->env.def.has_bounds) {
        bw_shift(&world->env.def.bounds_min, origin);
        bw_shift(&world->env.def.bounds_max, origin);
    }
}

const bw_subsystem bw_clock_subsystem = {
    .hash = hash_clock, .shift = shift_bounds, .save = save, .check = check, .load = load};
