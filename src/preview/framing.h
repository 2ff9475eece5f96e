// Chooses where a camera should stand to show a scene.
//
// Show a framer the world at a few moments, then ask it for the framing that holds all it saw.
#ifndef BW_PREVIEW_FRAMING_H
#define BW_PREVIEW_FRAMING_H

#include "base/cglm.h"

#include <bulletweave/events.h>
#include <bulletweave/scene.h>
#include <cglm/struct.h>
#include <stdbool.h>

/// A framer has room to look at a world this many times.
enum { FRAMER_LOOKS = 32 };

/// A camera that orbits `center`. With a yaw of 0 and a pitch of pi / 2 it looks down from `pole`,
/// and has `forward` to its right.
typedef struct framing {
    vec3s center;
    vec3s forward, pole; ///< Of unit length, and at right angles.
    float yaw, pitch;
    float radius;   ///< From the centre to the nearer edge of the picture, in the world's units.
    float depth;    ///< From the centre to the front of the scene.
    float distance; ///< From the centre to the eye; 0 for a flat scene, which needs no perspective.
} framing;

/// The directions of a picture in the world. `back` points at the eye.
typedef struct picture_axes {
    vec3s right, up, back;
} picture_axes;

typedef struct framer framer;

/// Null if memory ran out. Release it with free.
framer *framer_create(void);

/// Notes a sample of the world's bullets, and its targets and beams. False if memory ran out.
bool framer_look(framer *seen, bw_world *world);

void framer_add_point(framer *seen, bw_vec3 point);

/// Notes the explosions among a step's events.
void framer_add_explosions(framer *seen, const bw_events *events);

/// Frames what was noted, and the bounds, in a picture whose width is `aspect` times its height.
/// What `wish` gives is kept. Otherwise a flat scene is seen face on, and any other at an angle.
framing framer_fit(framer *seen, const bw_preview *wish, const bw_world_def *world, float aspect);

picture_axes framing_axes(const framing *view);

/// How many times as wide, from 1 to 5, the view must be to hold the targets that have travelled
/// out of it since the scene began, `seconds` ago.
float framing_widening(const framing *view, bw_world *world, double seconds);

/// How many times as wide, from 1 to 5, the view must be to hold `point`.
float framing_widening_for(const framing *view, bw_vec3 point, float radius);

#endif
