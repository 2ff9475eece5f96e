// Finds the direction in which a shot meets a moving target.
#ifndef BW_ATTACKS_INTERCEPT_H
#define BW_ATTACKS_INTERCEPT_H

#include "base/maths.h"

/// A target's motion as it is seen from a shot that is dropped with no speed of its own.
typedef struct bw_chase {
    bw_vec position, velocity, acceleration;
    double speed; ///< Of the shot.
    bool latest;  ///< Whether to take the last meeting in place of the first.
} bw_chase;

typedef struct bw_meeting {
    bw_vec direction; ///< Of unit length, or zero if the target is at the muzzle.
    double time;
    bool found; ///< If not, the direction is straight at the target.
} bw_meeting;

bw_meeting bw_intercept(const bw_chase *chase);

#endif
