// How a bullet leaves a surface, or rolls along it. Velocities are relative to the surface.
#ifndef BW_COLLISION_RESPONSE_H
#define BW_COLLISION_RESPONSE_H

#include "base/maths.h"
#include "bullets/types.h"

/// Where a rolling bullet gets to, and its velocity there.
typedef struct bw_roll {
    bw_vec travel, velocity;
} bw_roll;

/// The velocity after a bounce, with the scatter that `seed` draws. If `flat` is not null, it
/// scatters only in the plane that has that normal.
bw_vec bw_bounce_velocity(const bw_bounce *bounce, bw_vec velocity, bw_vec normal, uint32_t seed,
                          const bw_vec *flat);

/// Whether a type can steer its thrust back into a surface that it has bounced off.
bool bw_can_press(const bw_type *type);

/// The speed away from a surface below which a bounce would be over within 1/15 s, so
/// that the bullet lands instead; 0 if its type never lands.
double bw_landing_speed(const bw_type *type, bw_vec acceleration);

/// A surface that a bullet already rolls on.
typedef struct bw_ground {
    bw_vec normal;
    double rise; ///< Its speed along that, as the surface that the bullet has just met sees it.
} bw_ground;

/// Rolls for `seconds` along a surface, or along its crease with a second one if `other` is not
/// null and is in the way. `pull` is the acceleration that it would have in the air.
bw_roll bw_roll_along(const bw_type *type, bw_vec velocity, bw_vec pull, bw_vec normal,
                      const bw_ground *other, double seconds);

#endif
