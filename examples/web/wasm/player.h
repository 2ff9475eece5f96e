// What the page calls: one attack file, played in steps of 1/60 s. src/player.ts mirrors this.
#ifndef PLAYGROUND_PLAYER_H
#define PLAYGROUND_PLAYER_H

#include "strokes.h"

#include <bulletweave/scene.h>

enum { STEPS_A_SECOND = 60 };

/// How long a scene is and where to look, as in `rehearsal` and `framing`.
typedef struct outline {
    float length, moment;
    float trail; ///< Seconds of streak.
    bw_vec3 forward, up, center;
    float radius, yaw, pitch;
} outline;

/// A bullet as it is drawn.
typedef struct instance {
    float rows[3][4];
    uint8_t color[4];
} instance;

/// What player_draw leaves. It lasts until the next call of any function here.
typedef struct picture {
    const instance *bullets;
    const stroke *strokes;
    uint32_t bullet_count, stroke_count;
    uint32_t hits, refused; ///< Since the scene began.
} picture;

/// Offers an asset to later files. `path` and `bytes` are kept.
void player_add_asset(const char *path, const void *bytes, size_t size);

/// Plays this text from its start, and returns null. After a mistake, which it returns, the
/// previous file plays on.
const bw_file_error *player_open(const char *text, size_t size);

// The rest need an open file.

/// Rehearses the scene to learn how long it is and where to look, then restarts it.
const outline *player_rehearse(void);

void player_restart(void);

/// Takes one step. One that is not `watched` is quicker, and leaves no streaks or flashes.
void player_step(bw_bool watched);

/// The world at `interpolation` through the last step, for a camera at (x, y, z).
const picture *player_draw(float interpolation, float x, float y, float z, bw_bool debug);

#endif
