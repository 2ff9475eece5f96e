// Plays a file's scene: keeps its clock, and hands its `fire` entries to the world on time.
#include "base/float_mode.h"
#include "base/maths.h"
#include "base/ticks.h"
#include "file/bulletml.h"
#include "file/formulas.h"
#include "file/scene/fields.h"
#include "file/scene/targets.h"

#include <stdlib.h>
#include <string.h>

struct bw_scene {
    bw_binding binding;
    bw_scene_def def;
    bw_store store;
    bw_scene_targets targets;
    bw_scene_fields fields;
    bw_model_cue pattern_cue; ///< Replaces the file's cues if the host names one pattern.
    bw_model_cue *cues;       ///< Its own copy, in which it works out their formulas.
    bw_emitter_id *emitters;  ///< By cue: the emitter that it started, if any.
    bool *is_waiting; ///< By cue: it is a change that waits for its moment in the coming step.
    uint32_t awaited; ///< The cue at whose moment that step stops next.
    uint32_t cue_count;
    uint32_t next_timed;   ///< The first cue that has not been offered to a coming step.
    uint32_t next_settled; ///< The first that has not been looked at after a step.
    bw_target_id player;   ///< That the host steers, or null.
    bw_scripts scripts;
    bw_ticks start;
    bw_ticks step_start; ///< Of the coming, or running, step, in the scene's time.
    double host_time_scale;
};

static bw_ticks world_ticks(const bw_scene *scene) {
    return bw_ticks_from(bw_world_time(scene->binding.world));
}

static bw_ticks scene_ticks(const bw_scene *scene) {
    return world_ticks(scene) - scene->start;
}

double bw_scene_time(const bw_scene *scene) {
    return scene ? bw_seconds_from(scene_ticks(scene)) : 0.0;
}

static bw_cue bound_cue(const bw_scene *scene, const bw_model_cue *entry, double delay) {
    bw_cue cue = entry->cue;
    bw_fire_def *fire = &cue.fire;
    const char *set = scene->binding.file->set;
    cue.delay = delay;
    cue.time_scale = (float)entry->time_scale;
    fire->has_time_scale = cue.time_scale != 1.0F;
    fire->time_scale = cue.time_scale;
    fire->transform = bw_trajectory_at(&entry->trajectory, 0.0);
    fire->velocity = entry->trajectory.velocity;
    fire->attach_to = bw_scene_targets_id(&scene->targets, fire->attach_to);
    fire->attach_part = bw_scene_targets_part_id(&scene->targets, fire->attach_part);
    fire->shooter = bw_scene_targets_id(&scene->targets, fire->shooter);
    fire->target = bw_scene_targets_id(&scene->targets, fire->target);
    fire->target_part = bw_scene_targets_part_id(&scene->targets, fire->target_part);
    cue.bullet = bw_bound_bullet(scene->binding, cue.bullet);
    if (cue.kind == BW_CUE_PATTERN) {
        cue.pattern = bw_set_find_pattern(scene->binding.world, set, cue.name);
    } else if (cue.kind == BW_CUE_EMITTER) {
        cue.emitter = bw_set_find_emitter_type(scene->binding.world, set, cue.name);
    } else if (cue.kind == BW_CUE_BULLET) {
        const bw_rotation rotation = bw_axis_angle_rotation(entry->trajectory.rotation, 1.0);
        const bool is_turned_at_rest = bw_vec3_is_zero(fire->velocity) && rotation.w != 1.0;
        const bw_vec heading =
            bw_scale(bw_unit_or(bw_vec_from(bw_world_get_def(scene->binding.world).forward),
                                bw_vec_of(1, 0, 0)),
                     (double)BW_HEADING_SPEED);
        fire->velocity = bw_vec3_from(
            bw_rotate(rotation, is_turned_at_rest ? heading : bw_vec_from(fire->velocity)));
    }
    return cue;
}

static bw_shot shot_of(const bw_fire_def *fire) {
    bw_shot shot = bw_shot_default();
    shot.position = fire->transform.position;
    shot.velocity = fire->velocity;
    shot.user_data = fire->user_data;
    shot.shooter = fire->shooter;
    shot.target = fire->target;
    shot.team = fire->team;
    return shot;
}

