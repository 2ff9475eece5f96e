// The props of a scene that is being played: its targets, with their parts and meshes.
#ifndef BW_FILE_PROPS_H
#define BW_FILE_PROPS_H

#include "base/maths.h"
#include "binding.h"

typedef struct bw_props {
    bw_binding binding;
    bw_target_id *targets; ///< By their numbers in the file, as are the parts and meshes.
    bw_part_id *parts;
    bw_mesh_id *meshes;
    uint32_t target_count;                   ///< That have been created.
    uint32_t *target_numbers, *part_numbers; ///< By the index of an id in the world.
    uint32_t target_slots, part_slots;
} bw_props;

/// The rotation by `factor` times a turning's angle.
bw_rotation bw_turning_rotation(bw_turning turning, double factor);

/// Where a placement has got to, `time` seconds into the scene.
bw_transform bw_placement_at(const bw_placement *placement, double time);

/// Takes memory for the props from `store`, and creates none yet. Close them either way.
bool bw_props_open(bw_props *props, bw_binding binding, bw_store *store);

/// Creates them all in the world, where they are at time 0.
bool bw_props_create(bw_props *props, bw_mistakes *mistakes);

/// Moves them during the next step to where they are at `time`. A target that the host has removed,
/// or that has flown out of range, is left alone.
void bw_props_move(const bw_props *props, double time);

/// Removes from the world those that are left.
void bw_props_close(const bw_props *props);

// Each turns an id in the file's defs into the world's. A null id stays null.

bw_target_id bw_props_target(const bw_props *props, bw_target_id id);
bw_part_id bw_props_part(const bw_props *props, bw_part_id id);

// As their namesakes in scene.h.

bw_target_id bw_props_find_target(const bw_props *props, const char *name);
const char *bw_props_target_name(const bw_props *props, bw_target_id target);
const char *bw_props_part_name(const bw_props *props, bw_part_id part);

#endif
