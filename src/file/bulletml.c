// Calls bulletweave::bulletml, in builds that have it.
#include "file/bulletml.h"

#include <stdlib.h>

static const bw_model_bulletml *find_model(const bw_file *file, const char *name) {
    const uint32_t number =
        file ? bw_lookup_find(&file->names[BW_SECTION_BULLETML], name) : BW_NOT_FOUND;
    return number != BW_NOT_FOUND ? &file->bulletml[number] : NULL;
}

bw_bulletml_info bw_file_bulletml_info(const bw_file *file, const char *name) {
    const bw_model_bulletml *model = find_model(file, name);
    return model ? model->info : (bw_bulletml_info){0};
}

bw_bulletml_pattern_def bw_file_bulletml_pattern(const bw_file *file, const bw_world *world,
                                                 const char *name, bw_bulletml_label *labels) {
    const bw_model_bulletml *model = find_model(file, name);
    if (!model || !labels) {
        return (bw_bulletml_pattern_def){0};
    }
    for (uint32_t i = 0; i < model->label_count; i++) {
        const char *bullet = file->bullets[model->labels[i].bullet.index].def.name;
        labels[i] = (bw_bulletml_label){model->labels[i].label,
                                        bw_set_find_bullet_type(world, file->set, bullet)};
    }
    return (bw_bulletml_pattern_def){
        .file = model->compiled,
        .labels = labels,
        .bullet =
            bw_set_find_bullet_type(world, file->set, file->bullets[model->bullet.index].def.name),
        .label_count = model->label_count};
}

#ifndef BW_HAS_BULLETML

bool bw_bulletml_model_compile(bw_model_bulletml *model, const char *path, const void *text,
                               size_t size, bw_mistakes *mistakes) {
    (void)path, (void)text, (void)size;
    return bw_mistake(mistakes, model->place, "this build has no expat, so it reads no BulletML");
}

void bw_bulletml_models_free(bw_file *file) {
    (void)file;
}

bool bw_scripts_open(bw_scripts *scripts, bw_binding binding, const bw_scene_def *hooks,
                     bw_mistakes *mistakes) {
    (void)scripts, (void)binding, (void)hooks, (void)mistakes;
    return true;
}

void bw_scripts_play(bw_scripts *scripts, const bw_model_cue *entry, bw_cue cue) {
    (void)scripts, (void)entry, (void)cue;
}

void bw_scripts_step(const bw_scripts *scripts, double dt) {
    (void)scripts, (void)dt;
}

void bw_scripts_report(const bw_scripts *scripts) {
    (void)scripts;
}

void bw_scripts_close(bw_scripts *scripts) {
    (void)scripts;
}

#else

#include "base/maths.h"

/// A runner gets fewer scripts than its world has bullets, if those would take more than this.
#define MAX_RUNNER_BYTES ((size_t)96 << 20)
#define FRAME_SECONDS (1.0 / 60.0)

bool bw_bulletml_model_compile(bw_model_bulletml *model, const char *path, const void *text,
                               size_t size, bw_mistakes *mistakes) {
    bw_file_error error;
    model->compiled = bw_bulletml_parse(path, text, size, &error);
    model->info = bw_bulletml_get_info(model->compiled);
    if (!model->compiled && !bw_mistakes_any(mistakes)) {
        mistakes->result = (bw_result)error.code;
        if (mistakes->error) {
            *mistakes->error = error;
        }
    }
    return model->compiled != NULL;
}

void bw_bulletml_models_free(bw_file *file) {
    for (uint32_t i = 0; file->bulletml && i < bw_section_count(file, BW_SECTION_BULLETML); i++) {
        bw_bulletml_free(file->bulletml[i].compiled);
    }
}

