// What a scene takes at its peak, and the def of a world that has room for that.
#include "file/capacity/estimator.h"

#include <stdlib.h>

#define DEFAULT_LONGEST_STEP 0.25

/// What scripts fire cannot be known without running them. A scene's BulletML gets room for this
/// many bullets, and for so many more in each second, which is ten times what games have used.
#define SCRIPT_BULLETS 32768.0
#define SCRIPT_BULLETS_A_SECOND 16384.0

#define SPARE_PASSAGES 16384.0
/// Beyond one for each bullet. Few scenes have all their bullets inside many targets at once.
#define MOST_FURTHER_PASSAGES 2097152.0

static load cue_load(estimator *estimate, const bw_model_cue *entry) {
    load fired = {0};
    if (entry->cue.kind == BW_CUE_PATTERN) {
        fired = bw_pattern_load(estimate, entry->cue.pattern, 0.0);
    } else if (entry->cue.kind == BW_CUE_EMITTER) {
        fired = bw_emitter_load(estimate, entry->cue.emitter);
    } else if (entry->cue.kind == BW_CUE_BULLET) {
        fired = bw_type_load(estimate, entry->cue.bullet);
    } else if (entry->cue.kind == BW_CUE_BEAM) {
        fired = bw_beam_load(estimate, &estimate->file->beams[entry->beam.index]);
    }
    fired.span = estimate->is_untimed || entry->time_scale < 1.0 ? INFINITY : fired.span;
    fired.amount.of[EMITTERS] += 1.0; // It waits for its moment as an emitter.
    return fired;
}

static int compare_spans(const void *left, const void *right) {
    const load *a = left;
    const load *b = right;
    return (a->span > b->span) - (a->span < b->span);
}

/// The most that the entries which overlap take together. `endings` has room for a load for each.
static usage scene_peak(estimator *estimate, double last_time, load *endings) {
    const bw_model_scene *scene = &estimate->file->scene;
    uint32_t count = 0;
    for (;
         count < scene->cue_count && (estimate->is_untimed || scene->cues[count].time <= last_time);
         count++) {
        endings[count] = cue_load(estimate, &scene->cues[count]);
        endings[count].span += scene->cues[count].time + 2.0 * estimate->step;
    }
    qsort(endings, count, sizeof *endings, compare_spans);
    usage now = {{0}};
    usage peak = now;
    for (uint32_t begun = 0, ended = 0; begun < count; begun++) {
        for (; ended < begun && endings[ended].span < scene->cues[begun].time; ended++) {
            for (size_t i = 0; i < POOL_COUNT; i++) {
                now.of[i] -= now.of[i] < HUGE_VAL ? endings[ended].amount.of[i] : 0.0;
            }
        }
        now = plus(now, cue_load(estimate, &scene->cues[begun]).amount, 1.0);
        peak = each(fmax, peak, now);
    }
    return peak;
}

/// Finds the values that the scene gives parameters, and how far ahead it starts anything.
static void find_cue_ranges(estimator *estimate, const double *parameters) {
    const bw_file *file = estimate->file;
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_PARAMETERS); i++) {
        const double value = parameters ? parameters[i] : file->parameters[i].value;
        estimate->parameters[i] = (range){value, value};
    }
    double oldest = 0.0;
    double fastest = 1.0;
    for (uint32_t i = 0; i < file->scene.cue_count; i++) {
        const bw_model_cue *entry = &file->scene.cues[i];
        const bw_model_cue *home = entry->home ? entry->home : entry;
        for (uint32_t k = 0; k < entry->setting_count; k++) {
            range *values = &estimate->parameters[entry->settings[k].parameter.index];
            const range set =
                bw_range_drawn(estimate, &entry->settings[k].value, entry->settings[k].value, 0.0);
            *values = (range){fmin(values->low, set.low), fmax(values->high, set.high)};
        }
        const bw_fire_def *fire = &entry->cue.fire;
        estimate->first_volley =
            fmax(estimate->first_volley,
                 bw_range_drawn(estimate, &home->cue.fire.volley, fire->volley, 0.0).high);
        oldest = fmax(oldest, bw_range_drawn(estimate, &home->cue.fire.age, fire->age, 0.0).high);
        fastest =
            fmax(fastest, bw_range_drawn(estimate, &home->time_scale, entry->time_scale, 0.0).high);
        estimate->is_untimed |= bw_model_find_formula(file, &home->time, 1) ||
                                bw_model_find_formula(file, &home->time_scale, 1);
    }
    estimate->seconds = estimate->seconds * fastest + oldest;
}

static void find_paces(estimator *estimate) {
    const bw_model_scene *scene = &estimate->file->scene;
    estimate->slowest = estimate->fastest = 1.0;
    for (uint32_t i = 0; i < scene->field_count; i++) {
        estimate->slowest *= fmin(LEAST(scene->fields[i].def.time_scale), 1.0);
        estimate->fastest *= fmax(MOST(scene->fields[i].def.time_scale), 1.0);
    }
}

static usage script_usage(estimator *estimate) {
    load heaviest = {0};
    for (uint32_t i = 0; i < bw_section_count(estimate->file, BW_SECTION_BULLETML); i++) {
        const bw_model_bulletml *model = &estimate->file->bulletml[i];
        heaviest = either(heaviest, bw_type_load(estimate, model->bullet));
        for (uint32_t k = 0; k < model->label_count; k++) {
            heaviest = either(heaviest, bw_type_load(estimate, model->labels[k].bullet));
        }
    }
    const double seconds = fmin(estimate->seconds, heaviest.span);
    const double bullets = SCRIPT_BULLETS + SCRIPT_BULLETS_A_SECOND * seconds;
    const bool is_endless = times(heaviest.amount.of[BULLETS], bullets) > 1 << 20;
    return scaled(heaviest.amount, is_endless ? INFINITY : bullets);
}

