// Draws trails and beams, as one mesh of ribbons for each.
#ifndef BW_GODOT_RIBBONS_H
#define BW_GODOT_RIBBONS_H

#include "materials.h"
#include "simulation.h"

typedef struct ribbons {
    gd_value node, mesh;
    gd_value material; ///< The user's, or null.
    bool is_shown;
} ribbons;

/// Adds the node, which draws over those that were added before it.
void ribbons_open(ribbons *self, draw_canvas *canvas);

void ribbons_release(ribbons *self);

/// Gives the trails the styles in an array of BulletweaveTrail.
void style_trails(const simulation *sim, gd_value looks);

// A null `material` is the built-in one. Ribbons face `camera` in 3D.
void draw_trails(ribbons *self, draw_canvas *canvas, const simulation *sim, gd_value material,
                 bw_vec3 camera);
void draw_beams(ribbons *self, draw_canvas *canvas, const simulation *sim, gd_value material,
                bw_vec3 camera);

#endif
