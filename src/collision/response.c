// Reflection, scatter and rolling with Coulomb friction.
#include "collision/response.h"

#include "base/random.h"

/// In seconds.
#define SHORTEST_HOP (1.0 / 15)

/// Reflects what goes into a surface, and leaves what does not.
static bw_vec reflect(bw_vec velocity, bw_vec normal) {
    return bw_add_scaled(velocity, normal, -2.0 * bw_min(bw_dot(velocity, normal), 0.0));
}

/// Turns a velocity to a direction that is drawn evenly from the cone about it.
static bw_vec scatter(bw_vec velocity, double half_angle, uint32_t seed) {
    const double speed = bw_length(velocity);
    const bw_vec axis = bw_unit_or(velocity, bw_vec_of(1.0, 0.0, 0.0));
    const double height = 1.0 - (1.0 - bw_sincos_of(half_angle).cos) * fabs(bw_random(seed, 0));
    const bw_vec side =
        bw_rotate(bw_rotation_about(axis, BW_PI * bw_random(seed, 1)), bw_perpendicular(axis));
    return bw_add_scaled(bw_scale(axis, speed * height), side,
                         speed * sqrt(bw_max(1.0 - height * height, 0.0)));
}

bw_vec bw_bounce_velocity(const bw_bounce *bounce, bw_vec velocity, bw_vec normal, uint32_t seed,
                          const bw_vec *flat) {
    const bw_vec reflected = bw_scale(reflect(velocity, normal), (double)bounce->keep);
    if (bounce->scatter == 0.0f) {
        return reflected;
    }
    if (flat != NULL) {
        const double angle = (double)bounce->scatter * bw_random(seed, 0);
        return reflect(bw_rotate(bw_rotation_about(*flat, angle), reflected), normal);
    }
    return reflect(scatter(reflected, (double)bounce->scatter, seed), normal);
}

bool bw_can_press(const bw_type *type) {
    const bw_steering *const steering = &type->def.steering;
    return steering->thrust > 0.0f && (steering->homing > 0.0f || steering->turn != 0.0f);
}

double bw_landing_speed(const bw_type *type, bw_vec acceleration) {
    const bw_bounce *const bounce = &type->def.bounce;
    const bool lands = bounce->count == BW_UNLIMITED || bounce->friction > 0.0f;
    const double pull =
        bw_length(acceleration) + (bw_can_press(type) ? (double)type->def.steering.thrust : 0.0);
    return lands ? 0.5 * pull * SHORTEST_HOP : 0.0;
}

/// Rolls with a velocity and a pull that are both along the ground, which bears `load`.
static bw_roll roll(const bw_type *type, bw_vec velocity, bw_vec pull, double load,
                    double seconds) {
    const double braking = (double)type->def.bounce.friction * load;
    const bw_vec unbraked = bw_add_scaled(velocity, pull, seconds);
    const double speed = bw_length(unbraked);
    if (speed <= braking * seconds + 1e-9) {
        const double stop = braking > 0.0 ? bw_min(bw_length(velocity) / braking, seconds) : 0.0;
        return (bw_roll){bw_scale(velocity, 0.5 * stop), {0.0, 0.0, 0.0}};
    }
    const bw_vec after = bw_scale(unbraked, 1.0 - braking * seconds / speed);
    return (bw_roll){bw_scale(bw_add(velocity, after), 0.5 * seconds), after};
}

bw_roll bw_roll_along(const bw_type *type, bw_vec velocity, bw_vec pull, bw_vec normal,
                      const bw_ground *other, double seconds) {
    const double load = bw_max(-bw_dot(pull, normal), 0.0);
    const bw_roll alone =
        roll(type, bw_reject(velocity, normal), bw_add_scaled(pull, normal, load), load, seconds);
    if (other == NULL || bw_dot(alone.travel, other->normal) >= other->rise * seconds) {
        return alone;
    }
    const bw_vec crease = bw_cross(normal, other->normal);
    if (bw_length(crease) < 1e-3) {
        return alone;
    }
    const bw_vec along = bw_unit_or(crease, crease);
    const bw_roll within =
        roll(type, bw_scale(along, bw_dot(velocity, along)), bw_scale(along, bw_dot(pull, along)),
             bw_length(bw_reject(pull, along)), seconds);
    // The crease itself slides across this surface as the other one moves.
    const bw_vec slide =
        bw_scale(bw_reject(other->normal, normal), other->rise / bw_dot(crease, crease));
    return (bw_roll){bw_add_scaled(within.travel, slide, seconds), bw_add(within.velocity, slide)};
}
