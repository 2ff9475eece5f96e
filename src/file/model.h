// What a file says, held as the core's own defs.
//
// Nothing here belongs to a world yet. An id's index is the number of a name in the file, and bit k
// of a group mask is the file's k-th group; a bw_binding turns both into a world's.
#ifndef BW_FILE_MODEL_H
#define BW_FILE_MODEL_H

#include "base/expressions/live_numbers.h"
#include "file/mistakes.h"
#include "file/storage.h"

#include <bulletweave/bulletweave.h>
#include <bulletweave/file.h>
#include <bulletweave/scene.h>

/// The core has no flat boxes, but a 2D file gives a box two lengths.
#define BW_THINNEST_BOX 1e-7F

/// The kinds of name in a file. The first seven are those of bw_file_list.
typedef enum bw_section {
    BW_SECTION_BULLETS,
    BW_SECTION_PATTERNS,
    BW_SECTION_EMITTERS,
    BW_SECTION_PARAMETERS,
    BW_SECTION_ASSETS,
    BW_SECTION_BULLETML,
    BW_SECTION_WARNINGS,
    BW_SECTION_BEAMS,
    BW_SECTION_TARGETS,
    BW_SECTION_GROUPS,
    BW_SECTION_COUNT,
} bw_section;

/// A number that is an expression with names in it. Its member holds a first value.
typedef struct bw_model_formula {
    const void *member; ///< Where it was read to.
    const bw_term *terms;
    bw_number_type type;
    double low, high, unit;
} bw_model_formula;

typedef struct bw_model_bullet {
    bw_bullet_def def;
    bw_look look; ///< What the def points to, as are the traits.
    bw_bullet_traits traits;
    bw_file_bullet info;
    bw_place place;
} bw_model_bullet;

/// The `change` of a phase, a `fire` entry or a field: effects for the bullets that a filter picks.
typedef struct bw_model_order {
    bw_filter filter;
    bw_effects effects;
    bool is_once; ///< It is a `fire` entry's.
} bw_model_order;

typedef struct bw_model_pattern {
    bw_pattern_def def;
    bw_place place;
} bw_model_pattern;

typedef struct bw_model_emitter {
    bw_emitter_def def;
    bw_place place;
} bw_model_emitter;

typedef struct bw_model_bulletml {
    bw_bulletml *compiled;
    bw_bulletml_info info;
    bw_bullet_type_id bullet;
    bw_bulletml_label labels[BW_BULLETML_MAX_LABELS];
    uint32_t label_count;
    bw_place place;
} bw_model_bulletml;

typedef struct bw_model_parameter {
    double value;
    bw_place place;
} bw_model_parameter;

typedef struct bw_model_mesh {
    bw_mesh_def def;
    bw_place place;
} bw_model_mesh;

/// A turn about an axis: an angle, or an angle a second.
typedef struct bw_axis_angle {
    bw_vec3 axis;
    double angle;
} bw_axis_angle;

/// Where a target, a part, a field or a `fire` entry starts, and how it moves.
typedef struct bw_trajectory {
    bw_vec3 position;
    bw_vec3 velocity;
    bw_vec3 move; ///< Only of a target or a field.
    bw_axis_angle rotation;
    bw_axis_angle spin;
} bw_trajectory;

typedef struct bw_model_part {
    const char *name;
    bw_part_def def;
    bw_trajectory trajectory;
    bw_place place;
    const struct bw_model_part
        *home; ///< Where it was read, which is where its formulas have their members.
} bw_model_part;

typedef struct bw_model_target {
    const char *name;
    bw_target_def def;
    double invulnerable; ///< For so many seconds from the start.
    bw_trajectory trajectory;
    bw_place place;
    uint32_t first_part, part_count; ///< In the scene's parts.
} bw_model_target;

typedef struct bw_model_field {
    bw_field_def def;
    bw_model_order order; ///< Its filter's types and teams are the whole field's.
    bw_trajectory trajectory;
    bw_place place;
} bw_model_field;

typedef struct bw_model_setting {
    bw_parameter_id parameter;
    double value;
} bw_model_setting;

/// The extra keys of a `fire` entry that plays BulletML.
typedef struct bw_model_script {
    double scale, rank, rand_min, rand_max;
    bw_vec3 aim;
    bool has_aim;
} bw_model_script;

/// A `fire` entry.
typedef struct bw_model_cue {
    bw_cue cue;
    bw_trajectory trajectory;
    double time;
    double time_scale;
    bw_beam_id beam;
    bw_bulletml_pattern_id bulletml;
    bw_model_script script;
    const bw_model_order *order; ///< Of a change, or of a cancel, which has only its filter.
    const bw_model_setting *settings;
    uint32_t setting_count;
    bw_place place;
    const struct bw_model_cue *home; ///< As for a part.
} bw_model_cue;

typedef struct bw_model_scene {
    bw_world_def world; ///< Its axes, bounds, seed and policy.
    double time_scale;
    bw_model_target *targets;
    bw_model_field *fields;
    bw_model_cue *cues; ///< In order of time.
    bw_array parts;     ///< Of bw_model_part.
    bw_array meshes;    ///< Of bw_model_mesh.
    uint32_t target_count, field_count, cue_count;
} bw_model_scene;

struct bw_file {
    bw_store store;
    const char *name;
    char set[BW_MAX_NAME + 1]; ///< The name of its set of definitions in a world.
    bw_lookup names[BW_SECTION_COUNT];
    bw_model_bullet *bullets;
    bw_model_pattern *patterns;
    bw_model_emitter *emitters;
    bw_model_parameter *parameters;
    bw_beam_def *beams;
    bw_model_bulletml *bulletml;
    bw_model_scene scene;
    bw_preview preview;
    bw_array formulas;       ///< Of bw_model_formula.
    bw_array orders;         ///< Of pointers to each bw_model_order that has effects.
    size_t definition_bytes; ///< How much of a world's heap its definitions take.
};

static inline uint32_t bw_section_count(const bw_file *file, bw_section section) {
    return bw_lookup_count(&file->names[section]);
}

static inline const char *bw_section_name(const bw_file *file, bw_section section, size_t number) {
    return bw_lookup_name(&file->names[section], number);
}

/// Puts cues in order of time, and then in the file's.
void bw_model_sort_cues(bw_model_cue *cues, uint32_t count);

/// A def with room for the file's definitions, given the bytes that they take.
bw_world_def bw_model_definitions_def(const bw_file *file, size_t definition_bytes);

/// Installs the file in a scratch world, so that the core checks what the readers do not, and
/// sets `definition_bytes`.
bool bw_model_validate(bw_file *file, bw_mistakes *mistakes);

#endif
