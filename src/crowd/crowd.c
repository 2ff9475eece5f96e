// A crowd as a whole: its memory, its update and its matrices.
#include "crowd/state.h"

#include "base/float_mode.h"

#define MOST_AGENTS (1u << 24)
#define LONGEST_UPDATE 3600.0
/// The rows that a worker takes at a time: a multiple of BW_LANES.
#define GRAIN 2048u
/// Nearer than this, a goal gives no direction whatever the hold distance.
#define LEAST_HOLD 1e-9

bw_crowd_def bw_crowd_def_default(void) {
    return (bw_crowd_def){.max_agents = 4096,
                          .move_rate = 4.0f,
                          .turn_rate = 2.0f,
                          .snap_distance = 1.0f,
                          .hold_distance = 0.008f,
                          .planar = true,
                          .forward = {1.0f, 0.0f, 0.0f},
                          .up = {0.0f, 0.0f, 1.0f}};
}

static bw_vec unit_of(bw_vec3 direction) {
    return bw_unit_or(bw_vec_from(direction), bw_vec_of(0.0, 0.0, 0.0));
}

static bool check_axes(bw_errors *errors, bw_vec3 forward, bw_vec3 up) {
    if (!bw_check_direction(errors, "forward", forward) || !bw_check_direction(errors, "up", up)) {
        return false;
    }
    const double cosine = bw_dot(unit_of(forward), unit_of(up));
    if (fabs(cosine) > 1e-3) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "forward and up must be at right angles, but their cosine is %g", cosine);
        return false;
    }
    return true;
}

