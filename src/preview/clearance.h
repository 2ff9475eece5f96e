// Measures how near a player came to being hit.
#ifndef BW_PREVIEW_CLEARANCE_H
#define BW_PREVIEW_CLEARANCE_H

#include "player.h"

/// What measuring keeps between calls. Start with all zero, and free `bullets`.
typedef struct clearance_gauge {
    bw_bullet_id *bullets;
    size_t capacity;
    double fastest;  ///< The highest speed, relative to the player, of any bullet that it has read.
    size_t examined; ///< Bullets and beams that the last call read.
    bool has_failed; ///< Memory ran out.
} clearance_gauge;

/// The narrowest gap in the last step, of `dt` seconds, between the player's bounding sphere and
/// any bullet, burning beam or blast that could hit it; infinite if there is none.
/// A finite `limit` is quicker: gaps above it may be left out, as may bullets above `fastest`.
double clearance_measure(clearance_gauge *gauge, const player *steered, double dt, double limit);

#endif
