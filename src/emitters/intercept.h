// Finds the direction in which a shot meets a moving target.
#ifndef BW_EMITTERS_INTERCEPT_H
#define BW_EMITTERS_INTERCEPT_H

#include "base/maths.h"

/// A target's motion as it is seen from a shot that is dropped with no speed of its own.
typedef struct bw_chase {
    bw_vec position, velocity, acceleration;
    double speed; ///< Of the shot.
    bool latest;  ///< Whether to take the last meeting in place of the first.
} bw_chase;

typedef struct bw_interception {
    bw_vec direction; ///< Of unit length, or zero if the target is at the muzzle.
    double time;
    bool found; ///< If not, the direction is straight at the target.
} bw_interception;

bw_interception bw_intercept(const bw_chase *chase);

/// The position at `time` of what starts at `position`.
BW_INLINE bw_vec bw_parabola(bw_vec position, bw_vec velocity, bw_vec acceleration, double time) {
    return bw_add_scaled(position, bw_add_scaled(velocity, acceleration, 0.5 * time), time);
}

#endif
