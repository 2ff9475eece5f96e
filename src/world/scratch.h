// What a step works in. None of it lasts from one step to the next.
#ifndef BW_WORLD_SCRATCH_H
#define BW_WORLD_SCRATCH_H

#include "base/bits.h"
#include "base/jobs.h"
#include "bullets/motion.h"
#include "collision/probe.h"

#include <bulletweave/hooks.h>

/// What the motion pass found in one block.
typedef struct bw_report {
    float reach; ///< Of an ordinary bullet.
    uint16_t moved, candidates;
    bool is_busy; ///< It has rows that are touching, ending or due.
} bw_report;

typedef struct bw_pass {
    bw_job job;
    bw_report *reports; ///< For each block of the sequence.
    bool is_late;       ///< It covers only the fresh rows, which child attacks have added.
    float reach;        ///< Of an ordinary bullet in the last step. It only tunes the broadphase.
} bw_pass;

/// How a bullet moves along a leg.
typedef enum bw_motion_mode {
    BW_MOTION_UNPLANNED,
    BW_MOTION_FREE,
    BW_MOTION_TREE,
    BW_MOTION_ROLLING,
    BW_MOTION_STUCK,
    BW_MOTION_WAITING, ///< It is out of rounds.
} bw_motion_mode;

/// The way through a step of a bullet to which something happens: straight legs, from one change
/// of course to the next.
typedef struct bw_flight {
    uint32_t slot;
    uint32_t mode;     ///< A bw_motion_mode.
    uint32_t contacts; ///< So far.
    bool is_grounded;  ///< It has rolled in this step, last along `ground`.
    bool is_silent;    ///< Its contact is only a landed bullet's with the ground.
    bw_span leg;
    bw_ticks timed;               ///< Its timers have been run up to this moment.
    bw_vec3 origin;               ///< Where its first leg began.
    bw_motion departure, arrival; ///< At the ends of the leg. In a tree, without velocities.
    bw_vec ground;
    bw_probe probe;
    bw_contact contact; ///< The next on the leg, if there is one...
    bw_impact impact;   ///< ...and what it would do.
} bw_flight;

/// Whose cast the host has been asked for.
typedef struct bw_question {
    double start;
    uint32_t flight, target;
} bw_question;

/// Each array has room for `max_contacts`.
typedef struct bw_flights {
    bw_index_set waiting; ///< The slots of bullets that need a flight.
    bw_flight *items;
    uint64_t *order; ///< Those that are under way: a time, above an index in `items`.
    uint64_t *spare; ///< For sorting them.
    uint32_t count;
    bw_impact *impacts;
    bw_host_cast *casts;
    bw_question *questions;
} bw_flights;

/// A child attack that is waiting to be fired.
typedef struct bw_birth {
    bw_ticks moment;
    uint64_t user_data;
    bw_pattern_id pattern;
    bw_bullet_id parent;
    bw_target_id goal;
    bw_transform transform;
    uint32_t shooter, team, volley;
} bw_birth;

typedef struct bw_births {
    bw_birth *items;
    uint32_t count;
} bw_births;

/// What taking and checking a snapshot work in.
typedef struct bw_snapshot_scratch {
    uint64_t *order, *spare; ///< For sorting the attacks.
    // A bit for each index that a check has met.
    uint32_t *seen;     ///< Of the kind that it is reading.
    uint32_t *slots;    ///< Of bullets.
    uint32_t *followed; ///< Of emitters that attacks follow, until each is met.
} bw_snapshot_scratch;

#endif
