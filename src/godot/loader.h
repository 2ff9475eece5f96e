// Loads .yaml files that are attack files as resources.
#ifndef BW_GODOT_LOADER_H
#define BW_GODOT_LOADER_H

#include "binding/class.h"

extern const gd_class loader_class;

/// Whether a path ends as those of attack files do.
bool is_yaml_path(gd_value path);

#endif
