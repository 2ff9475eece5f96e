// Starting a pattern, and what the host can do to its emitter afterwards.
#include "bulletml/runner.h"

#include "base/float_mode.h"
#include "base/random.h"

#include <bulletweave/targets.h>

#define DOWN 180.0
/// The sine of the least angle between `right` and `down`.
#define LEAST_SINE 1e-4

bw_bulletml_start_def bw_bulletml_start_def_default(void) {
    return (bw_bulletml_start_def){.right = {1.0f, 0.0f, 0.0f},
                                   .down = {0.0f, -1.0f, 0.0f},
                                   .scale = 1.0,
                                   .rank = 0.5,
                                   .rand_max = 1.0};
}

static void move_origin(bw_ml_emitter *emitter, bw_vec origin) {
    emitter->body.position = bw_add(emitter->body.position, bw_sub(origin, emitter->origin));
    emitter->origin = origin;
}

static bool find_target(bw_world *world, bw_target_id target, double share, bw_vec3 *position) {
    bw_target_state state;
    if (!bw_target_is_alive(world, target) || bw_target_get(world, target, &state) != BW_OK) {
        return false;
    }
    *position = bw_vec3_from(bw_lerp(bw_vec_from(state.transform.position),
                                     bw_vec_from(state.start_position), 1.0 - share));
    return true;
}

void bw_ml_emitter_follow(bw_ml_emitter *emitter, bw_world *world, double share) {
    const bw_ml_plane *const plane = &emitter->plane;
    bw_vec3 position;
    if (find_target(world, emitter->attach_to, share, &position)) {
        move_origin(emitter, bw_add(bw_ml_to_pixels(plane, position),
                                    bw_ml_to_pixels(plane, emitter->offset)));
    }
    emitter->sees_target = find_target(world, emitter->target, share, &position);
    if (emitter->sees_target) {
        emitter->target_position = bw_ml_to_pixels(plane, position);
    }
}

static bool make_plane(bw_errors *errors, const bw_bulletml_start_def *def, bw_ml_plane *plane) {
    if (!bw_check_direction(errors, "right", def->right) ||
        !bw_check_direction(errors, "down", def->down) ||
        !bw_check_range(errors, "scale", def->scale, BW_ML_MIN_SCALE, BW_MAX_MAGNITUDE)) {
        return false;
    }
    const bw_vec none = bw_vec_of(0.0, 0.0, 0.0);
    const bw_vec right = bw_unit_or(bw_vec_from(def->right), none);
    const bw_vec across = bw_reject(bw_unit_or(bw_vec_from(def->down), none), right);
    if (bw_length(across) < LEAST_SINE) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "down is (%g, %g, %g), which lies along right",
                  (double)def->down.x, (double)def->down.y, (double)def->down.z);
        return false;
    }
    const bw_vec down = bw_unit_or(across, none);
    *plane = (bw_ml_plane){right, down, bw_cross(right, down), def->scale};
    return true;
}