/// Returns the emitter that runs, or that waits for the cue's moment.
static bw_emitter_id start_cue(const bw_scene *scene, const bw_model_cue *entry,
                               const bw_cue *cue) {
    bw_world *world = scene->binding.world;
    if (cue->kind == BW_CUE_PATTERN) {
        return bw_attack_fire_after(world, cue->pattern, &cue->fire, cue->delay);
    }
    if (cue->kind == BW_CUE_EMITTER) {
        return bw_emitter_start_after(world, cue->emitter, &cue->fire, cue->delay);
    }
    if (cue->kind == BW_CUE_BULLET) {
        const bw_shot shot = shot_of(&cue->fire);
        return bw_bullet_shoot_after(world, cue->bullet, &shot, cue->delay);
    }
    const bw_beam_def *const plain = &scene->binding.file->beams[entry->beam.index];
    bw_beam_def beam = bw_bound_beam(scene->binding, plain);
    bw_bound_numbers(scene->binding, plain, sizeof beam, 0.0, &beam);
    return bw_beam_fire_after(world, &beam, &cue->fire, cue->delay);
}

static bool fire_attack_now(const bw_scene *scene, const bw_model_cue *entry, bw_cue cue) {
    bw_world *world = scene->binding.world;
    const double lateness = bw_seconds_from(scene_ticks(scene) - bw_ticks_from(entry->time));
    cue.fire.age += lateness * entry->time_scale;
    return bw_attack_fire(world, cue.pattern, &cue.fire).generation != 0;
}

/// Does a cancel or a change.
static void carry_out(const bw_scene *scene, const bw_model_cue *entry) {
    bw_model_order order = *entry->order;
    bw_bound_numbers(scene->binding, entry->order, sizeof order, 0.0, &order);
    bw_bullet_type_id types[BW_MAX_FILTER_TYPES];
    bw_filter filter;
    if (!bw_bind_filter(scene->binding, &order.filter, &filter, types)) {
        return;
    }
    filter.transform = bw_trajectory_at(&entry->trajectory, 0.0);
    if (entry->cue.kind == BW_CUE_CANCEL) {
        (void)bw_bullets_cancel(scene->binding.world, &filter);
    } else {
        const bw_effects effects = bw_bound_effects(scene->binding, &order.effects);
        (void)bw_bullets_change(scene->binding.world, &filter, &effects);
    }
}

/// Does the change of cue number `index`, if that is waiting for its moment.
static void finish_change(bw_scene *scene, uint32_t index) {
    if (scene->is_waiting[index]) {
        scene->is_waiting[index] = false;
        carry_out(scene, &scene->cues[index]);
    }
}

static void on_interrupt(void *context);

/// Has the step stop at the first change that waits, from cue number `from` on. One that falls at
/// the step's very end is left to bw_scene_after_step.
static void await_change(bw_scene *scene, uint32_t from) {
    while (from < scene->next_timed && !scene->is_waiting[from]) {
        from++;
    }
    scene->awaited = from;
    if (from < scene->next_timed) {
        bw_interrupt stop = bw_interrupt_default();
        stop.call = on_interrupt;
        stop.context = scene;
        stop.delay =
            bw_seconds_from(bw_later(bw_ticks_from(scene->cues[from].time) - scene->step_start, 0));
        (void)bw_world_interrupt(scene->binding.world, &stop);
    }
}

static void on_interrupt(void *context) {
    bw_scene *scene = context;
    const bw_float_mode host = bw_float_mode_enter();
    uint32_t next = scene->awaited;
    const bw_ticks now = bw_ticks_from(scene->cues[next].time);
    for (; next < scene->next_timed && bw_ticks_from(scene->cues[next].time) == now; next++) {
        finish_change(scene, next);
    }
    await_change(scene, next);
    bw_float_mode_leave(host);
}

/// Takes back the stop that bw_scene_before_step may have asked of a step that has not come.
static void call_off_changes(bw_scene *scene) {
    if (scene->awaited < scene->next_timed && scene->is_waiting[scene->awaited]) {
        bw_interrupt never = bw_interrupt_default();
        never.call = on_interrupt;
        never.context = scene;
        (void)bw_world_interrupt(scene->binding.world, &never);
    }
    for (uint32_t i = scene->next_settled; i < scene->next_timed; i++) {
        scene->is_waiting[i] = false;
    }
}

static bool set_parameters(const bw_scene *scene, const bw_model_cue *entry) {
    bw_model_setting settings[BW_MAX_PARAMETERS];
    const size_t size = entry->setting_count * sizeof *settings;
    bw_bound_numbers(scene->binding, entry->settings, size, 0.0,
                     memcpy(settings, entry->settings, size));
    for (uint32_t i = 0; i < entry->setting_count; i++) {
        const bw_parameter_id id = bw_bound_parameter(scene->binding, entry->settings[i].parameter);
        if (bw_parameter_set(scene->binding.world, id, settings[i].value) != BW_OK) {
            return false;
        }
    }
    return true;
}

