// Draws each type of bullet as one MultiMesh.
#ifndef BW_GODOT_BATCHES_H
#define BW_GODOT_BATCHES_H

#include "materials.h"
#include "simulation.h"

typedef struct batches {
    struct batch *items; ///< One for each of the simulation's `types`.
    size_t count;
    uint64_t fingerprint; ///< Of the types and looks that they were made for.
    bool has_ages;        ///< Whether a look needs each bullet's age.
    bool has_colors;      ///< Whether a type needs each bullet's colour.
    float *instances;     ///< Of all types, as the library writes them.
    size_t capacity;      ///< In floats.
} batches;

/// `looks` is an array of BulletweaveLook. `view` gives the moment and the camera.
void batches_draw(batches *self, draw_canvas *canvas, const simulation *sim, gd_value looks,
                  bw_view view);

/// Frees the batches and their nodes.
void batches_release(batches *self);

#endif
