// Reading a scene: its settings and its `fire` entries.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CUES = 262144 };

static const char *const policies[] = {"refuse", "recycle", NULL};

const bw_keys bw_bounds_keys = {
    "bounds",
    (const bw_rule[]){{"min", BW_OTHER, BW_REQUIRED}, {"max", BW_OTHER, BW_REQUIRED}, {0}}, NULL};

const bw_keys bw_scene_keys = {
    "scene",
    (const bw_rule[]){
        {"targets", BW_OTHER},
        {"fields", BW_OTHER},
        {"fire", BW_OTHER},
        {"forward", BW_MEMBER(bw_model_scene, world.forward), BW_AXIS},
        {"up", BW_MEMBER(bw_model_scene, world.up), BW_AXIS},
        {"bounds", BW_OTHER},
        {"seed", BW_MEMBER(bw_model_scene, world.seed), BW_NUMBER(bw_user_number)},
        {"when_full", BW_MEMBER(bw_model_scene, world.when_full), BW_CHOICE(policies)},
        {"time_scale", BW_MEMBER(bw_model_scene, time_scale), BW_NUMBER(bw_time_scale_number)},
        {0},
    },
    NULL};

#define MEMBER(member) BW_MEMBER(bw_model_cue, member)

const bw_keys bw_cue_keys = {
    "fire",
    (const bw_rule[]){
        {"pattern", MEMBER(cue.pattern), BW_REFERENCE(BW_SECTION_PATTERNS)},
        {"emitter", MEMBER(cue.emitter), BW_REFERENCE(BW_SECTION_EMITTERS)},
        {"bullet", MEMBER(cue.bullet), BW_REFERENCE(BW_SECTION_BULLETS)},
        {"beam", MEMBER(beam), BW_REFERENCE(BW_SECTION_BEAMS)},
        {"cancel", BW_OTHER},
        {"change", BW_OTHER},
        {"set", BW_OTHER},
        {"bulletml", MEMBER(bulletml), BW_REFERENCE(BW_SECTION_BULLETML)},
        {"time", MEMBER(time), BW_NUMBER(bw_not_negative)},
        BW_TRAJECTORY_RULES(bw_model_cue),
        {"attach", MEMBER(cue.fire.attach_to), BW_REFERENCE(BW_SECTION_TARGETS)},
        {"attach_part", BW_OTHER},
        {"shooter", MEMBER(cue.fire.shooter), BW_REFERENCE(BW_SECTION_TARGETS)},
        {"target", MEMBER(cue.fire.target), BW_REFERENCE(BW_SECTION_TARGETS)},
        {"target_part", BW_OTHER},
        {"team", MEMBER(cue.fire.team), BW_NUMBER(bw_team_number)},
        {"age", MEMBER(cue.fire.age), BW_NUMBER(bw_not_negative)},
        {"volley", MEMBER(cue.fire.volley), BW_NUMBER(bw_whole)},
        {"time_scale", MEMBER(time_scale), BW_NUMBER(bw_time_scale_number)},
        {"user_data", MEMBER(cue.fire.user_data), BW_NUMBER(bw_user_number)},
        {"scale", MEMBER(script.scale), BW_NUMBER(bw_positive)},
        {"rank", MEMBER(script.rank), BW_NUMBER(bw_share)},
        {"rand", MEMBER(script.rand_min), BW_NUMBER(bw_share)},
        {"aim", MEMBER(script.aim), BW_VECTOR},
        {0},
    },
    NULL};

/// By bw_cue_kind.
static const char *const cue_kinds[] = {"pattern", "emitter",  "bullet", "beam", "cancel",
                                        "set",     "bulletml", "change", NULL};

static bw_model_cue default_cue(uint32_t index, bw_place place) {
    return (bw_model_cue){.cue = {.name = "", .fire = bw_fire_def_default(), .index = index},
                          .trajectory = bw_trajectory_default(),
                          .time_scale = 1.0,
                          .script = {.scale = 1.0, .rank = 0.5, .rand_max = 1.0},
                          .place = place};
}

/// Refuses keys that don't apply to this kind of entry. `keys` is ordered so that each kind takes
/// those before its `first_refused`, and none from there on.
static void check_cue_keys(bw_file_reader *reader, const bw_yaml *node, bw_cue_kind kind) {
    static const char *const keys[] = {
        "position", "rotation",    "velocity",    "shooter", "target", "team",       "user_data",
        "attach",   "attach_part", "target_part", "age",     "volley", "time_scale", NULL};
    static const char *const script_keys[] = {"scale", "rank", "rand", "aim", NULL};
    static const struct {
        size_t first_refused;
        const char *what;
    } kinds[] = {{13, "a pattern"},
                 {12, "an emitter"},
                 {7, "a bullet"},
                 {11, "a beam"},
                 {2, "a cancel"},
                 {0, "a 'set'"},
                 [BW_CUE_CHANGE] = {2, "a change"}};
    bw_read_none_of(reader, node, keys + kinds[kind].first_refused, kinds[kind].what);
    bw_read_none_of(reader, node, script_keys, kinds[kind].what);
}

