// Keeps bodies and the world's bullets together.
#include "bulletml/body.h"

/// A new bullet rests for a frame. It creeps at this share of its velocity instead, so that it is
/// drawn facing the way that it will go.
#define CREEP (1.0 / 65536.0)

/// A bullet is on course within this many pixels, plus a share of its distance from its emitter for
/// the rounding that adds up in flight, plus a few of the world's floats at its place.
#define COURSE_PIXELS 0.01
#define COURSE_SHARE 1e-4
#define ROUNDING_SHARE 2.5e-7

static bw_vec3 within_limits(bw_vec v) {
    return (bw_vec3){(float)bw_clamp(v.x, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE),
                     (float)bw_clamp(v.y, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE),
                     (float)bw_clamp(v.z, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE)};
}

bw_vec3 bw_ml_to_world(const bw_ml_plane *plane, bw_vec pixels) {
    const bw_vec flat = bw_add_scaled(bw_scale(plane->right, pixels.x), plane->down, pixels.y);
    return within_limits(bw_scale(bw_add_scaled(flat, plane->normal, pixels.z), plane->scale));
}

void bw_ml_body_turn(bw_ml_body *body) {
    body->heading = body->controls[BW_ML_CONTROL_DIRECTION];
    const bw_sincos turn = bw_sincos_of(body->heading * (BW_PI / 180.0));
    body->unit = (bw_ml_pair){turn.sin, -turn.cos};
}

void bw_ml_bodies_turn(bw_ml_body *const *bodies, uint32_t count) {
    double turns[BW_ML_BATCH];
    double sines[BW_ML_BATCH];
    double cosines[BW_ML_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        turns[i] = bw_wrap(bodies[i]->controls[BW_ML_CONTROL_DIRECTION] * (BW_PI / 180.0) / BW_TAU);
    }
    for (uint32_t i = 0; i < count; i++) {
        const bw_sincos turn = bw_sincos_of_turns(turns[i]);
        sines[i] = turn.sin;
        cosines[i] = turn.cos;
    }
    for (uint32_t i = 0; i < count; i++) {
        bw_ml_body *const body = bodies[i];
        body->heading = body->controls[BW_ML_CONTROL_DIRECTION];
        body->unit = (bw_ml_pair){sines[i], -cosines[i]};
    }
}

void bw_ml_body_start(bw_ml_body *body, bw_vec position, int64_t frame, double direction,
                      double speed) {
    *body = (bw_ml_body){.controls = {direction, speed}, .since = frame, .position = position};
    bw_ml_body_turn(body);
}

bool bw_ml_body_shoot(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane,
                      bw_bullet_type_id type, bw_shot *shot) {
    const double speed = body->controls[BW_ML_CONTROL_SPEED] * CREEP;
    const bw_vec creep = bw_vec_of(body->unit.x * speed, body->unit.y * speed, 0.0);
    shot->position = bw_ml_to_world(plane, bw_sub(body->position, creep));
    shot->velocity = bw_ml_to_world_velocity(plane, (bw_ml_pair){creep.x, creep.y});
    body->bullet = bw_bullet_shoot(world, type, shot);
    return body->bullet.generation != 0;
}

void bw_ml_body_face(const bw_ml_body *body, bw_world *world, const bw_ml_plane *plane) {
    // A bullet that is stopped keeps the heading that it had.
    bw_bullet_set_velocity(world, body->bullet, bw_ml_to_world_velocity(plane, body->unit));
    bw_bullet_set_velocity(world, body->bullet, (bw_vec3){0.0f, 0.0f, 0.0f});
}

void bw_ml_body_locate(bw_ml_body *body, bw_world *world, const bw_ml_plane *plane, bw_vec origin,
                       int64_t frame) {
    bw_bullet_state state;
    if (bw_bullet_get(world, body->bullet, &state) != BW_OK) {
        return;
    }
    const bw_vec expected = bw_ml_body_position(body, frame);
    const bw_vec miss = bw_sub(bw_ml_to_pixels(plane, state.position), expected);
    const double tolerance = COURSE_PIXELS + COURSE_SHARE * bw_largest(bw_sub(expected, origin)) +
                             ROUNDING_SHARE * bw_largest(expected);
    if (bw_largest(miss) > tolerance) {
        body->position = bw_add(expected, miss);
        body->since = frame;
    }
}
