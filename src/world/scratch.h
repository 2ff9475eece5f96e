// What a step works in. None of it lasts from one step to the next.
#ifndef BW_WORLD_SCRATCH_H
#define BW_WORLD_SCRATCH_H

#include "attacks/bullet.h"
#include "bullets/chord_grid.h"
#include "collision/broadphase.h"
#include "collision/probe.h"

/// The two kinds of bullet that can meet another.
typedef enum bw_pair_side {
    BW_VICTIMS,  ///< It is shootable, and may hurt others too.
    BW_SHOOTERS, ///< It only hurts them.
    BW_NO_SIDE,
} bw_pair_side;

/// Who is where among such bullets, in the slice.
typedef struct bw_pairs {
    uint32_t groups; ///< Of the types that are shootable. If there is none, the rest is unused.
    bw_chord_table chords; ///< They go with the rows that move in the slice.
    uint32_t *kept;        ///< A bit for each row whose chord has been written.
    bw_chord_grid grids[BW_NO_SIDE];
    float extents[BW_NO_SIDE]; ///< The greatest among the ordinary chords of each side.
    bool has_shooters;         ///< Their grid has been filled. Most slices need only the victims'.
    bool has_arcs;        ///< Some victims have arcs that wait for the end of the contact pass.
    bw_ticks now;         ///< That the contact pass has reached.
    bw_index_set roused;  ///< Slots that need a flight from then on. Empty between turns.
    bw_index_set blasted; ///< Slots too. Empty between uses.
    uint32_t *stirred;    ///< A bit for each slot whose course may be new.
} bw_pairs;

/// What the motion pass found in one block.
typedef struct bw_block_report {
    bw_ticks first_death; ///< Of those that it doomed.
    float reach;          ///< Of an ordinary bullet.
    float extent;         ///< The greatest among its ordinary chords, if they are kept.
    uint16_t moved, candidates, doomed;
    bool has_touching, has_changing, has_coasting;
    bool has_arcs; ///< They have not been flown to the end of the slice.
} bw_block_report;

/// What the motion pass reads, besides the bullets that it moves.
typedef struct bw_motion_input {
    const bw_targets *targets;
    const bw_broadphase *broadphase;
    uint32_t field_bits;   ///< Of the fields that have a change.
    const bw_pairs *pairs; ///< It writes the chords.
} bw_motion_input;

/// The motion pass, while it runs on the workers.
typedef struct bw_motion_pass {
    bw_job job;
    bw_motion_input in;
    bw_bullets *bullets;
    const uint32_t *blocks;
    uint32_t block_count;
    bool is_late;             ///< It covers only the rows that have just been fired...
    uint32_t *late_blocks;    ///< ...which are in these.
    bw_block_report *reports; ///< For each of its blocks.
    float reach; ///< Of an ordinary bullet in the last step. It only tunes the broadphase.
} bw_motion_pass;

/// What happens next to a bullet.
typedef enum bw_flight_event {
    BW_FLIGHT_SEGMENT_END,
    BW_FLIGHT_CONTACT,
    BW_FLIGHT_GRAZE,
    BW_FLIGHT_TIMER,
    BW_FLIGHT_EXIT,  ///< From the bounds.
    BW_FLIGHT_EDGE,  ///< It wraps or reflects at the side of the bounds that is bit `index`.
    BW_FLIGHT_NEAR,  ///< Its change `index` finds a target.
    BW_FLIGHT_FIELD, ///< It enters or leaves the field `index`.
    BW_FLIGHT_TOUCH, ///< It touches the shape of a forecast.
    BW_FLIGHT_CLASH, ///< It meets the bullet in the slot `index`.
    BW_FLIGHT_BURN,  ///< A beam may have burnt it; see step/pairs/burn.h.
    BW_FLIGHT_FALL,  ///< It is in BW_FINISHED.
} bw_flight_event;

#define BW_NOT_KEPT UINT16_MAX

/// How far a bullet has got in a slice. All else that its next event depends on is in its row.
typedef struct bw_progress {
    bw_ticks since; ///< Its last event.
    /// How far it has been moved on just by being woken, or burnt. Its sweeps start as they would
    /// have, so that no result depends on who is woken in vain.
    bw_ticks dozed;
    uint32_t slot;
    bool is_past : 1;          ///< No contact at that very moment can be left.
    bool is_newborn : 1;       ///< Its age is 0, and its timers for that age are still to come.
    bool has_rung_newborn : 1; ///< They have come, while it was a leaf.
    bool skips_grazes : 1;     ///< It has no room to remember one.
    bool skips_timers : 1;     ///< The step has no room for more child attacks.
    bool seeks : 1; ///< It looks for bullets that hit it too, since those may not know its course.
    /// It is planned again, and was still stuck the first time. It notices a break only at its
    /// turn.
    bool holds_on : 1;
    uint8_t rank;  ///< In the queue, the bw_rank of its next event.
    uint16_t kept; ///< In the queue, the place of its flight; or BW_NOT_KEPT.
} bw_progress;

/// A bullet to which something may happen, with the straight segment of its path on which its next
/// event lies.
typedef struct bw_flight {
    bw_progress progress;
    bw_span segment;
    bw_sweep sweep;
    double first;      ///< The fraction of the segment that is behind it.
    double last;       ///< No contact after this fraction counts.
    double slack;      ///< How far the sweep's sphere may be from the bullet's.
    double entry;      ///< The fraction at which it first comes within the bounds, or BW_MISS.
    bool host_is_near; ///< The host has yet to be asked about the segment.
    bool is_exposed;   ///< A beam may touch it on the segment.

    bw_flight_event event;
    uint32_t index;
    bw_ticks moment;
    double fraction;
    bw_contact contact; ///< For a graze, only the piece.
} bw_flight;

/// A bullet's place in the order of time.
typedef struct bw_turn {
    bw_ticks moment;
    bw_progress progress;
} bw_turn;

/// The bullets that have an event to come, as a binary heap with the earliest first. Each slot is
/// in it at most once. The flights of as many as fit are kept, and the rest are planned again.
typedef struct bw_flight_queue {
    bw_turn *heap;
    uint32_t count;
    bw_index_set slots;
    uint32_t *places;   ///< In the heap, for each of those slots.
    uint32_t *partners; ///< The other bullet, for each of them that is to meet one.
    bw_flight
        *kept; ///< The places that were freed last are used first, since they are in the cache.
    uint16_t *free_places;
    uint32_t free_count, untouched, capacity;
} bw_flight_queue;

/// Whose cast the host has been asked for.
typedef struct bw_question {
    bw_sweep_leg leg;
    uint32_t flight, target;
} bw_question;

/// What the contact pass works in.
typedef struct bw_contact_scratch {
    bw_pairs pairs;
    bw_flight_queue queue;
    // Each of these has room for `max_contacts`.
    bw_flight *batch;
    bw_host_cast *casts;
    bw_question *questions;
    // Each of these has room for every piece, and the sets are empty between uses.
    bw_index_set overlaps, blasted;
    float *blast_damage;

    bw_index_set picked;    ///< The slots of the bullets that change together. Empty between uses.
    uint32_t children_left; ///< Of the step's `max_child_attacks`.
    uint32_t cascades;      ///< The child attacks of this step that were part of one.
    bool has_dropped;       ///< It has had no room for one.

} bw_contact_scratch;

#endif
