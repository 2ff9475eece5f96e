// When emitters fire. A schedule is a tree of runs, one for the emitter and one for each phase that
// is under way. It knows the emitter's age and nothing of its place.
#ifndef BW_EMITTERS_SCHEDULE_H
#define BW_EMITTERS_SCHEDULE_H

#include "base/ticks.h"
#include "emitters/emitter_type.h"

/// One running of an emitter type. Its moments are ages of the emitter at the root.
typedef struct bw_run {
    bw_ticks due;        ///< Of its next volley or phase. BW_NEVER while it has phases running.
    bw_ticks limit;      ///< When the phase that it plays ends, if that is known; or BW_NEVER.
    bw_ticks next;       ///< The earliest `due` or `limit` in it or below it.
    bw_ticks loop_start; ///< When its first phase last began.
    bw_ticks began;      ///< When its own age was 0.
    double remainder;    ///< The part of a tick that `due` is early by.
    double turns;        ///< Of its next volley about Z, with those of the runs above it.
    bw_vec3 offset;      ///< Of its muzzle, with those of the runs above it.
    bw_quat aim;         ///< Of the first volley of its burst.
    uint32_t type;       ///< A version, or BW_NONE for a pause or a single delayed volley.
    uint32_t parent, child, sibling;
    uint32_t role;      ///< Which of its parent's phases it plays.
    uint32_t allowance; ///< The volleys that this phase may still fire, or BW_UNLIMITED.
    uint32_t seed;
    uint32_t volley;       ///< The number of its next volley or, with phases, of its next child.
    uint32_t first_volley; ///< Added to the numbers of its volleys.
    uint32_t left;         ///< The volleys or loops that it has left, or BW_UNLIMITED.
    uint32_t burst_left;   ///< The volleys left in its burst.
    uint32_t phase;        ///< The phases that it has begun in this loop.
    uint32_t loop;
} bw_run;

typedef struct bw_schedules {
    bw_pool pool; ///< An emitter has the id of its root.
    bw_run *runs;
    bw_registry *types;
    const bw_parameters *parameters;
    // Phases that have been left out since these were last cleared.
    uint32_t crowded_out, too_deep;
} bw_schedules;

/// A volley that has fallen due.
typedef struct bw_volley {
    const bw_emitter_type *type;   ///< Null if none has.
    const bw_phase_change *change; ///< If not null, this is due in place of a volley...
    bw_effects effects;            ///< ...with these numbers.
    bw_run *run;
    bw_ticks age; ///< Of the emitter at the root.
    bw_payload load;
    bw_vec offset;
    double angle, speed, inherit;
    uint32_t number;
    bool opens_burst;
} bw_volley;

void bw_schedules_carve(bw_schedules *schedules, bw_arena *arena, bw_registry *types,
                        const bw_parameters *parameters, uint32_t capacity);

/// Makes a root for a version of a type, or for BW_NONE, from a pool that has room.
uint32_t bw_schedule_start(bw_schedules *schedules, uint32_t type, uint32_t seed,
                           uint32_t first_volley);

/// Starts a root afresh, at age 0 and with a new seed.
void bw_schedule_restart(bw_schedules *schedules, uint32_t root, uint32_t type);

/// Frees a run and all below it. This may free versions of their types.
void bw_schedule_free(bw_schedules *schedules, uint32_t run);

/// Makes a phase of a root that has them in sequence due at `age`.
void bw_schedule_jump(bw_schedules *schedules, uint32_t root, uint32_t phase, bw_ticks age);

/// Makes each phase below `run` whose condition holds end at `age`.
void bw_schedule_test_conditions(bw_schedules *schedules, uint32_t run, bw_ticks age);

/// Does the one thing that is due at the `next` of a root that has a type, which may be to write
/// `volley`. Returns false if the root has nothing left to do.
bool bw_schedule_advance(bw_schedules *schedules, uint32_t root, bw_volley *volley);

/// The type of the run whose turn is next in a schedule, or null if that has none.
const bw_emitter_type *bw_schedule_next_type(const bw_schedules *schedules, uint32_t root);

/// An age before which no phase of a schedule changes any bullet; BW_NEVER if none ever will.
bw_ticks bw_schedule_next_change(const bw_schedules *schedules, uint32_t root);

/// What a run's `next` should be, given that of its children.
bw_ticks bw_run_next(const bw_run *runs, const bw_run *run);

#endif