/// False if the world refuses it.
static bool perform(bw_scene *scene, const bw_model_cue *entry, const bw_cue *cue) {
    if (cue->kind == BW_CUE_CHANGE && cue->delay > 0.0) {
        scene->is_waiting[entry - scene->cues] = true;
        return true;
    }
    if (entry->order) {
        carry_out(scene, entry);
        return true;
    }
    if (cue->kind == BW_CUE_SET) {
        return set_parameters(scene, entry);
    }
    if (cue->kind == BW_CUE_PATTERN && cue->delay == 0.0) {
        return fire_attack_now(scene, entry, *cue);
    }
    if (cue->kind == BW_CUE_BULLET && cue->delay == 0.0) {
        const bw_shot shot = shot_of(&cue->fire);
        return bw_bullet_shoot(scene->binding.world, cue->bullet, &shot).generation != 0;
    }
    const bw_emitter_id emitter = start_cue(scene, entry, cue);
    scene->emitters[entry - scene->cues] = emitter;
    return emitter.generation != 0;
}

/// Works out a cue's formulas anew, but for those that decide when it is played.
static void refresh_cue(const bw_scene *scene, bw_model_cue *entry) {
    const double time = entry->time;
    const double time_scale = entry->time_scale;
    bw_bound_numbers(scene->binding, entry->home, sizeof *entry, 0.0, entry);
    entry->time = time;
    entry->time_scale = time_scale;
}

static void play_cue(bw_scene *scene, const bw_model_cue *entry, double delay) {
    refresh_cue(scene, &scene->cues[entry - scene->cues]);
    const bw_cue cue = bound_cue(scene, entry, delay);
    if (cue.kind == BW_CUE_BULLETML) {
        bw_scripts_play(&scene->scripts, entry, cue);
        return;
    }
    const bool is_taken = scene->def.on_cue && scene->def.on_cue(scene->def.context, &cue);
    if (!is_taken && !perform(scene, entry, &cue) && scene->def.on_refusal) {
        bw_file_error warning;
        bw_mistakes mistakes = bw_mistakes_begin(scene->binding.file->name, &warning);
        bw_mistake_refusal(&mistakes, entry->place, scene->binding.world, "refused to fire",
                           cue.name);
        scene->def.on_refusal(scene->def.context, &warning);
    }
}

/// Whether a cue needs calls that can only be made between steps.
static bool waits_for_step_end(const bw_model_cue *entry) {
    return entry->cue.kind == BW_CUE_CANCEL || entry->cue.kind == BW_CUE_SET;
}

/// Returns cue number `*next` and advances `*next`, if that cue is due by `end`. Otherwise null.
static const bw_model_cue *take_due(const bw_scene *scene, uint32_t *next, bw_ticks end) {
    const bool is_due = *next < scene->cue_count && bw_ticks_from(scene->cues[*next].time) <= end;
    return is_due ? &scene->cues[(*next)++] : NULL;
}

/// Asks the host where its player goes, and puts it there with `place`.
static void steer_player(const bw_scene *scene,
                         bw_result (*place)(bw_world *, bw_target_id, bw_transform)) {
    bw_world *world = scene->binding.world;
    bw_target_state state;
    if (scene->def.steer && bw_target_is_alive(world, scene->player) &&
        bw_target_get(world, scene->player, &state) == BW_OK) {
        scene->def.steer(scene->def.context, &state.transform.position);
        (void)place(world, scene->player, state.transform);
    }
}

