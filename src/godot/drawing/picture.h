// Draws a world: its trails, then its beams, then its bullets.
#ifndef BW_GODOT_PICTURE_H
#define BW_GODOT_PICTURE_H

#include "batches.h"
#include "ribbons.h"

typedef struct picture {
    gd_value looks, trail_looks, trail_material, beam_material; ///< Properties of the world.
    draw_canvas canvas;
    ribbons trails, beams;
    batches bullets;
    uint64_t trail_fingerprint;
} picture;

/// Brings the children of `node` up to date. `moment` runs from 0 to 1 over the last step.
void picture_draw(picture *self, gd_value node, const simulation *sim, const world_space *space,
                  float moment);

/// Frees what has been drawn, until the next time.
void picture_clear(picture *self);

#endif
