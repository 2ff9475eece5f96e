// Puts a sweep to the host as casts against one of its targets, and reads the answers.
//
// The host has its target at one pose and scale. In that target's frame a sweep is a curve if the
// target turns or grows, so each cast stands for one leg of it.
#ifndef BW_COLLISION_ASKING_H
#define BW_COLLISION_ASKING_H

#include "collision/sweep.h"

/// A sweep against a host-resolved target.
typedef struct bw_asking {
    const bw_targets *targets; ///< During the sweep's step.
    const bw_targets *latest;  ///< The host has the target as it ends the step of these.
    const bw_sweep *sweep;
    uint32_t target;
} bw_asking;

/// The legs of a sweep from the fraction `earliest` on. None if it misses the target's sphere.
bw_sweep_legs bw_asking_legs(const bw_asking *asking, double earliest);

bw_host_cast bw_asking_cast(const bw_asking *asking, bw_sweep_leg leg);

/// Reads the host's answer to the cast of a leg. False if it is a miss.
bool bw_asking_hear(const bw_asking *asking, bw_sweep_leg leg, const bw_host_cast *cast,
                    bw_contact *contact);

/// Asks the sweep's host about one leg after another, until it reports a contact.
bool bw_asking_first(const bw_asking *asking, double earliest, bw_contact *contact);

#endif
