// The resources that say how bullets and trails are drawn.
#ifndef BW_GODOT_LOOKS_H
#define BW_GODOT_LOOKS_H

#include "binding/class.h"

typedef struct bullet_look {
    gd_instance base;
    gd_value bullet, texture, texture_scale, frames, frames_per_second;
    gd_value mesh, material, color, additive;
} bullet_look;

typedef struct trail_look {
    gd_instance base;
    gd_value lifetime, spacing, head_width, tail_width, head_color, tail_color;
} trail_look;

extern const gd_class look_class, trail_look_class;

/// A number that changes whenever an array of these resources does, or any of them.
uint64_t looks_fingerprint(gd_value array);

#endif