static void read_script(bw_file_reader *reader, const bw_yaml *node, bw_model_script *script) {
    static const char *const others[] = {"velocity", "attach_part", "target_part", "age",
                                         "volley",   "time_scale",  NULL};
    bw_read_none_of(reader, node, others, "BulletML");
    script->rand_max = bw_yaml_get(node, "rand") ? script->rand_min : script->rand_max;
    script->has_aim = bw_yaml_get(node, "aim") != NULL;
}

static void read_cue_part(bw_file_reader *reader, const bw_yaml *cue, const char *key,
                          const char *target_key, bw_target_id target, bw_part_id *part) {
    const bw_yaml *node = bw_yaml_get(cue, key);
    if (node && target.generation == 0) {
        bw_mistake(reader->mistakes, node->place, "'%s' needs '%s' to name its target", key,
                   target_key);
    } else if (node) {
        bw_read_part_name(reader, node, target, part);
    }
}

/// Reads what a `cancel` or a `change` picks, and what a change does to it.
static const bw_model_order *read_order(bw_file_reader *reader, const bw_yaml *node,
                                        bool is_change) {
    bw_model_order *order = bw_read_take(reader, node, 1, sizeof *order);
    if (!order) {
        return NULL;
    }
    *order = bw_model_order_default();
    order->is_once = true;
    if (is_change) {
        bw_read_order(reader, bw_yaml_get(node, "change"), BW_MAX_FILTER_TYPES, order);
    } else {
        bw_read_cancel(reader, bw_yaml_get(node, "cancel"), &order->filter);
    }
    if (order->filter.region.kind == BW_SHAPE_NONE) {
        bw_warn_no_effect(reader, node, "position rotation",
                          is_change ? "on a 'change' with no shape"
                                    : "on a 'cancel' with no shape");
    }
    return order;
}

static void read_settings(bw_file_reader *reader, const bw_yaml *node, bw_model_cue *entry) {
    entry->setting_count = bw_read_length(reader, node, "set", BW_YAML_MAP, BW_MAX_PARAMETERS);
    bw_model_setting *settings = bw_read_take(reader, node, entry->setting_count, sizeof *settings);
    for (uint32_t i = 0; settings && i < entry->setting_count; i++) {
        const bw_yaml *name = bw_yaml_key(node, i);
        bw_read_reference(reader, name, "set", BW_SECTION_PARAMETERS, &settings[i].parameter);
        BW_READ_MEMBER(reader, bw_yaml_value(node, i), name->text, &bw_any_number,
                       settings[i].value);
    }
    entry->settings = settings;
}

static void read_cue(bw_file_reader *reader, const bw_yaml *node, bw_model_cue *entry) {
    bw_cue *cue = &entry->cue;
    bw_fire_def *fire = &cue->fire;
    bw_read_map(reader, node, "fire", &bw_cue_keys, entry);
    bw_check_rotation_keys(reader, node);
    cue->kind = bw_read_one_of(reader, node, cue_kinds, true);
    if (cue->kind == BW_NOT_FOUND) {
        return;
    }
    if (cue->kind == BW_CUE_BULLETML) {
        read_script(reader, node, &entry->script);
    } else {
        check_cue_keys(reader, node, (bw_cue_kind)cue->kind);
    }
    read_cue_part(reader, node, "attach_part", "attach", fire->attach_to, &fire->attach_part);
    read_cue_part(reader, node, "target_part", "target", fire->target, &fire->target_part);
    const bw_yaml *subject = bw_yaml_get(node, cue_kinds[cue->kind]);
    if (cue->kind == BW_CUE_CANCEL || cue->kind == BW_CUE_CHANGE) {
        entry->order = read_order(reader, node, cue->kind == BW_CUE_CHANGE);
    } else if (cue->kind == BW_CUE_SET) {
        read_settings(reader, subject, entry);
    } else {
        cue->name = bw_read_keep(reader, subject, subject->text);
    }
}

static int compare_cues(const void *left, const void *right) {
    const bw_model_cue *a = left;
    const bw_model_cue *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->cue.index > b->cue.index) - (a->cue.index < b->cue.index);
}

void bw_model_sort_cues(bw_model_cue *cues, uint32_t count) {
    qsort(cues, count, sizeof *cues, compare_cues);
}

