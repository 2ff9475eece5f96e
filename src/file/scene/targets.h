// The targets of a scene that is being played, with their parts and meshes.
#ifndef BW_FILE_SCENE_TARGETS_H
#define BW_FILE_SCENE_TARGETS_H

#include "base/maths.h"
#include "base/ticks.h"
#include "file/binding.h"

typedef struct bw_scene_targets {
    bw_binding binding;
    bw_target_id *ids; ///< By their numbers in the file, as are the parts and meshes.
    bw_part_id *parts;
    bw_mesh_id *meshes;
    uint32_t target_count;                   ///< How many have been created.
    uint32_t *target_numbers, *part_numbers; ///< The reverse: by an id's index.
    uint32_t target_slots, part_slots;
} bw_scene_targets;

/// The rotation about the axis by `factor` times the angle.
bw_rotation bw_axis_angle_rotation(bw_axis_angle turn, double factor);

/// The transform along a trajectory, `time` seconds into the scene.
bw_transform bw_trajectory_at(const bw_trajectory *trajectory, double time);

/// Whether a trajectory of the file may ever leave its start.
bool bw_trajectory_moves(const bw_file *file, const bw_trajectory *trajectory);

/// Takes the faces of a flat box far from its plane, so that it has an inside there. `box` is the
/// file's shape at `home`, with its formulas worked out. A length that has one is never deepened.
void bw_deepen_flat_box(const bw_file *file, const bw_shape *home, bw_shape *box);

/// Takes memory for the targets from `store`, and creates none yet. Close them either way.
bool bw_scene_targets_open(bw_scene_targets *targets, bw_binding binding, bw_store *store);

/// Creates them all in the world, where they are at time 0.
bool bw_scene_targets_create(bw_scene_targets *targets, bw_mistakes *mistakes);

/// Moves them during a coming step, in the scene's time, to where they are at its end. A target
/// that the host has removed, or that has flown out of range, is left alone.
void bw_scene_targets_move(const bw_scene_targets *targets, bw_span step);

/// Removes from the world those that are left.
void bw_scene_targets_close(const bw_scene_targets *targets);

// Each turns an id in the file's defs into the world's. A null id stays null.

bw_target_id bw_scene_targets_id(const bw_scene_targets *targets, bw_target_id id);
bw_part_id bw_scene_targets_part_id(const bw_scene_targets *targets, bw_part_id id);

// These serve bw_scene_find_target, bw_scene_target_name and bw_scene_part_name.

bw_target_id bw_scene_targets_find(const bw_scene_targets *targets, const char *name);
const char *bw_scene_targets_name(const bw_scene_targets *targets, bw_target_id target);
const char *bw_scene_targets_part_name(const bw_scene_targets *targets, bw_part_id part);

#endif
