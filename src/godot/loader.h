// Loads .yaml files that are attack files as resources.
#ifndef BW_GODOT_LOADER_H
#define BW_GODOT_LOADER_H

#include "binding/class.h"

extern const gd_class loader_class;

#endif
