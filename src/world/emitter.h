// Running emitters: a schedule, the clock that drives it and the mount that it fires from.
#ifndef BW_WORLD_EMITTER_H
#define BW_WORLD_EMITTER_H

#include "attacks/schedule.h"
#include "collision/mount.h"

/// It has the index, and the id, of the root of its schedule.
typedef struct bw_emitter {
    bw_ticks since;      ///< When its clock was last set...
    bw_ticks clock;      ///< ...and what that read then. It is negative while the emitter waits.
    bw_ticks head_start; ///< The age that it has when its clock reads 0.
    double time_scale;
    uint64_t user_data;
    uint64_t volleys;
    bw_mount mount;
    bw_load load; ///< Its one volley, if it has no type. A bullet leaves at its mount's velocity.
    bw_target_id shooter, target;
    bw_part_id target_part;
    uint32_t team;
    bw_bool leads; ///< Whether any attack may be following it.
} bw_emitter;

/// An emitter that has something due in the running step.
typedef struct bw_appointment {
    bw_ticks moment;
    uint32_t emitter;
    uint32_t actions; ///< That it has taken in this step.
} bw_appointment;

typedef struct bw_emitters {
    bw_schedules schedules;
    bw_index_set roots;     ///< The runs that are emitters.
    bw_emitter *items;      ///< Valid for those.
    bw_appointment *agenda; ///< Scratch: a binary heap, with the earliest first.
} bw_emitters;

#endif
