// All that is drawn besides bullets, as strokes of light: streaks, flashes, beams and outlines.
#ifndef PLAYGROUND_STROKES_H
#define PLAYGROUND_STROKES_H

#include <bulletweave/bulletweave.h>

/// A line that faces the camera, or a ring of that radius if its ends are the same.
typedef struct stroke {
    bw_vec3 from, to;
    float radius;   ///< However small, it is drawn a pixel wide.
    float light;    ///< Multiplies the colour.
    uint32_t color; ///< 0xRRGGBBAA.
} stroke;

/// Forgets all streaks and flashes. Streaks will last for `trail` seconds.
void strokes_reset(float trail);

/// Remembers the streaks and flashes of the step that `world` has just taken.
void strokes_watch(bw_world *world);

/// Starts a picture with the world's outlines, beams, streaks and flashes at its time `now`.
void strokes_begin(bw_world *world, double now, bw_bool debug);

void strokes_add(stroke shape);

/// The picture's strokes, which last until the next one begins.
const stroke *strokes_end(uint32_t *count);

#endif
