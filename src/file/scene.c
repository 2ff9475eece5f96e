// Plays a file's scene: moves its targets, and hands its `fire` entries to the world on time.
#include "base/float_mode.h"
#include "base/maths.h"
#include "base/ticks.h"
#include "bulletml.h"

#include <stdlib.h>

struct bw_scene {
    bw_binding binding;
    bw_scene_def def;
    bw_store store;
    bw_target_id *targets; ///< By their numbers in the file, as are the parts and meshes.
    bw_part_id *parts;
    bw_mesh_id *meshes;
    uint32_t target_count; ///< That have been created.
    bw_model_cue lone_cue; ///< Stands for the file's when one pattern is played.
    const bw_model_cue *cues;
    bw_emitter_id *emitters; ///< That each cue started, if any.
    uint32_t cue_count;
    uint32_t next_timed;   ///< The first cue that has not been offered to a coming step.
    uint32_t next_settled; ///< The first that has not been looked at after a step.
    uint32_t *target_numbers, *part_numbers; ///< By the index of an id in the world.
    uint32_t target_slots, part_slots;
    bw_scripts scripts;
    bw_ticks start;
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

static bw_rotation rotation_of(bw_turning turning, double factor) {
    const bw_vec axis = bw_unit_or(bw_vec_from(turning.axis), bw_vec_of(0.0, 0.0, 1.0));
    return bw_rotation_about(axis, turning.angle * factor);
}

static bw_transform transform_at(const bw_placement *placement, double time) {
    const bw_pose pose = {
        bw_add_scaled(bw_vec_from(placement->position), bw_vec_from(placement->velocity), time),
        bw_rotation_mul(rotation_of(placement->spin, time), rotation_of(placement->rotation, 1.0))};
    return bw_transform_from(pose);
}

static bool moves(const bw_placement *placement) {
    return !bw_vec3_is_zero(placement->velocity) || placement->spin.angle != 0.0;
}

static bw_shape bound_shape(const bw_scene *scene, bw_shape shape) {
    return shape.kind == BW_SHAPE_MESH ? bw_shape_mesh(scene->meshes[shape.mesh.index]) : shape;
}

static void mesh_set_name(const bw_scene *scene, char name[BW_MAX_NAME + 1]) {
    bw_binding_set_name(name, "scene of ", scene->binding.file->name);
}

static bool create_meshes(bw_scene *scene, bw_mistakes *mistakes) {
    bw_world *world = scene->binding.world;
    const bw_growing *list = &scene->binding.file->scene.meshes;
    const bw_model_mesh *meshes = list->items;
    char name[BW_MAX_NAME + 1];
    mesh_set_name(scene, name);
    if (bw_set_begin(world, name) != BW_OK) {
        return bw_mistake_refusal(mistakes, meshes->place, world, "set", name);
    }
    for (size_t i = 0; i < list->count; i++) {
        scene->meshes[i] = bw_mesh_create(world, &meshes[i].def);
        if (scene->meshes[i].generation == 0) {
            bw_mistake_refusal(mistakes, meshes[i].place, world, "a mesh of the", name);
            (void)bw_set_cancel(world);
            return false;
        }
    }
    return bw_set_commit(world) == BW_OK ||
           bw_mistake_refusal(mistakes, meshes->place, world, "set", name);
}

static bool create_part(bw_scene *scene, bw_target_id target, uint32_t number,
                        bw_mistakes *mistakes) {
    const bw_model_part *part = (bw_model_part *)scene->binding.file->scene.parts.items + number;
    bw_part_def def = part->def;
    def.shape = bound_shape(scene, def.shape);
    def.transform = transform_at(&part->placement, 0.0);
    const bw_part_id id = bw_part_create(scene->binding.world, target, &def);
    if (id.generation == 0) {
        return bw_mistake_refusal(mistakes, part->place, scene->binding.world, "part", part->name);
    }
    scene->parts[number] = id;
    scene->part_numbers[id.index] = number;
    return true;
}

static bool create_target(bw_scene *scene, const bw_model_target *target, bw_mistakes *mistakes) {
    bw_target_def def = target->def;
    def.shape = bound_shape(scene, def.shape);
    def.groups = bw_bound_groups(scene->binding, def.groups);
    def.transform = transform_at(&target->placement, 0.0);
    const bw_target_id id = bw_target_create(scene->binding.world, &def);
    if (id.generation == 0) {
        return bw_mistake_refusal(mistakes, target->place, scene->binding.world, "target",
                                  target->name);
    }
    scene->target_numbers[id.index] = scene->target_count;
    scene->targets[scene->target_count++] = id;
    for (uint32_t i = 0; i < target->part_count; i++) {
        if (!create_part(scene, id, target->first_part + i, mistakes)) {
            return false;
        }
    }
    return true;
}

static bool create_targets(bw_scene *scene, bw_mistakes *mistakes) {
    const bw_model_scene *model = &scene->binding.file->scene;
    bool is_created = model->meshes.count == 0 || create_meshes(scene, mistakes);
    for (uint32_t i = 0; is_created && i < model->target_count; i++) {
        is_created = create_target(scene, &model->targets[i], mistakes);
    }
    return is_created;
}

/// A target that the host has removed, or that has flown out of range, is left alone.
static void move_targets(const bw_scene *scene, double time) {
    bw_world *world = scene->binding.world;
    const bw_model_scene *model = &scene->binding.file->scene;
    const bw_model_part *parts = model->parts.items;
    for (uint32_t i = 0; i < scene->target_count; i++) {
        const bw_model_target *target = &model->targets[i];
        if (!bw_target_is_alive(world, scene->targets[i])) {
            continue;
        }
        if (moves(&target->placement)) {
            (void)bw_target_move(world, scene->targets[i], transform_at(&target->placement, time));
        }
        for (uint32_t k = target->first_part; k < target->first_part + target->part_count; k++) {
            if (moves(&parts[k].placement)) {
                (void)bw_part_move(world, scene->parts[k], transform_at(&parts[k].placement, time));
            }
        }
    }
}

static bw_target_id bound_target(const bw_scene *scene, bw_target_id id) {
    return id.generation ? scene->targets[id.index] : id;
}

static bw_part_id bound_part(const bw_scene *scene, bw_part_id id) {
    return id.generation ? scene->parts[id.index] : id;
}

static bw_cue bound_cue(const bw_scene *scene, const bw_model_cue *entry, double delay) {
    bw_cue cue = entry->cue;
    bw_fire_def *fire = &cue.fire;
    cue.delay = delay;
    cue.time_scale = (float)entry->time_scale;
    fire->transform = transform_at(&entry->placement, 0.0);
    fire->velocity = entry->placement.velocity;
    fire->attach_to = bound_target(scene, fire->attach_to);
    fire->attach_part = bound_part(scene, fire->attach_part);
    fire->shooter = bound_target(scene, fire->shooter);
    fire->target = bound_target(scene, fire->target);
    fire->target_part = bound_part(scene, fire->target_part);
    cue.bullet = bw_bound_bullet(scene->binding, cue.bullet);
    if (cue.kind == BW_CUE_PATTERN) {
        cue.pattern = bw_pattern_find(scene->binding.world, cue.name);
    } else if (cue.kind == BW_CUE_EMITTER) {
        cue.emitter = bw_emitter_type_find(scene->binding.world, cue.name);
    } else if (cue.kind == BW_CUE_BULLET) {
        const bw_rotation rotation = rotation_of(entry->placement.rotation, 1.0);
        fire->velocity = bw_vec3_from(bw_rotate(rotation, bw_vec_from(fire->velocity)));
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
    const bw_beam_def beam =
        bw_bound_beam(scene->binding, &scene->binding.file->beams[entry->beam.index]);
    return bw_beam_fire_after(world, &beam, &cue->fire, cue->delay);
}

static bool fire_attack_now(const bw_scene *scene, const bw_model_cue *entry, bw_cue cue) {
    bw_world *world = scene->binding.world;
    const double lateness = bw_seconds_from(scene_ticks(scene) - bw_ticks_from(entry->time));
    cue.fire.age += lateness * entry->time_scale;
    const bw_attack_id attack = bw_attack_fire(world, cue.pattern, &cue.fire);
    if (entry->time_scale != 1.0 && bw_attack_is_alive(world, attack)) {
        return bw_attack_set_time_scale(world, attack, entry->time_scale) == BW_OK;
    }
    return attack.generation != 0;
}

static void cancel_bullets(const bw_scene *scene, const bw_model_cue *entry, const bw_cue *cue) {
    bw_filter filter = *entry->filter;
    filter.transform = cue->fire.transform;
    filter.type = bw_bound_bullet(scene->binding, filter.type);
    (void)bw_bullets_cancel(scene->binding.world, &filter);
}

static bool set_parameters(const bw_scene *scene, const bw_model_cue *entry) {
    for (uint32_t i = 0; i < entry->setting_count; i++) {
        const bw_parameter_id id = bw_bound_parameter(scene->binding, entry->settings[i].parameter);
        if (bw_parameter_set(scene->binding.world, id, entry->settings[i].value) != BW_OK) {
            return false;
        }
    }
    return true;
}

/// False if the world refuses it.
static bool perform(bw_scene *scene, const bw_model_cue *entry, const bw_cue *cue) {
    if (cue->kind == BW_CUE_CANCEL) {
        cancel_bullets(scene, entry, cue);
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

static void play_cue(bw_scene *scene, const bw_model_cue *entry, double delay) {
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
    return entry->cue.kind == BW_CUE_CANCEL || entry->cue.kind == BW_CUE_SET ||
           entry->time_scale != 1.0;
}

/// The cue numbered `*next`, which moves on, if that is due by `end`; or else null.
static const bw_model_cue *take_due(const bw_scene *scene, uint32_t *next, bw_ticks end) {
    const bool is_due = *next < scene->cue_count && bw_ticks_from(scene->cues[*next].time) <= end;
    return is_due ? &scene->cues[(*next)++] : NULL;
}

bw_result bw_scene_before_step(bw_scene *scene, double dt) {
    if (!scene || !(dt >= 0.0 && dt <= 3600.0)) {
        return BW_ERROR_ARGUMENT;
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_ticks now = scene_ticks(scene);
    const bw_ticks end = now + bw_ticks_from(dt * bw_world_time_scale(scene->binding.world));
    if (end > now) {
        move_targets(scene, bw_seconds_from(end));
    }
    for (const bw_model_cue *entry; (entry = take_due(scene, &scene->next_timed, end)) != NULL;) {
        if (!waits_for_step_end(entry)) {
            play_cue(scene, entry, bw_seconds_from(bw_later(bw_ticks_from(entry->time) - now, 0)));
        }
    }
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
    for (const bw_model_cue *entry; (entry = take_due(scene, &scene->next_settled, now)) != NULL;) {
        if (waits_for_step_end(entry)) {
            play_cue(scene, entry, 0.0);
        }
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

bw_scene_def bw_scene_def_default(void) {
    return (bw_scene_def){0};
}

static bool choose_lone_pattern(bw_scene *scene, const char *name, bw_mistakes *mistakes) {
    const bw_file *file = scene->binding.file;
    const bw_lookup *names = &file->names[BW_SECTION_PATTERNS];
    const uint32_t number = bw_lookup_find(names, name);
    if (number == BW_NOT_FOUND) {
        return bw_mistake_unknown_name(mistakes, BW_FILE_START, "pattern", name, names);
    }
    scene->lone_cue = (bw_model_cue){.cue.name = file->patterns[number].def.name,
                                     .cue.fire = bw_fire_def_default(),
                                     .cue.kind = BW_CUE_PATTERN,
                                     .time_scale = 1.0,
                                     .place = file->patterns[number].place};
    scene->cues = &scene->lone_cue;
    scene->cue_count = 1;
    return true;
}

static bool take_memory(bw_scene *scene) {
    const bw_model_scene *model = &scene->binding.file->scene;
    const bw_world_def world = bw_world_get_def(scene->binding.world);
    bw_store *store = &scene->store;
    scene->target_slots = model->target_count ? world.max_targets : 0;
    scene->part_slots = model->parts.count ? world.max_parts : 0;
    scene->targets = bw_store_take(store, model->target_count, sizeof *scene->targets);
    scene->parts = bw_store_take(store, model->parts.count, sizeof *scene->parts);
    scene->meshes = bw_store_take(store, model->meshes.count + 1, sizeof *scene->meshes);
    scene->emitters = bw_store_take(store, model->cue_count + 1, sizeof *scene->emitters);
    scene->target_numbers = bw_store_take(store, scene->target_slots, sizeof(uint32_t));
    scene->part_numbers = bw_store_take(store, scene->part_slots, sizeof(uint32_t));
    return scene->targets && scene->parts && scene->meshes && scene->emitters &&
           scene->target_numbers && scene->part_numbers;
}

static bool open_scene(bw_scene *scene, bw_mistakes *mistakes) {
    const bw_model_scene *model = &scene->binding.file->scene;
    scene->start = world_ticks(scene);
    scene->host_time_scale = bw_world_time_scale(scene->binding.world);
    scene->cues = model->cues;
    scene->cue_count = model->cue_count;
    if (!take_memory(scene)) {
        return bw_mistake_memory(mistakes, BW_FILE_START);
    }
    if (!(scene->def.pattern ? choose_lone_pattern(scene, scene->def.pattern, mistakes)
                             : create_targets(scene, mistakes))) {
        return false;
    }
    if (!bw_scripts_open(&scene->scripts, scene->binding, &scene->def, mistakes)) {
        return false;
    }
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
    for (uint32_t i = 0; i < scene->target_count; i++) {
        if (bw_target_is_alive(world, scene->targets[i])) {
            (void)bw_target_remove(world, scene->targets[i]);
        }
    }
    if (scene->meshes && scene->meshes[0].generation != 0) {
        char name[BW_MAX_NAME + 1];
        mesh_set_name(scene, name);
        (void)bw_set_remove(world, name);
    }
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
    if (!scene) {
        return (bw_target_id){0};
    }
    const uint32_t number = bw_lookup_find(&scene->binding.file->names[BW_SECTION_TARGETS], name);
    return number < scene->target_count ? scene->targets[number] : (bw_target_id){0};
}

const char *bw_scene_target_name(const bw_scene *scene, bw_target_id target) {
    if (!scene || target.generation == 0 || target.index >= scene->target_slots) {
        return NULL;
    }
    const uint32_t number = scene->target_numbers[target.index];
    const bw_target_id own = scene->targets[number];
    const bool is_own = own.index == target.index && own.generation == target.generation;
    return is_own ? scene->binding.file->scene.targets[number].name : NULL;
}

const char *bw_scene_part_name(const bw_scene *scene, bw_part_id part) {
    if (!scene || part.generation == 0 || part.index >= scene->part_slots) {
        return NULL;
    }
    const uint32_t number = scene->part_numbers[part.index];
    const bw_part_id own = scene->parts[number];
    const bw_model_part *parts = scene->binding.file->scene.parts.items;
    return own.index == part.index && own.generation == part.generation ? parts[number].name : NULL;
}
