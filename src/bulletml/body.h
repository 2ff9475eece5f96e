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
/// The most bodies that are worked on together.
#define BW_ML_BATCH 32u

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

} bw_ml_body;

static inline bw_vec bw_ml_to_pixels(const bw_ml_plane *plane, bw_vec3 point) {
    const bw_vec p = bw_vec_from(point);
    return bw_vec_of(bw_dot(p, plane->right) / plane->scale, bw_dot(p, plane->down) / plane->scale,
                     bw_dot(p, plane->normal) / plane->scale);
}

/// The world position of a point, clamped to the range that the world accepts.
bw_vec3 bw_ml_to_world(const bw_ml_plane *plane, bw_vec pixels);

/// The world velocity, clamped in the same way.
BW_INLINE bw_vec3 bw_ml_to_world_velocity(const bw_ml_plane *plane, bw_ml_pair velocity) {
    const double factor = plane->scale * BW_ML_FRAMES_PER_SECOND;
    const double most = 0.5 * BW_MAX_MAGNITUDE;
    return bw_vec3_from(
        bw_add_scaled(bw_scale(plane->right, bw_clamp(velocity.x * factor, -most, most)),
                      plane->down, bw_clamp(velocity.y * factor, -most, most)));
}

/// Works out `unit` for the body's direction.
void bw_ml_body_turn(bw_ml_body *body);

/// Likewise for up to BW_ML_BATCH bodies, at less cost for each.
void bw_ml_bodies_turn(bw_ml_body *const *bodies, uint32_t count);

/// Makes a body that rests at `position` from `frame` until it is steered.
void bw_ml_body_start(bw_ml_body *body, bw_vec position, int64_t frame, double direction,
                      double speed);

/// Where a body is at the start of a frame.
static inline bw_vec bw_ml_body_position(const bw_ml_body *body, int64_t frame) {
    const double frames = (double)(frame - body->since);
    return bw_vec_of(body->position.x + body->velocity.x * frames,
                     body->position.y + body->velocity.y * frames, body->position.z);
}

/// Sets a body's velocity from its direction, speed and accel. Returns whether it changed.
BW_INLINE bool bw_ml_body_steer(bw_ml_body *body, int64_t frame) {
    const double *const controls = body->controls;
    if (controls[BW_ML_CONTROL_DIRECTION] != body->heading) {
        bw_ml_body_turn(body);
    }
    const double speed = controls[BW_ML_CONTROL_SPEED];
    const bw_ml_pair velocity = {body->unit.x * speed + controls[BW_ML_CONTROL_ACCEL_X],
                                 body->unit.y * speed + controls[BW_ML_CONTROL_ACCEL_Y]};
    if (velocity.x == body->velocity.x && velocity.y == body->velocity.y) {
        return false;
    }
    body->position = bw_ml_body_position(body, frame);
    body->since = frame;

    body->velocity = velocity;
    return true;
}

/// Shoots the bullet of a body that has just been started. `shot` says whose it is.
bool bw_ml_body_shoot(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane,
                      bw_bullet_type_id type, bw_shot *shot);

/// Gives the body's bullet, which is at rest, the body's direction as its heading.
void bw_ml_body_face(const bw_ml_body *body, bw_world *world, const bw_ml_plane *plane);

/// Moves a body to its live bullet, if the world or the host has taken that off its course.
/// `origin` is its emitter's.
void bw_ml_body_locate(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane, bw_vec origin,
                       int64_t frame);

#endif