bw_result bw_scene_before_step(bw_scene *scene, double dt) {
    if (!scene || !(dt >= 0.0 && dt <= 3600.0)) {
        return BW_ERROR_ARGUMENT;
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_ticks now = scene_ticks(scene);
    const bw_ticks end = now + bw_ticks_from(dt * bw_world_time_scale(scene->binding.world));
    if (end > now) {
        bw_scene_targets_move(&scene->targets, (bw_span){now, end});
        bw_scene_fields_move(&scene->fields, (bw_span){now, end});
        steer_player(scene, bw_target_move);
    }
    for (const bw_model_cue *entry; (entry = take_due(scene, &scene->next_timed, end)) != NULL;) {
        if (!waits_for_step_end(entry)) {
            play_cue(scene, entry, bw_seconds_from(bw_later(bw_ticks_from(entry->time) - now, 0)));
        }
    }
    scene->step_start = now;
    await_change(scene, scene->next_settled);
    bw_scripts_step(&scene->scripts, dt);
    bw_float_mode_leave(host);
    return BW_OK;
}

bw_result bw_scene_after_step(bw_scene *scene) {
    if (!scene) {
        return BW_ERROR_ARGUMENT;
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_ticks now = scene_ticks(scene);
    bw_scripts_report(&scene->scripts);
    for (const bw_model_cue *entry; (entry = take_due(scene, &scene->next_settled, now)) != NULL;) {
        if (waits_for_step_end(entry)) {
            play_cue(scene, entry, 0.0);
        }
        finish_change(scene, (uint32_t)(entry - scene->cues));
    }
    bw_float_mode_leave(host);
    return BW_OK;
}

bw_result bw_scene_step(bw_scene *scene, double dt) {
    if (!scene) {
        return BW_ERROR_ARGUMENT;
    }
    (void)bw_scene_before_step(scene, dt); // The world refuses a bad `dt` too, and says why.
    const bw_result result = bw_world_step(scene->binding.world, dt);
    return result == BW_OK ? bw_scene_after_step(scene) : result;
}

bw_result bw_scene_resync(bw_scene *scene) {
    if (!scene) {
        return BW_ERROR_ARGUMENT;
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_ticks now = scene_ticks(scene);
    call_off_changes(scene);
    scene->next_timed = 0;
    while (take_due(scene, &scene->next_timed, now)) {
    }
    scene->next_settled = scene->next_timed;
    bw_float_mode_leave(host);
    return BW_OK;
}

/// Whether an emitter has the type and the age that one which a cue started would have by now.
static bool is_started_by(const bw_scene *scene, const bw_model_cue *entry,
                          const bw_emitter_state *state) {
    const double age = bw_scene_time(scene) - entry->time + entry->cue.fire.age;
    if (fabs(state->age - age) >= 1e-6) {
        return false;
    }
    const bw_emitter_type_id type =
        bw_set_find_emitter_type(scene->binding.world, scene->binding.file->set, entry->cue.name);
    return BW_SAME_ID(type, state->type);
}

static void adopt_emitter(bw_scene *scene, bw_emitter_id emitter) {
    bw_emitter_state state;
    if (bw_emitter_get(scene->binding.world, emitter, &state) != BW_OK) {
        return;
    }
    for (uint32_t i = 0; i < scene->next_timed; i++) {
        bw_emitter_id *own = &scene->emitters[i];
        if (BW_SAME_ID(*own, emitter)) {
            return;
        }
        if (scene->cues[i].cue.kind == BW_CUE_EMITTER &&
            !bw_emitter_is_alive(scene->binding.world, *own) &&
            is_started_by(scene, &scene->cues[i], &state)) {
            *own = emitter;
            return;
        }
    }
}

bw_result bw_scene_resume(bw_scene *scene, double seconds) {
    if (!scene || !(seconds >= 0.0 && seconds <= BW_MAX_MAGNITUDE)) {
        return BW_ERROR_ARGUMENT;
    }
    // A save does not say which of its emitters were the scene's, for bw_scene_stop to end.
    const size_t count = bw_emitters_list(scene->binding.world, NULL, 0);
    bw_emitter_id *emitters = calloc(count + 1, sizeof *emitters);
    if (!emitters) {
        return BW_ERROR_CAPACITY;
    }
    (void)bw_emitters_list(scene->binding.world, emitters, count);
    const bw_float_mode host = bw_float_mode_enter();
    scene->start = bw_ticks_from(bw_world_time(scene->binding.world)) - bw_ticks_from(seconds);
    const bw_result result = bw_scene_resync(scene);
    for (size_t i = 0; i < count; i++) {
        adopt_emitter(scene, emitters[i]);
    }
    bw_float_mode_leave(host);
    free(emitters);
    return result;
}

bw_scene_def bw_scene_def_default(void) {
    return (bw_scene_def){0};
}

static bool choose_pattern(bw_scene *scene, const char *name, bw_mistakes *mistakes) {
    const bw_file *file = scene->binding.file;
    const bw_lookup *names = &file->names[BW_SECTION_PATTERNS];
    const uint32_t number = bw_lookup_find(names, name);
    if (number == BW_NOT_FOUND) {
        return bw_mistake_unknown_name(mistakes, BW_FILE_START, "pattern", name, names);
    }
    scene->pattern_cue = (bw_model_cue){.cue.name = file->patterns[number].def.name,
                                        .cue.fire = bw_fire_def_default(),
                                        .cue.kind = BW_CUE_PATTERN,
                                        .time_scale = 1.0,
                                        .place = file->patterns[number].place};
    scene->cues = &scene->pattern_cue;
    scene->cue_count = 1;
    return true;
}

static bool find_player(bw_scene *scene, bw_mistakes *mistakes) {
    const char *name = scene->def.player;
    scene->player = name ? bw_scene_find_target(scene, name) : (bw_target_id){0};
    return !name || scene->player.generation != 0 ||
           bw_mistake_unknown_name(mistakes, BW_FILE_START, "target", name,
                                   &scene->binding.file->names[BW_SECTION_TARGETS]);
}

static bool open_scene(bw_scene *scene, bw_mistakes *mistakes) {
    const bw_model_scene *model = &scene->binding.file->scene;
    scene->start = world_ticks(scene);
    scene->host_time_scale = bw_world_time_scale(scene->binding.world);
    scene->cues = bw_store_take(&scene->store, model->cue_count, sizeof *scene->cues);
    scene->cue_count = model->cue_count;
    scene->emitters = bw_store_take(&scene->store, model->cue_count + 1, sizeof *scene->emitters);
    scene->is_waiting = bw_store_take(&scene->store, model->cue_count + 1, sizeof(bool));
    if (!bw_scene_targets_open(&scene->targets, scene->binding, &scene->store) ||
        !scene->emitters || !scene->is_waiting || !scene->cues) {
        return bw_mistake_memory(mistakes, BW_FILE_START);
    }
    for (uint32_t i = 0; i < model->cue_count; i++) {
        scene->cues[i] = model->cues[i];
        bw_bound_numbers(scene->binding, model->cues[i].home, sizeof *model->cues, 0.0,
                         &scene->cues[i]);
    }
    bw_model_sort_cues(scene->cues, scene->cue_count);
    if (!(scene->def.pattern ? choose_pattern(scene, scene->def.pattern, mistakes)
                             : bw_scene_targets_create(&scene->targets, mistakes) &&
                                   bw_scene_fields_create(&scene->fields, scene->binding,
                                                          &scene->store, mistakes))) {
        return false;
    }
    if (!find_player(scene, mistakes) ||
        !bw_scripts_open(&scene->scripts, scene->binding, &scene->def, mistakes)) {
        return false;
    }
    steer_player(scene, bw_target_teleport);
    if (model->time_scale != 1.0) {
        (void)bw_world_set_time_scale(scene->binding.world, model->time_scale);
    }
    for (const bw_model_cue *entry; (entry = take_due(scene, &scene->next_timed, 0)) != NULL;) {
        play_cue(scene, entry, 0.0);
    }
    scene->next_settled = scene->next_timed;
    return true;
}

bw_scene *bw_scene_start(const bw_file *file, bw_world *world, const bw_scene_def *def,
                         bw_file_error *error) {
    bw_mistakes mistakes = bw_mistakes_begin(file ? file->name : NULL, error);
    if (!bw_binding_check((bw_binding){file, world}, &mistakes)) {
        return NULL;
    }
    bw_scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        bw_mistake_memory(&mistakes, BW_FILE_START);
        return NULL;
    }
    scene->binding = (bw_binding){file, world};
    scene->def = def ? *def : bw_scene_def_default();
    const bw_float_mode host = bw_float_mode_enter();
    const bool is_open = open_scene(scene, &mistakes);
    bw_float_mode_leave(host);
    if (!is_open) {
        bw_scene_stop(scene);
        return NULL;
    }
    return scene;
}

void bw_scene_stop(bw_scene *scene) {
    if (!scene) {
        return;
    }
    bw_world *world = scene->binding.world;
    for (uint32_t i = 0; i < scene->next_timed; i++) {
        if (bw_emitter_is_alive(world, scene->emitters[i])) {
            (void)bw_emitter_stop(world, scene->emitters[i]);
        }
    }
    call_off_changes(scene);
    bw_scene_fields_close(&scene->fields);
    bw_scene_targets_close(&scene->targets);
    if (scene->binding.file->scene.time_scale != 1.0) {
        (void)bw_world_set_time_scale(world, scene->host_time_scale);
    }
    bw_scripts_close(&scene->scripts);
    bw_store_free(&scene->store);
    free(scene);
}

bw_bulletml_runner *bw_scene_bulletml_runner(const bw_scene *scene) {
    return scene ? scene->scripts.runner : NULL;
}

bw_target_id bw_scene_find_target(const bw_scene *scene, const char *name) {
    return scene ? bw_scene_targets_find(&scene->targets, name) : (bw_target_id){0};
}

const char *bw_scene_target_name(const bw_scene *scene, bw_target_id target) {
    return scene ? bw_scene_targets_name(&scene->targets, target) : NULL;
}

const char *bw_scene_part_name(const bw_scene *scene, bw_part_id part) {
    return scene ? bw_scene_targets_part_name(&scene->targets, part) : NULL;
}
