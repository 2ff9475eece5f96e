// Finds when two bullets first touch. Nothing here changes the world, so any thread may do it.
//
// A flight sees another bullet only as far as its present course goes. So whichever of two was the
// last to change course looks for the other, and before that the one that shoots does.
#ifndef BW_STEP_PAIRS_MEETING_H
#define BW_STEP_PAIRS_MEETING_H

#include "step/course.h"
#include "step/flight.h"
#include "step/pairs/sides.h"

/// The segments of a bullet's path in turn, as far as its row tells it.
typedef struct bw_legs {
    bw_course course;
    uint32_t next;
    bw_ticks from, until;
    bw_sphere ends[2];
    bw_span segment;
    bw_sweep sweep;
    double slack;
} bw_legs;

/// Starts on those that lie in some span of the slice.
void bw_legs_begin(bw_legs *legs, const bw_bullets *bullets, uint32_t row, bw_span span);

/// Lays the next, if there is one.
bool bw_legs_next(bw_legs *legs);

/// A chord for a sphere that stays still, which is larger by what rounding could cost.
bw_chord bw_chord_about(bw_vec center, double radius);

/// A bound on how far the tips of a capsule swing along a sweep, at their fastest.
double bw_sweep_swing(const bw_sweep *sweep);

/// The nearest points of the axes of what two sweeps carry, each at its own fraction.
void bw_sweeps_nearest(const bw_sweep *a, double along_a, const bw_sweep *b, double along_b,
                       bw_vec nearest[2]);

/// Makes a laid flight's first meeting with a bullet its event, if it comes before the one that it
/// has.
void bw_flight_find_clash(const bw_flight_input *in, bw_flight *flight);

#endif
