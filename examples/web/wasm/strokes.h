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

/// The strokes at the world's time `now`, which last until the next call.
const stroke *strokes_draw(bw_world *world, double now, bw_bool debug, uint32_t *count);

#endif
