// BulletweaveField2D and BulletweaveField3D.
#ifndef BW_GODOT_FIELD_H
#define BW_GODOT_FIELD_H

#include "binding/class.h"
#include "simulation.h"

extern const gd_class field_class;

/// Removes what a node that is gone had in a snapshot.
void field_discard(simulation *sim, gd_value saved);

#endif
