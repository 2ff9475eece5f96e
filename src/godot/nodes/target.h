// BulletweaveTarget2D and BulletweaveTarget3D: what bullets hit.
#ifndef BW_GODOT_TARGET_H
#define BW_GODOT_TARGET_H

#include "world_state.h"

extern const gd_class target_class;

/// The type of an option that names a target.
#define TARGET_OR_ID GD_OBJECT_OR_ID, 0, "BulletweaveTarget#D"

/// The id of a target node in `world`, or an id that a script holds. Otherwise a null id.
bw_target_id target_id_of(const world_node *world, gd_value node_or_id);

/// The id of a target node that must be in `world`, which is ready or null. Reports one that is
/// not, and gives a null id.
bw_target_id target_id_now(const world_node *world, gd_value node);

#endif
