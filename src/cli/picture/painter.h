// Draws a world that is being played: its targets, beams and bullets, and what happens to them.
#ifndef BW_CLI_PAINTER_H
#define BW_CLI_PAINTER_H

#include "camera.h"
#include "cli/playback.h"

/// Seconds for which an event shows.
#define FLASH_TIME 0.45

enum { MAX_FLASHES = 4096 };

/// The mark of an event, which spreads and fades.
typedef struct flash {
    vec3s center;
    double time;
    float radius; ///< In the world, or 0 for a spark of a few pixels.
    light color;
} flash;

typedef struct painter {
    playback *playing;
    camera eye;
    double trail; ///< Seconds in which a streak fades.
    canvas picture, streaks;
    flash flashes[MAX_FLASHES]; ///< A ring: the newest take the places of the oldest.
    size_t flash_count;
} painter;

/// Null if memory ran out.
painter *painter_create(playback *playing, camera eye, double trail);

void painter_destroy(painter *artist);

/// Takes note of the step that has just ended, which began at `start`. False if memory ran out.
bool painter_watch(painter *artist, double start);

/// Draws the world as it is now. False if memory ran out.
bool painter_draw(painter *artist, uint8_t *rgb);

#endif
