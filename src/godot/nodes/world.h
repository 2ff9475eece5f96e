// BulletweaveWorld2D and BulletweaveWorld3D: what steps and draws the bullets.
#ifndef BW_GODOT_WORLD_H
#define BW_GODOT_WORLD_H

#include "binding/class.h"

extern const gd_class world_class;

#endif
