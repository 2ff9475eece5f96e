// The world's own numbers, as a subsystem: time, seed, bounds and the settings that must agree.
#include "world/subsystems/subsystem.h"

static const bw_member clock_members[] = {
    BW_SAVED(bw_env, step.start),
    BW_SAVED(bw_env, step.end),
    BW_SAVED(bw_env, time_scale, .high = BW_MAX_TIME_SCALE),
    BW_SAVED(bw_env, def.seed),
    BW_SAVED(bw_env, def.has_bounds),
    BW_SAVED(bw_env, def.bounds_min, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED(bw_env, def.bounds_max, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED(bw_env, def.forward),
    BW_SAVED(bw_env, def.up),
    BW_SAVED(bw_env, def.when_full),
    BW_SAVED(bw_env, def.max_rounds),
    BW_SAVED(bw_env, lateness, .high = BW_MAX_SWEPT_AGE * BW_TICKS_PER_SECOND),
};
static const bw_table clock_table = BW_TABLE("a clock", bw_env, clock_members);

static void save(bw_saver *saver) {
    bw_env env = saver->world->env;
    env.def.has_bounds = env.def.has_bounds != 0;
    if (!env.def.has_bounds) {
        env.def.bounds_min = env.def.bounds_max = (bw_vec3){0.0f, 0.0f, 0.0f};
    }
    bw_save_item(saver, &clock_table, &env);
}

static bool is_step(bw_span step) {
    const bw_ticks longest = bw_ticks_from(BW_LONGEST_STEP * BW_MAX_TIME_SCALE);
    return bw_ticks_between(step.end, BW_EPOCH, BW_END_OF_TIME) &&
           bw_ticks_between(step.start, bw_later(step.end - longest, BW_EPOCH), step.end);
}

static bool are_bounds(bw_vec3 low, bw_vec3 high) {
    return low.x <= high.x && low.y <= high.y && low.z <= high.z;
}

/// The name of a setting that differs, or null. A patch may change all but the axes.
static const char *odd_setting(const bw_world_def *own, const bw_world_def *saved, bool is_save) {
    return !bw_vec3_equal(own->forward, saved->forward)       ? "forward"
           : !bw_vec3_equal(own->up, saved->up)               ? "up"
           : !is_save && own->when_full != saved->when_full   ? "when_full"
           : !is_save && own->max_rounds != saved->max_rounds ? "max_rounds"
                                                              : NULL;
}

static bool check(bw_loader *loader) {
    const bw_reader *const reader = &loader->reader;
    bw_env saved;
    if (!bw_check_item(loader, &clock_table, &saved) ||
        !bw_expect(reader, is_step(saved.step), "a clock") ||
        !bw_expect(reader, are_bounds(saved.def.bounds_min, saved.def.bounds_max), "bounds")) {
        return false;
    }
    loader->now = saved.step.end;
    loader->world->storage.earliest = saved.step.end - saved.lateness;
    const char *const odd =
        odd_setting(&loader->world->env.def, &saved.def, loader->purpose == BW_FOR_SAVE);
    if (odd != NULL) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "%s is of a world with another %s", reader->noun,
                  odd);
    }
    return odd == NULL;
}

static void load(bw_loader *loader) {
    bw_env *const env = &loader->world->env;
    const uint32_t when_full = env->def.when_full;
    const uint32_t max_rounds = env->def.max_rounds;
    bw_load_item(loader, &clock_table, env);
    env->def.when_full = when_full;
    env->def.max_rounds = max_rounds;
    env->seed = bw_seed_from(env->def.seed);
}

static void hash_clock(bw_saver *saver) {
    const bw_env *const env = &saver->world->env;
    bw_hash_word(&saver->hash, (uint64_t)env->step.end);
    bw_hash_double(&saver->hash, env->time_scale);
    if (env->def.has_bounds) {
        bw_hash_vec3(&saver->hash, env->def.bounds_min);
        bw_hash_vec3(&saver->hash, env->def.bounds_max);
    }
}

static void shift_bounds(bw_world *world, bw_vec origin) {
    if (world->env.def.has_bounds) {
        bw_shift(&world->env.def.bounds_min, origin);
        bw_shift(&world->env.def.bounds_max, origin);
    }
}

const bw_subsystem bw_clock_subsystem = {.name = "clock",
                                         .shift = shift_bounds,
                                         .save = save,
                                         .check = check,
                                         .load = load,
                                         .hash = hash_clock};
