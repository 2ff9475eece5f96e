// The layer between scripts and the world: what a script moves, and the bullet that follows it.
//
// A body flies straight from its last change of velocity, in doubles, so that aiming is as exact as
// the reference's. The world's bullet is told only when the velocity changes.
#ifndef BW_BULLETML_BODY_H
#define BW_BULLETML_BODY_H

#include "base/maths.h"
#include "bulletml/script.h"

#include <bulletweave/bullets.h>

#define BW_ML_FRAMES_PER_SECOND 60.0
/// The largest magnitude of a position or a velocity, in pixels.
#define BW_ML_MAX_PIXELS 1e24

/// Maps pixels to the world, about its origin. The axes are of unit length and square.
typedef struct bw_ml_plane {
    bw_vec right, down, normal;
    double scale;
} bw_ml_plane;

/// Pixels, or pixels a frame, in the plane.
typedef struct bw_ml_pair {
    double x, y;
} bw_ml_pair;

typedef struct bw_ml_body {
    bw_bullet_id bullet; ///< Null for an emitter.
    double controls[BW_ML_CONTROL_COUNT];
    double heading;  ///< The direction that `unit` was worked out for.
    bw_ml_pair unit; ///< Along the heading.
    bw_ml_pair velocity;
    int64_t since;   ///< The frame at whose start it was at `position`.
    bw_vec position; ///< Its z is off the plane, and only the world changes it.
    /// How far it falls behind in this step, for having changed velocity after the step's start.
    bw_ml_pair lag;
    uint32_t late_place; ///< One more than its place in the runner's `late`, or 0.
    uint32_t bounces;    ///< The bullet's, when it was sent along a chord.
} bw_ml_body;

/// A script frame within the world's step.
typedef struct bw_ml_moment {
    int64_t frame;
    double delay; ///< Frames from the start of the step to the start of this one.
} bw_ml_moment;

static inline bw_vec bw_ml_to_pixels(const bw_ml_plane *plane, bw_vec3 point) {
    const bw_vec p = bw_vec_from(point);
    return bw_vec_of(bw_dot(p, plane->right) / plane->scale, bw_dot(p, plane->down) / plane->scale,
                     bw_dot(p, plane->normal) / plane->scale);
}

/// It stays within what the world takes.
bw_vec3 bw_ml_to_world(const bw_ml_plane *plane, bw_vec pixels);

/// Makes a body that rests at `position` from `frame` until it is steered.
void bw_ml_body_start(bw_ml_body *body, bw_vec position, int64_t frame, double direction,
                      double speed);

/// Where a body is at the start of a frame.
static inline bw_vec bw_ml_body_position(const bw_ml_body *body, int64_t frame) {
    const double frames = (double)(frame - body->since);
    return bw_vec_of(
        bw_clamp(body->position.x + body->velocity.x * frames, -BW_ML_MAX_PIXELS, BW_ML_MAX_PIXELS),
        bw_clamp(body->position.y + body->velocity.y * frames, -BW_ML_MAX_PIXELS, BW_ML_MAX_PIXELS),
        body->position.z);
}

/// Gives a body the velocity that its controls come to, and returns whether that is a change.
bool bw_ml_body_steer(bw_ml_body *body, bw_ml_moment now);

/// Shoots the bullet of a body that has just been started. `shot` says whose it is.
bool bw_ml_body_shoot(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane,
                      bw_bullet_type_id type, bw_shot *shot);

/// Moves a body to its live bullet, if the world or the host has taken that off its course.
void bw_ml_body_locate(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane,
                       bw_ml_moment now);

/// Gives a live bullet its body's velocity.
void bw_ml_body_send(const bw_ml_body *body, bw_world *world, const bw_ml_plane *plane);

/// Sends a bullet straight to where its body will be after a step of `frames`.
void bw_ml_body_send_chord(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane,
                           double frames);

/// After that step, gives the bullet its body's velocity, unless it has bounced, stuck or died.
void bw_ml_body_settle(const bw_ml_body *body, bw_world *world, const bw_ml_plane *plane);

#endif
