// The effects that a dictionary can have on bullets.
#ifndef BW_GODOT_CHANGE_H
#define BW_GODOT_CHANGE_H

#include "world_state.h"

/// Reads the keys that a file's `changes` have too. Reports a mistake.
bool read_effects(world_node *self, gd_value dictionary, bw_effects *effects);

#endif
