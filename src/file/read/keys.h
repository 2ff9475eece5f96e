// The readers of each part of a file, and their tables of keys, which the JSON Schema repeats.
#ifndef BW_FILE_KEYS_H
#define BW_FILE_KEYS_H

#include "file/read/expressions.h"

extern const bw_keys bw_file_keys, bw_preview_keys, bw_variation_keys;
extern const bw_keys bw_bullet_keys, bw_pierce_keys, bw_bounce_keys, bw_child_keys;
extern const bw_keys bw_pattern_keys, bw_path_keys, bw_keyframe_keys, bw_mesh_file_keys;
extern const bw_keys bw_layer_keys[]; ///< By bw_layer_kind, then one with no name.
extern const bw_keys bw_emitter_keys, bw_phase_keys, bw_beam_keys;
extern const bw_keys bw_scene_keys, bw_bounds_keys, bw_target_keys, bw_part_keys, bw_capsule_keys;
extern const bw_keys bw_cue_keys, bw_cancel_keys, bw_bulletml_keys;
extern const bw_keys bw_trait_keys, bw_change_keys, bw_order_keys, bw_field_keys, bw_graze_keys;

/// By bw_heading, then null.
extern const char *const bw_heading_words[];

/// Reads the whole document into `reader->file`.
void bw_read_document(bw_file_reader *reader, const bw_yaml *root);

/// Whether a file of this name is BulletML.
bool bw_is_bulletml_name(const char *name);

/// Makes `reader->file` one that plays this BulletML in its own coordinates, as the bullets of its
/// labels.
void bw_read_bulletml_file(bw_file_reader *reader, const void *text, size_t size);

// Each of these reads the definition called `name`.

/// `rank`, from 0 to below 1, says which of the types of one `draw_order` is on top.
void bw_read_bullet(bw_file_reader *reader, const bw_yaml *node, const char *name, float rank,
                    bw_model_bullet *bullet);
void bw_read_pattern(bw_file_reader *reader, const bw_yaml *node, const char *name,
                     bw_pattern_def *def);
void bw_read_emitter(bw_file_reader *reader, const bw_yaml *node, const char *name,
                     bw_emitter_def *def);
/// Returns its formulas.
const char *bw_read_beam(bw_file_reader *reader, const bw_yaml *node, const char *name,
                         bw_beam_def *def);
void bw_read_bulletml(bw_file_reader *reader, const bw_yaml *node, const char *name,
                      bw_model_bulletml *model);

/// Reads a bullet's `changes`.
void bw_read_changes(bw_file_reader *reader, const bw_yaml *node, bw_bullet_def *def);

/// Finishes the traits of the bullet whose map, `node`, has been read.
void bw_read_traits(bw_file_reader *reader, const bw_yaml *node, bw_model_bullet *bullet);

/// Finishes the `every` and `count` of a timed child or change, which `what` names.
void bw_read_repeats(bw_file_reader *reader, const bw_yaml *map, const char *what, double *every,
                     uint32_t *count);

/// It picks every active bullet, and does nothing.
bw_model_order bw_model_order_default(void);

/// Reads a `change` of many bullets, whose `bullets` may list `most_types`, and adds it to the
/// file's orders.
void bw_read_order(bw_file_reader *reader, const bw_yaml *node, uint32_t most_types,
                   bw_model_order *order);

void bw_read_cancel(bw_file_reader *reader, const bw_yaml *node, bw_filter *filter);

/// Reads the key `bullets` of `map`, if it has that.
void bw_read_filter_types(bw_file_reader *reader, const bw_yaml *map, uint32_t limit,
                          bw_filter *filter);

/// Reads an item of a pattern's `layers`.
void bw_read_layer(bw_file_reader *reader, const bw_yaml *item, bw_layer *layer);

/// Gives a mesh layer the paths of the mesh that the map `node` names.
void bw_read_mesh_paths(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer);

/// Adds the mesh that `node` names to the scene's, unless it is there already.
bw_mesh_id bw_read_mesh_shape(bw_file_reader *reader, const bw_yaml *node);

/// Reads the one shape among the keys of `map`, if it has any.
void bw_read_shape(bw_file_reader *reader, const bw_yaml *map, bool is_required, bw_shape *shape);

void bw_read_targets(bw_file_reader *reader, const bw_yaml *node);

/// Warns of a group that has no members and looks like a slip. It may be the host's own.
void bw_check_groups(bw_file_reader *reader);

void bw_read_fields(bw_file_reader *reader, const bw_yaml *node);

/// Writes the id of the part of `target` that `node` names.
void bw_read_part_name(bw_file_reader *reader, const bw_yaml *node, bw_target_id target,
                       bw_part_id *part);

/// The keys of a bw_trajectory, which is the `trajectory` of `type`.
#define BW_TRAJECTORY_RULES(type)                                                                  \
    {"position", BW_MEMBER(type, trajectory.position), BW_VECTOR},                                 \
        {"velocity", BW_MEMBER(type, trajectory.velocity), BW_VECTOR}, {                           \
        "rotation", BW_MEMBER(type, trajectory.rotation), BW_MAP(bw_rotation_keys)                 \
    }

extern const bw_keys bw_rotation_keys, bw_spin_keys, bw_move_keys;

/// At the origin and at rest.
bw_trajectory bw_trajectory_default(void);

/// Reads the scene, or if `node` is null makes the one that plays the first emitter or pattern.
void bw_read_scene(bw_file_reader *reader, const bw_yaml *node);

#endif
