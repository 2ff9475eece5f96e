// What becomes of a bullet at a surface that stops it: it bounces, rolls, sticks or waits.
#ifndef BW_STEP_IMPACTS_REBOUND_H
#define BW_STEP_IMPACTS_REBOUND_H

#include "step/impacts/impact.h"

/// A contact that is being applied.
typedef struct bw_encounter {
    bw_contact_pass *pass;
    const bw_flight *flight;
    const bw_type *type;
    uint32_t row;
    bw_ticks moment;
    bw_contact contact;
    bw_vec center, velocity;
    bw_vec
        surface; ///< The velocity of what it meets, where they touch, by the bullet's own time...
    double pace; ///< ...which runs at this rate.
    bw_vec gravity; ///< The acceleration of its type, and of the fields that it is in.
    bw_impact impact;
    bool is_silent; ///< It is only a landed bullet's contact with the ground.
} bw_encounter;

BW_INLINE bool bw_has_left(uint32_t count, uint32_t used) {
    return count == BW_UNLIMITED || used < count;
}

/// Corrects the contact of a bullet that is stopped: to the way out if it is inside, or at a seam.
void bw_meet_surface(bw_encounter *at);

/// Finds what a bullet's new course depends on: the fields that it is in, and how the surface
/// moves.
void bw_feel_surroundings(bw_encounter *at);

bw_outcome bw_outcome_of_stop(bw_encounter *at);

/// Whether a bullet that would bounce is frozen, and so cannot get away from a surface that moves.
bool bw_is_pushed_along(const bw_encounter *at);

/// Gives the bullet a new course from a moment on, out of its tree if it was in one.
void bw_change_course(bw_encounter *at, bw_vec position, bw_vec velocity, bw_ticks moment);

void bw_bounce_off(bw_encounter *at, bool lands);

/// Sends the bullet off the surface with a velocity that the host has chosen.
void bw_leave_surface(bw_encounter *at, bw_vec velocity);

/// A landed bullet meets the ground again. If it was lying there as its segment began, it rolls
/// from that very spot, so that one at rest keeps its bits.
void bw_settle(bw_encounter *at);

void bw_stick(bw_encounter *at);

/// A bullet that is out of rounds, or frozen, waits out the substep on the surface, and keeps its
/// velocity.
void bw_hold_back(bw_encounter *at);

#endif
