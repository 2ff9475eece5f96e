// Finds for how long a beam touches one thing: a target, a part, a graze ring or a bullet.
#ifndef BW_BEAMS_EXPOSURE_H
#define BW_BEAMS_EXPOSURE_H

#include "beams/beam.h"

/// A beam in a part of a step, and what it is being tested against.
typedef struct bw_exposure {
    const bw_beams *beams;
    const bw_beam *beam;
    const bw_targets *targets;
    bw_span step;
    bw_motion_bound stride; ///< Of the muzzle, or of the head and the tail.
    double first, last;     ///< The fractions of the step between which it burns.
    double least_share;     ///< Of the step: a change is timed to within this.
    double margin;          ///< Meanwhile it stays this near to `line`...
    double extent;          ///< ...and this near to the first point of that.
    bw_polyline line;

    uint32_t target;
    uint32_t piece; ///< The only one of it that counts, or BW_NONE for all.
    bool is_ring;
    const bw_sweep *hitbox; ///< If not null, it meets this bullet instead...
    double laid;            ///< ...and if it is curved, lies still as it did at this fraction.
    double size;
    double beam_travel;   ///< Of the points of the beam that are near the target, in a whole step.
    double target_travel; ///< Likewise.
    double wall_travel;   ///< Likewise, of the fastest wall near the beam.

    uint32_t samples;
    bw_burn *own_burns; ///< The first that is of this test...
    bw_burn *burns_end; ///< ...and the place for the next.
} bw_exposure;

/// Starts with nothing to meet. False if the beam does not burn in `part`.
bool bw_exposure_open(bw_exposure *e, const bw_beams *beams, const bw_beam *beam,
                      const bw_targets *targets, bw_span step, bw_span part);

/// Sets `wall_travel`, which measuring needs.
void bw_exposure_find_walls(bw_exposure *e);

/// Turns to a bullet, whose sweep takes some time and covers the exposure's. The tips of a capsule
/// swing by up to `swing` along it.
void bw_exposure_meet_hitbox(bw_exposure *e, const bw_sweep *hitbox, double swing, double laid);

/// Writes a line, and returns how far from it the beam may be between two fractions of the step.
double bw_exposure_cover(const bw_exposure *e, double first, double last, bw_polyline *line);

/// False if the two are sure to stay apart between two fractions of the step. It asks the host
/// nothing about a bullet.
bool bw_exposure_may_touch(const bw_exposure *e, double first, double last);

/// Adds a burn at `burns_end` for each piece that the beam touches, or one for a bullet.
void bw_exposure_measure(bw_exposure *e);

/// How far the points of a target that are within `reach` of its origin go in a whole step.
double bw_target_travel(const bw_targets *targets, uint32_t target, double reach);

#endif
