// Finds the direction in which a shot meets a moving target.
#ifndef BW_EMITTERS_INTERCEPT_H
#define BW_EMITTERS_INTERCEPT_H

#include "bullets/steering.h"

/// A target, as it is seen from a muzzle that stands still, and a shot.
typedef struct bw_chase {
    bw_vec position, velocity, acceleration;
    bw_vec inherited, pull; ///< The shot's velocity besides its own speed, and its acceleration.
    double speed, drag;
    bool latest; ///< Whether to take the last meeting in place of the first.
} bw_chase;

typedef struct bw_interception {
    bw_vec direction; ///< Of unit length, or zero if the target is at the muzzle.
    double time;
    bool found; ///< If not, the direction is straight at the target.
} bw_interception;

bw_interception bw_intercept(const bw_chase *chase);

/// Likewise for a shot of a type, whose acceleration, drag, thrust and turn it allows for.
bw_interception bw_intercept_with(const bw_env *env, const bw_type *type, bw_chase chase);

/// The position at `time` of what starts at `position`.
BW_INLINE bw_vec bw_parabola(bw_vec position, bw_vec velocity, bw_vec acceleration, double time) {
    return bw_add_scaled(position, bw_add_scaled(velocity, acceleration, 0.5 * time), time);
}

#endif