static bool check_def(bw_errors *errors, const bw_crowd_def *def) {
    return bw_check_pointer(errors, "def", def) &&
           bw_check_count(errors, "max_agents", def->max_agents, 1, MOST_AGENTS) &&
           bw_check_size(errors, "move_rate", (double)def->move_rate) &&
           bw_check_size(errors, "turn_rate", (double)def->turn_rate) &&
           bw_check_size(errors, "snap_distance", (double)def->snap_distance) &&
           bw_check_size(errors, "hold_distance", (double)def->hold_distance) &&
           check_axes(errors, def->forward, def->up) && bw_check_simd(errors, def->simd) &&
           bw_check_workers(errors, &def->workers) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

bw_result bw_crowd_def_check(const bw_crowd_def *def, bw_error *error) {
    bw_errors errors = {.call = __func__};
    (void)check_def(&errors, def);
    return bw_errors_report(&errors, error);
}

static bw_column3 carve_column3(bw_arena *arena, uint32_t count) {
    bw_column3 column;
    column.x = bw_arena_take_column(arena, count, sizeof(float));
    column.y = bw_arena_take_column(arena, count, sizeof(float));
    column.z = bw_arena_take_column(arena, count, sizeof(float));
    return column;
}

/// Lays the arrays out in `arena`, after the struct itself, which it returns.
static bw_crowd *carve(bw_crowd *parts, bw_arena *arena, uint32_t count) {
    bw_crowd *const crowd = bw_arena_take(arena, 1, sizeof *crowd);
    bw_pool_carve(&parts->pool, arena, count);
    parts->rows = bw_arena_take(arena, count, sizeof(uint32_t));
    parts->records = bw_arena_take(arena, count, sizeof(bw_agent_record));
    parts->orphans = bw_arena_take(arena, count, sizeof(bw_agent_record));
    parts->columns.position = carve_column3(arena, count);
    parts->columns.heading = carve_column3(arena, count);
    parts->columns.goal = carve_column3(arena, count);
    parts->columns.scale = bw_arena_take_column(arena, count, sizeof(float));
    parts->columns.jumped = bw_arena_take_column(arena, count, sizeof(uint32_t));
    return crowd;
}

size_t bw_crowd_memory_size(const bw_crowd_def *def) {
    if (bw_crowd_def_check(def, NULL) != BW_OK) {
        return 0;
    }
    bw_crowd parts;
    bw_arena arena = bw_arena_over(NULL);
    (void)carve(&parts, &arena, def->max_agents);
    return bw_arena_size(&arena);
}

static bw_crowd_axes axes_of(const bw_crowd_def *def) {
    const bw_vec up = unit_of(def->up);
    const bw_vec forward = bw_unit_or(bw_reject(unit_of(def->forward), up), up);
    return (bw_crowd_axes){bw_vec3_from(forward), bw_vec3_from(bw_cross(up, forward)),
                           bw_vec3_from(up)};
}

bw_crowd *bw_crowd_init(const bw_crowd_def *def, void *memory, size_t size) {
    if (def == NULL) {
        return NULL;
    }
    bw_crowd parts = {.def = *def};
    parts.errors =
        (bw_errors){.call = __func__, .callback = def->on_error, .context = def->error_context};
    if (!check_def(&parts.errors, def) ||
        !bw_check_block(&parts.errors, memory, size, bw_crowd_memory_size(def))) {
        return NULL;
    }
    bw_arena arena = bw_arena_over(memory);
    bw_crowd *const crowd = carve(&parts, &arena, def->max_agents);
    *crowd = parts;
    crowd->def.simd = bw_simd_choose(def->simd);
    const bw_float_mode host = bw_float_mode_enter();
    crowd->axes = axes_of(def);
    bw_float_mode_leave(host);
    return crowd;
}

const bw_error *bw_crowd_last_error(const bw_crowd *crowd) {
    static const bw_error null_crowd = {BW_ERROR_ARGUMENT, "crowd is null"};
    return crowd != NULL ? &crowd->errors.last : &null_crowd;
}

bool bw_crowd_enter(bw_crowd *crowd, const char *call) {
    if (crowd == NULL) {
        return false;
    }
    crowd->errors.call = call;
    if (crowd->updating) {
        bw_refuse(&crowd->errors, BW_ERROR_STATE,
                  "an update is running: call bw_crowd_update_end first");
    }
    return !crowd->updating;
}

static bw_easing easing_of(const bw_crowd *crowd, double dt) {
    const bw_crowd_def *const def = &crowd->def;
    const bw_vec3 up = crowd->axes.up;
    return (bw_easing){.axes = crowd->axes,
                       .level = def->planar ? up : (bw_vec3){0.0f, 0.0f, 0.0f},
                       .is_oblique =
                           def->planar && (up.x != 0.0f) + (up.y != 0.0f) + (up.z != 0.0f) > 1,
                       .dt = (float)dt,
                       .decay = (float)bw_exp(-(double)def->move_rate * dt),
                       .move_time = (float)(1.0 / bw_max((double)def->move_rate, 1e-20)),
                       .turn_rate = def->turn_rate,
                       .snap_distance = def->snap_distance,
                       .hold_distance = (float)bw_max((double)def->hold_distance, LEAST_HOLD)};
}

static void ease_rows(void *data, uint32_t first, uint32_t end) {
    const bw_crowd *const crowd = data;
    BW_KERNEL_FOR(crowd->def.simd, bw_agents_ease)(&crowd->columns, &crowd->easing, first, end);
}

static bool begin_update(bw_crowd *crowd, const char *call, double dt) {
    if (!bw_crowd_enter(crowd, call) ||
        !bw_check_range(&crowd->errors, "dt", dt, 0.0, LONGEST_UPDATE)) {
        return false;
    }
    const bw_float_mode host = bw_float_mode_enter();
    crowd->easing = easing_of(crowd, dt);
    bw_float_mode_leave(host);
    crowd->updating = true;
    bw_job_start(&crowd->job, &crowd->def.workers, ease_rows, crowd,
                 dt > 0.0 ? bw_crowd_count(crowd) : 0, GRAIN);
    return true;
}

bw_result bw_crowd_update_begin(bw_crowd *crowd, double dt) {
    return bw_crowd_result(crowd, begin_update(crowd, __func__, dt));
}

bw_result bw_crowd_update_end(bw_crowd *crowd) {
    if (crowd == NULL) {
        return BW_ERROR_ARGUMENT;
    }
    if (!crowd->updating) {
        crowd->errors.call = __func__;
        bw_refuse(&crowd->errors, BW_ERROR_STATE, "no update of the crowd has begun");
        return BW_ERROR_STATE;
    }
    bw_job_finish(&crowd->job);
    crowd->updating = false;
    return BW_OK;
}

bw_result bw_crowd_update(bw_crowd *crowd, double dt) {
    return begin_update(crowd, __func__, dt) ? bw_crowd_update_end(crowd)
                                             : bw_crowd_result(crowd, false);
}

static void write_rows(void *data, uint32_t first, uint32_t end) {
    const bw_crowd *const crowd = data;
    BW_KERNEL_FOR(crowd->def.simd, bw_agents_write)
    (&crowd->columns, &crowd->axes, crowd->matrices, first, end);
}

size_t bw_crowd_write_instances(bw_crowd *crowd, float *matrices, size_t capacity) {
    if (!bw_crowd_enter(crowd, __func__) ||
        !bw_check_array(&crowd->errors, "matrices", matrices, capacity)) {
        return 0;
    }
    const uint32_t count = bw_crowd_count(crowd);
    crowd->matrices = matrices;
    bw_job_run(&crowd->def.workers, write_rows, crowd,
               capacity < count ? (uint32_t)capacity : count, GRAIN);
    return count;
}