/// Besides the file, it has the default room for patterns and emitters that the host may add.
static bw_bulletml_runner_def runner_def(bw_binding binding) {
    const bw_file *file = binding.file;
    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETML); i++) {
        def.max_patterns++;
        const uint32_t needed = file->bulletml[i].info.stack_size;
        def.stack_size = needed > def.stack_size ? needed : def.stack_size;
    }
    uint64_t scripts = bw_world_get_def(binding.world).max_bullets;
    for (uint32_t i = 0; i < file->scene.cue_count; i++) {
        const bw_model_cue *entry = &file->scene.cues[i];
        if (entry->cue.kind == BW_CUE_BULLETML) {
            def.max_emitters++;
            scripts += 1 + file->bulletml[entry->bulletml.index].info.top_actions;
        }
    }
    def.max_scripts = (uint32_t)(scripts < 1U << 24 ? scripts : 1U << 24);
    while (def.max_scripts > 64 && bw_bulletml_runner_memory_size(&def) > MAX_RUNNER_BYTES) {
        def.max_scripts -= def.max_scripts / 8;
    }
    return def;
}

static bool report(const bw_scripts *scripts, bw_place place, bw_mistakes *mistakes) {
    const bw_error *refusal = bw_bulletml_runner_last_error(scripts->runner);
    return bw_mistake_result(mistakes, place, (bw_result)refusal->code, refusal->message);
}

/// The def of pattern `number`, with the types that its names have now.
static bw_bulletml_pattern_def pattern_def(bw_binding binding, uint32_t number,
                                           bw_bulletml_label *labels) {
    return bw_file_bulletml_pattern(binding.file, binding.world,
                                    bw_section_name(binding.file, BW_SECTION_BULLETML, number),
                                    labels);
}

static bool add_pattern(bw_scripts *scripts, uint32_t number) {
    bw_bound_script *bound = &scripts->patterns[number];
    const bw_bulletml_pattern_def def = pattern_def(scripts->binding, number, bound->labels);
    bound->bullet = def.bullet;
    bound->id = bw_bulletml_pattern_create(scripts->runner, &def);
    return bound->id.generation != 0;
}

/// Makes a pattern again if reloads have removed one of its types, and all are back.
static void refresh_pattern(bw_scripts *scripts, uint32_t number) {
    const bw_bound_script *bound = &scripts->patterns[number];
    bw_bulletml_label labels[BW_BULLETML_MAX_LABELS];
    const bw_bulletml_pattern_def def = pattern_def(scripts->binding, number, labels);
    bool has_all = def.bullet.generation != 0;
    bool is_current = BW_SAME_ID(def.bullet, bound->bullet);
    for (uint32_t i = 0; i < def.label_count; i++) {
        has_all = has_all && labels[i].bullet.generation != 0;
        is_current = is_current && BW_SAME_ID(labels[i].bullet, bound->labels[i].bullet);
    }
    if (has_all && !is_current) {
        (void)bw_bulletml_pattern_remove(scripts->runner, bound->id);
        (void)add_pattern(scripts, number);
    }
}

bool bw_scripts_open(bw_scripts *scripts, bw_binding binding, const bw_scene_def *hooks,
                     bw_mistakes *mistakes) {
    const bw_file *file = binding.file;
    const uint32_t count = bw_section_count(file, BW_SECTION_BULLETML);
    if (count == 0) {
        return true;
    }
    const bw_bulletml_runner_def def = runner_def(binding);
    const size_t size = bw_bulletml_runner_memory_size(&def);
    scripts->binding = binding;
    scripts->hooks = hooks;
    scripts->memory = malloc(size);
    scripts->patterns = calloc(count, sizeof *scripts->patterns);
    if (!scripts->memory || !scripts->patterns) {
        return bw_mistake_memory(mistakes, file->bulletml->place);
    }
    scripts->runner = bw_bulletml_runner_init(binding.world, &def, scripts->memory, size);
    for (uint32_t i = 0; i < count; i++) {
        if (!add_pattern(scripts, i)) {
            return report(scripts, file->bulletml[i].place, mistakes);
        }
    }
    return true;
}