static void take_cue_formulas(bw_file_reader *reader, bw_model_cue *entry) {
    const uint32_t names = BW_USES(PARAMETER) | BW_USES(RANDOM);
    const bw_holders holders[] = {BW_SCENE_HOLDERS(&entry->script.rand_min, 1, 0),
                                  BW_SCENE_HOLDERS(entry, 1, names),
                                  BW_SCENE_HOLDERS(entry->order, entry->order != NULL, names),
                                  BW_SCENE_HOLDERS(entry->settings, entry->setting_count, names)};
    (void)bw_take_formulas(reader, holders, sizeof holders / sizeof *holders);
    entry->home = entry;
}

static void read_cues(bw_file_reader *reader, const bw_yaml *node, bw_model_scene *scene) {
    scene->cue_count = bw_read_length(reader, node, "fire", BW_YAML_LIST, MAX_CUES);
    scene->cues = bw_read_take(reader, node, scene->cue_count, sizeof *scene->cues);
    for (uint32_t i = 0; i < scene->cue_count && !bw_read_failed(reader); i++) {
        scene->cues[i] = default_cue(i, node->items[i].place);
        read_cue(reader, &node->items[i], &scene->cues[i]);
        take_cue_formulas(reader, &scene->cues[i]);
    }
    if (!bw_read_failed(reader)) {
        bw_model_sort_cues(scene->cues, scene->cue_count);
    }
}

/// Corners of two numbers leave z unbounded.
static void read_bounds(bw_file_reader *reader, const bw_yaml *node, bw_world_def *world) {
    if (!node || !bw_read_map(reader, node, "bounds", &bw_bounds_keys, NULL)) {
        return;
    }
    const float largest = (float)BW_MAX_MAGNITUDE;
    const bw_vec3 min = bw_read_vector(reader, bw_yaml_get(node, "min"), "min", -largest);
    const bw_vec3 max = bw_read_vector(reader, bw_yaml_get(node, "max"), "max", largest);
    if (min.x > max.x || min.y > max.y || min.z > max.z) {
        bw_mistake(reader->mistakes, node->place,
                   "the bounds' 'min' must not be above their 'max'");
    }
    world->has_bounds = true;
    world->bounds_min = min;
    world->bounds_max = max;
}

static void check_axes(bw_file_reader *reader, const bw_yaml *node, const bw_world_def *world) {
    const bw_yaml *up = bw_yaml_get(node, "up");
    const bw_yaml *axis = up ? up : bw_yaml_get(node, "forward");
    bw_error error;
    if (axis && !bw_read_failed(reader) && bw_world_def_check(world, &error) != BW_OK) {
        const char *after_call = strchr(error.message, ' ');
        bw_mistake(reader->mistakes, axis->place, "%s",
                   after_call ? after_call + 1 : error.message);
    }
}

static void play_first_bulletml(const bw_file *file, bw_model_scene *scene) {
    if (bw_section_count(file, BW_SECTION_BULLETML) > 0) {
        scene->cue_count = 1;
        *scene->cues = default_cue(0, file->bulletml->place);
        scene->cues->cue.kind = BW_CUE_BULLETML;
        scene->cues->cue.name = bw_section_name(file, BW_SECTION_BULLETML, 0);
    }
}

static void play_first(bw_file_reader *reader, bw_model_scene *scene) {
    const bw_file *file = reader->file;
    const bool has_emitter = bw_section_count(file, BW_SECTION_EMITTERS) > 0;
    scene->cues = bw_read_take(reader, NULL, 1, sizeof *scene->cues);
    if (bw_read_failed(reader)) {
        return;
    }
    if (!has_emitter && bw_section_count(file, BW_SECTION_PATTERNS) == 0) {
        play_first_bulletml(file, scene);
        return;
    }
    scene->cue_count = 1;
    *scene->cues = default_cue(0, has_emitter ? file->emitters->place : file->patterns->place);
    bw_cue *cue = &scene->cues->cue;
    cue->kind = has_emitter ? BW_CUE_EMITTER : BW_CUE_PATTERN;
    cue->name = has_emitter ? file->emitters->def.name : file->patterns->def.name;
    cue->emitter.generation = has_emitter;
    cue->pattern.generation = !has_emitter;
}

void bw_read_scene(bw_file_reader *reader, const bw_yaml *node) {
    bw_model_scene *scene = &reader->file->scene;
    scene->world = bw_world_def_default();
    scene->time_scale = 1.0;
    if (!node || node->kind == BW_YAML_EMPTY) {
        play_first(reader, scene);
    } else if (bw_read_map(reader, node, "scene", &bw_scene_keys, scene)) {
        check_axes(reader, node, &scene->world);
        read_bounds(reader, bw_yaml_get(node, "bounds"), &scene->world);
        bw_read_targets(reader, bw_yaml_get(node, "targets"));
        bw_read_fields(reader, bw_yaml_get(node, "fields"));
        read_cues(reader, bw_yaml_get(node, "fire"), scene);
        if (!bw_read_failed(reader)) {
            bw_check_groups(reader);
        }
    }
}