static bool check_def(bw_bulletml_runner *runner, const bw_bulletml_start_def *def) {
    bw_errors *const errors = &runner->errors;
    if (!bw_check_pointer(errors, "def", def)) {
        return false;
    }
    if (def->attach_to.generation != 0 && !bw_target_is_alive(runner->world, def->attach_to)) {
        bw_refuse_id(errors, "attach_to", def->attach_to.index, def->attach_to.generation);
        return false;
    }
    return bw_check_vec3(errors, "position", def->position) &&
           bw_check_vec3(errors, "aim", def->aim) && bw_check_number(errors, "rank", def->rank) &&
           bw_check_number(errors, "rand_min", def->rand_min) &&
           bw_check_range(errors, "rand_max", def->rand_max, def->rand_min, BW_MAX_MAGNITUDE) &&
           bw_check_range(errors, "delay", def->delay, 0.0, BW_MAX_MAGNITUDE) &&
           bw_check_count(errors, "team", def->team, 0, UINT16_MAX) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

/// A file with no top action gets one that does nothing, so that its emitter ends like any other.
static uint32_t actors_of(const bw_bulletml *file) {
    return bw_max_u32(file->top_count, 1);
}

static bool check_room(bw_bulletml_runner *runner, const bw_bulletml *file) {
    const uint32_t left = runner->def.max_scripts - bw_ml_actor_count(runner);
    if (actors_of(file) > left) {
        bw_refuse_capacity(&runner->errors, "max_scripts", runner->def.max_scripts, actors_of(file),
                           left);
        return false;
    }
    return bw_pool_check_room(&runner->emitter_pool, &runner->errors, "max_emitters", 1);
}

static void add_top_actions(bw_bulletml_runner *runner, uint32_t emitter, const bw_bulletml *file,
                            double delay) {
    const int64_t first_frame = bw_ml_frame_from(runner->time + bw_ticks_from(delay));
    const uint32_t seed = bw_mix(runner->seed, runner->emitter_pool.generations[emitter]);
    for (uint32_t i = 0; i < actors_of(file); i++) {
        bw_ml_actor *const actor = bw_ml_actor_add(runner, emitter, true, runner->frame);
        actor->body = (bw_ml_body){0};
        bw_ml_script_start(&actor->script, actor->cells, file, i < file->top_count ? i : BW_NONE,
                           NULL, first_frame, bw_mix(seed, i));
    }
}

static bw_bulletml_emitter_id start(bw_bulletml_runner *runner, bw_bulletml_pattern_id pattern,
                                    const bw_bulletml_start_def *def) {
    bw_ml_plane plane;
    if (!bw_pool_check_id(&runner->pattern_pool, &runner->errors, "pattern", pattern.index,
                          pattern.generation) ||
        !check_def(runner, def) || !make_plane(&runner->errors, def, &plane) ||
        !check_room(runner, runner->patterns[pattern.index].file)) {
        return (bw_bulletml_emitter_id){0};
    }
    const uint32_t index = bw_pool_take(&runner->emitter_pool);
    bw_ml_emitter *const emitter = &runner->emitters[index];
    *emitter = (bw_ml_emitter){.plane = plane,
                               .origin = bw_ml_to_pixels(&plane, def->position),
                               .aim = bw_ml_to_pixels(&plane, def->aim),
                               .rank = def->rank,
                               .rand_min = def->rand_min,
                               .rand_max = def->rand_max,
                               .last_frame = INT64_MAX,
                               .user_data = def->user_data,
                               .attach_to = def->attach_to,
                               .target = def->target,
                               .shooter = def->shooter,
                               .offset = def->position,
                               .team = def->team,
                               .pattern = pattern.index,
                               .has_aim = def->has_aim != 0};
    bw_ml_body_start(&emitter->body, emitter->origin, runner->frame, DOWN, 0.0);
    bw_ml_emitter_follow(emitter, runner->world, 1.0);
    add_top_actions(runner, index, runner->patterns[pattern.index].file, def->delay);
    return (bw_bulletml_emitter_id){index, runner->emitter_pool.generations[index]};
}

bw_bulletml_emitter_id bw_bulletml_start(bw_bulletml_runner *runner, bw_bulletml_pattern_id pattern,
                                         const bw_bulletml_start_def *def) {
    if (!bw_ml_enter(runner, __func__)) {
        return (bw_bulletml_emitter_id){0};
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_bulletml_emitter_id emitter = start(runner, pattern, def);
    bw_float_mode_leave(host);
    return emitter;
}

bw_bool bw_bulletml_emitter_is_alive(const bw_bulletml_runner *runner,
                                     bw_bulletml_emitter_id emitter) {
    return runner != NULL && bw_pool_has(&runner->emitter_pool, emitter.index, emitter.generation);
}

/// The emitter of the entry point `call`, or null if that is refused.
static bw_ml_emitter *find(bw_bulletml_runner *runner, const char *call,
                           bw_bulletml_emitter_id id) {
    const bool found =
        bw_ml_enter(runner, call) && bw_pool_check_id(&runner->emitter_pool, &runner->errors,
                                                      "emitter", id.index, id.generation);
    return found ? &runner->emitters[id.index] : NULL;
}

static bw_result refusal(const bw_bulletml_runner *runner) {
    return (bw_result)bw_bulletml_runner_last_error(runner)->code;
}

bw_result bw_bulletml_emitter_stop(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter) {
    bw_ml_emitter *const found = find(runner, __func__, emitter);
    if (found == NULL) {
        return refusal(runner);
    }
    found->last_frame = bw_earlier(found->last_frame, runner->frame - 1);
    return BW_OK;
}

bw_result bw_bulletml_emitter_get(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter,
                                  bw_bulletml_emitter_state *state) {
    const bw_ml_emitter *const found = find(runner, __func__, emitter);
    if (found == NULL || !bw_check_pointer(&runner->errors, "state", state)) {
        return refusal(runner);
    }
    const bw_float_mode host = bw_float_mode_enter();
    const int64_t frame = bw_earlier(runner->frame - 1, found->last_frame) + 1;
    *state = (bw_bulletml_emitter_state){
        .position = bw_ml_to_world(&found->plane, bw_ml_body_position(&found->body, frame)),
        .firing =
            found->tops > 0 && found->pattern != BW_NONE && runner->frame <= found->last_frame,
        .rank = found->rank};
    bw_float_mode_leave(host);
    return BW_OK;
}

bw_result bw_bulletml_emitter_move(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter,
                                   bw_vec3 position) {
    bw_ml_emitter *const found = find(runner, __func__, emitter);
    if (found == NULL || !bw_check_vec3(&runner->errors, "position", position)) {
        return refusal(runner);
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_vec carrier = bw_sub(found->origin, bw_ml_to_pixels(&found->plane, found->offset));
    move_origin(found, bw_add(carrier, bw_ml_to_pixels(&found->plane, position)));
    found->offset = position;
    bw_float_mode_leave(host);
    return BW_OK;
}

bw_result bw_bulletml_emitter_aim(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter,
                                  bw_target_id target, bw_vec3 point) {
    bw_ml_emitter *const found = find(runner, __func__, emitter);
    if (found == NULL || !bw_check_vec3(&runner->errors, "point", point)) {
        return refusal(runner);
    }
    const bw_float_mode host = bw_float_mode_enter();
    found->target = target;
    found->aim = bw_ml_to_pixels(&found->plane, point);
    found->has_aim = true;
    bw_float_mode_leave(host);
    return BW_OK;
}

bw_result bw_bulletml_emitter_set_rank(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter,
                                       double rank) {
    bw_ml_emitter *const found = find(runner, __func__, emitter);
    if (found == NULL || !bw_check_number(&runner->errors, "rank", rank)) {
        return refusal(runner);
    }
    found->rank = rank;
    return BW_OK;
}
