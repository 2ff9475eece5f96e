// What the page calls: one attack file, played in steps of 1/60 s. src/studio.ts mirrors this.
//
// Read a file, set its parameters, and prepare it. Then play it, or search for a way through it.
#ifndef PLAYGROUND_STUDIO_H
#define PLAYGROUND_STUDIO_H

#include "strokes.h"

#include <bulletweave/scene.h>

enum { STEPS_A_SECOND = 60 };

/// A bullet as it is drawn.
typedef struct instance {
    float rows[3][4];
    uint8_t color[4];
} instance;

/// A parameter's value in the file, and the range of its slider.
typedef struct parameter {
    double value, low, high;
} parameter;

/// How long a scene is and where to look, as in `rehearsal` and `framing`.
typedef struct outline {
    float length, moment;
    float radius, yaw, pitch;
    float trail; ///< Seconds of streak.
    float player_speed;
    bw_vec3 forward, up, center;
    bw_vec3 normal; ///< Of the player's plane, or zero.
    bw_bool is_framed_by_file;
    bw_bool has_bounds;
    uint32_t max_bullets; ///< The page's limit.
    bw_bool is_limited;   ///< Whether the file asks for a larger world than the page gives.
    uint32_t largest_pattern_bullets;
    const char *largest_pattern; ///< Null if the file has none.
} outline;

/// What studio_draw leaves. It lasts until the next call of any function here.
typedef struct picture {
    const instance *bullets;
    const stroke *strokes;
    uint32_t instance_count, stroke_count;
    uint32_t bullet_count; ///< Those in play: an instance may also be one that is fading out.
    uint32_t hits, grazes; ///< On the player, or without one on any target, since the start.
    float widening;        ///< Of the view, to keep the targets or the playfield in sight.
    bw_vec3 player;
} picture;

/// How a search stands. The arrays are complete once it is over.
typedef struct verdict {
    double lasted, progress, narrowest, narrowest_at;
    bw_bool is_over, is_found, has_failed;
    const void *waypoints;
    uint32_t waypoint_bytes;
    const float *clearances;
    uint32_t clearance_count;
} verdict;

/// Who moves the player.
typedef enum driver { DRIVER_FILE, DRIVER_USER, DRIVER_GHOST } driver;

/// Takes this text as the file, and returns null. After a mistake, which it returns, the previous
/// file plays on.
const bw_file_error *studio_read(const char *name, const char *text, size_t size);

// The rest need a file.

/// As bw_file_name.
const char *studio_name(bw_file_list list, size_t index);

const parameter *studio_parameter(size_t index);

void studio_set_parameter(size_t index, double value);

/// Makes the world and rehearses the scene. Returns null, or else a mistake, and then nothing
/// plays.
const bw_file_error *studio_prepare(void);

// The rest need a file that is prepared.

const outline *studio_outline(void);

/// Why the world first refused a shot, or null if it has refused none.
const char *studio_refusal(void);

/// Copies a verdict's waypoints, to be drawn as a ghost. No bytes take the ghost away.
void studio_set_ghost(const void *waypoints, size_t bytes);

/// Restarts the scene, and forgets where the user has steered.
void studio_set_driver(driver chosen);

void studio_restart(void);

/// Has the user's player head for a point in the next step.
void studio_steer(float x, float y, float z, double speed);

/// Takes one step. One that is not `watched` is quicker, and leaves no streaks or flashes.
void studio_step(bw_bool watched);

/// The world at `interpolation` through the last step, for a camera at (x, y, z).
const picture *studio_draw(float interpolation, float x, float y, float z, bw_bool debug);

/// Makes one try of a search, which the first call starts. Nothing else may be played meanwhile.
const verdict *studio_dodge(double speed, double seconds);

#endif