static void warn(const bw_scripts *scripts, bw_place place) {
    if (scripts->hooks->on_refusal) {
        bw_file_error warning;
        bw_mistakes mistakes = bw_mistakes_begin(scripts->binding.file->name, &warning);
        report(scripts, place, &mistakes);
        scripts->hooks->on_refusal(scripts->hooks->context, &warning);
    }
}

/// The script's screen lies in a pattern's XY, with X to the right and Y up.
static bw_bulletml_start_def start_def(const bw_world *world, const bw_model_script *script,
                                       const bw_cue *cue) {
    const bw_world_def axes = bw_world_get_def(world);
    const bw_rotation turn = bw_pose_from(&cue->fire.transform).rotation;
    const bw_vec right = bw_vec_from(axes.forward);
    return (bw_bulletml_start_def){
        .position = cue->fire.transform.position,
        .right = bw_vec3_from(bw_rotate(turn, right)),
        .down = bw_vec3_from(bw_rotate(turn, bw_cross(right, bw_vec_from(axes.up)))),
        .aim = script->aim,
        .scale = script->scale,
        .rank = script->rank,
        .rand_min = script->rand_min,
        .rand_max = script->rand_max,
        .delay = cue->delay,
        .user_data = cue->fire.user_data,
        .attach_to = cue->fire.attach_to,
        .target = cue->fire.target,
        .shooter = cue->fire.shooter,
        .team = cue->fire.team,
        .has_aim = script->has_aim};
}

void bw_scripts_play(bw_scripts *scripts, const bw_model_cue *entry, bw_cue cue) {
    const bw_scene_def *hooks = scripts->hooks;
    refresh_pattern(scripts, entry->bulletml.index);
    const bw_bulletml_pattern_id pattern = scripts->patterns[entry->bulletml.index].id;
    bw_bulletml_start_def start = start_def(scripts->binding.world, &entry->script, &cue);
    cue.bulletml = &start;
    const bool is_taken = hooks->on_cue && hooks->on_cue(hooks->context, &cue);
    if (!is_taken && bw_bulletml_start(scripts->runner, pattern, &start).generation == 0) {
        warn(scripts, entry->place);
    }
}

void bw_scripts_step(const bw_scripts *scripts, double dt) {
    if (scripts->runner) {
        (void)bw_bulletml_runner_step(scripts->runner, dt);
    }
}

void bw_scripts_report(const bw_scripts *scripts) {
    const bw_bulletml_stats stats = bw_bulletml_runner_stats(scripts->runner);
    if (stats.refused > 0 || stats.runaways > 0) {
        warn(scripts, scripts->binding.file->bulletml->place);
    }
}

/// A new bullet rests until the runner's next frame, so this stops the scripts and runs that frame.
static void launch_resting_bullets(const bw_scripts *scripts) {
    bw_world *world = scripts->binding.world;
    for (uint32_t i = 0; i < bw_section_count(scripts->binding.file, BW_SECTION_BULLETML); i++) {
        (void)bw_bulletml_pattern_remove(scripts->runner, scripts->patterns[i].id);
    }
    const double time_scale = bw_world_time_scale(world);
    (void)bw_world_set_time_scale(world, 1.0);
    // If the first step leaves its frame to an interrupt, the second catches up on it.
    (void)bw_bulletml_runner_step(scripts->runner, FRAME_SECONDS);
    (void)bw_bulletml_runner_step(scripts->runner, FRAME_SECONDS);
    (void)bw_world_set_time_scale(world, time_scale);
}

static void do_nothing(void *context) {
    (void)context;
}

void bw_scripts_close(bw_scripts *scripts) {
    if (bw_bulletml_runner_stats(scripts->runner).scripts > 0) {
        launch_resting_bullets(scripts);
    }
    if (scripts->runner) {
        // Takes back the runner's interrupt of a step that has not come.
        bw_interrupt never = bw_interrupt_default();
        never.call = do_nothing;
        never.context = scripts->runner;
        (void)bw_world_interrupt(scripts->binding.world, &never);
    }
    free(scripts->memory);
    free(scripts->patterns);
}

#endif