static usage estimate_usage(estimator *estimate, const double *parameters) {
    const bw_file *file = estimate->file;
    const double last_time = estimate->seconds;
    bw_store scratch = {0};
    load *endings = bw_store_take(&scratch, file->scene.cue_count, sizeof *endings);
    estimate->types =
        bw_store_take(&scratch, bw_section_count(file, BW_SECTION_BULLETS), sizeof(known_load));
    estimate->emitters =
        bw_store_take(&scratch, bw_section_count(file, BW_SECTION_EMITTERS), sizeof(known_flow));
    usage peak = endless;
    if (endings && estimate->types && estimate->emitters) {
        find_cue_ranges(estimate, parameters);
        find_paces(estimate);
        peak = plus(scene_peak(estimate, last_time, endings), script_usage(estimate), 1.0);
        for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_PATTERNS); i++) {
            peak = each(fmax, peak, bw_pattern_load(estimate, (bw_pattern_id){i, 1}, 0.0).amount);
        }
    }
    bw_store_free(&scratch);
    return peak;
}

static uint32_t capacity_of(usage peak, pool which) {
    static const double when_endless[POOL_COUNT] = {1 << 20, 1 << 21, 1 << 18,
                                                    1 << 20, 1 << 12, 1 << 12};
    static const double most[POOL_COUNT] = {1 << 24, 1 << 26, 1 << 22, 1 << 24, 1 << 16, 1 << 20};
    const double needed = peak.of[which] < HUGE_VAL ? peak.of[which] : when_endless[which];
    return (uint32_t)bw_clamp(ceil(needed), 1.0, most[which]);
}

static size_t definition_bytes(const bw_file *file) {
    const bw_model_mesh *meshes = file->scene.meshes.items;
    size_t bytes = file->definition_bytes + 1024; // The scene's meshes are a set with a name.
    for (size_t i = 0; i < file->scene.meshes.count; i++) {
        bytes += bw_mesh_memory_size(meshes[i].def.triangle_count);
    }
    return bytes;
}

/// Bullets that fade out for k of their lifetimes leave up to k + 1 fades for each that is alive.
static uint32_t fading_for(const estimator *estimate, uint32_t bullets) {
    const bw_file *file = estimate->file;
    double lifetimes = 0.0;
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETS); i++) {
        const bw_model_bullet *bullet = &file->bullets[i];
        lifetimes = fmax(lifetimes, ceil(MOST(bullet->look.fade_out) /
                                         fmax(bw_stay_of(estimate, &bullet->def).low, 1e-6)));
    }
    return lifetimes > 0.0 ? (uint32_t)fmin((lifetimes + 1.0) * bullets, 1 << 21) : BW_AUTO;
}

/// The most targets and parts that one bullet remembers at once: those that it has grazed, and
/// those that it is passing through.
static double passages_of_a_bullet(const estimator *estimate) {
    const bw_file *file = estimate->file;
    double most = 0.0;
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETS); i++) {
        most = fmax(most, MOST(file->bullets[i].def.pierce.count));
    }
    for (uint32_t i = 0; i < file->scene.target_count; i++) {
        most += MOST(file->scene.targets[i].def.graze_radius) > 0.0;
    }
    return fmin(most, (double)file->scene.target_count + (double)file->scene.parts.count);
}

/// The automatic pool has one passage for each bullet, and some to spare. A larger one spares as
/// many.
static uint32_t passages_for(const estimator *estimate, const bw_world_def *def) {
    const double further =
        fmin((passages_of_a_bullet(estimate) - 1.0) * def->max_bullets, MOST_FURTHER_PASSAGES);
    const double spare = SPARE_PASSAGES + 16.0 * (def->max_targets + def->max_parts);
    return further > SPARE_PASSAGES ? (uint32_t)(def->max_bullets + further + spare) : BW_AUTO;
}

bw_world_def bw_file_world_def_for(const bw_file *file, double seconds, double longest_step,
                                   const double *parameters) {
    if (!file) {
        return bw_world_def_default();
    }
    const double time_scale = file->scene.time_scale;
    estimator estimate = {.file = file};
    estimate.step = fmax(times(longest_step, time_scale), BW_MIN_INTERVAL);
    estimate.seconds = seconds < BW_FOREVER ? times(seconds, time_scale) + 1e-6 : INFINITY;
    const usage peak = estimate_usage(&estimate, parameters);
    bw_world_def def = bw_model_definitions_def(file, definition_bytes(file));
    def.max_bullets = capacity_of(peak, BULLETS);
    def.max_fading = fading_for(&estimate, def.max_bullets);
    def.max_nodes = capacity_of(peak, NODES);
    def.max_attacks = capacity_of(peak, ATTACKS);
    // It takes no memory, so it also allows for a chain of children within one step.
    const uint32_t children = capacity_of(peak, CHILDREN);
    def.max_child_attacks = children > 4096 ? children : 4096;
    def.max_beams = capacity_of(peak, BEAMS);
    def.max_emitters = capacity_of(peak, EMITTERS);
    def.max_targets = file->scene.target_count ? file->scene.target_count : 1;
    def.max_fields = file->scene.field_count ? file->scene.field_count : 1;
    def.max_parts = file->scene.parts.count ? (uint32_t)file->scene.parts.count : 1;
    def.max_passages = passages_for(&estimate, &def);
    return def;
}

bw_world_def bw_file_world_def(const bw_file *file, double seconds) {
    return bw_file_world_def_for(file, seconds, DEFAULT_LONGEST_STEP, NULL);
}
