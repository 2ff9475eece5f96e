// Running emitters: a schedule, the clock that drives it and the mount that it fires from.
#ifndef BW_EMITTERS_EMITTER_H
#define BW_EMITTERS_EMITTER_H

#include "attacks/fire.h"
#include "beams/beam.h"
#include "emitters/backend.h"
#include "emitters/schedule.h"

/// It has the index, and the id, of the root of its schedule.
typedef struct bw_emitter {
    bw_ticks since;      ///< When its clock was last set...
    bw_ticks clock;      ///< ...and what that read then. It is negative while the emitter waits.
    bw_ticks head_start; ///< The age that it has when its clock reads 0.
    double time_scale;
    uint64_t user_data;
    uint64_t volleys;
    bw_mount mount;
    bw_payload load; ///< Its one volley, if it has no type.
    bw_target_id shooter, target;
    bw_part_id target_part;
    uint32_t team;
    bw_bool leads;   ///< Whether any attack may be following it.
    uint32_t seed;   ///< Its own, or 0.
    bw_bool is_late; ///< It has yet to sweep the age that it was started with.
} bw_emitter;

/// An emitter that has something due in the running step.
typedef struct bw_due_action {
    bw_ticks moment;
    uint32_t emitter;
    uint32_t actions; ///< That it has taken in this step.
} bw_due_action;

typedef struct bw_emitters {
    bw_schedules schedules;
    bw_routes routes;
    bw_index_set roots;   ///< The runs that are emitters.
    bw_emitter *items;    ///< Valid for those.
    bw_due_action *queue; ///< Scratch: a binary heap, with the earliest first.
    uint32_t queue_count;
} bw_emitters;

/// What running emitters touches.
typedef struct bw_emitting {
    bw_firing firing;
    const bw_backend *backend;
    bw_emitters *emitters;
    bw_beams *beams;
    /// Applies the change of a phase, at the end of a slice or between steps.
    void (*change)(void *context, const bw_filter *filter, const bw_effects *effects);
    /// Takes a bullet through the age that it is fired with.
    void (*catch_up)(void *context, uint32_t slot, bw_span flown, bw_event_log *events);
    void *context;
} bw_emitting;

void bw_emitters_carve(bw_emitters *emitters, bw_arena *arena, bw_registry *types,
                       const bw_parameters *parameters, uint32_t capacity);

/// What an emitter's clock reads at a moment.
bw_ticks bw_emitter_clock(const bw_emitter *emitter, bw_ticks moment);

/// The moment at which an emitter's clock reads `clock`: `since` if it has passed that, or
/// BW_NEVER.
bw_ticks bw_emitter_moment(const bw_emitter *emitter, bw_ticks clock);

/// Ends a step: every emitter is now where it was going.
void bw_emitters_settle(bw_emitters *emitters, const bw_targets *targets);

/// The first emitter from `from` on, or BW_NONE.
BW_INLINE uint32_t bw_emitters_next(const bw_emitters *emitters, uint32_t from) {
    return emitters->roots.count > 0 ? bw_index_set_next(&emitters->roots, from) : BW_NONE;
}

BW_INLINE bw_emitter_id bw_emitter_id_of(const bw_emitters *emitters, uint32_t emitter) {
    return (bw_emitter_id){emitter, emitters->schedules.pool.generations[emitter]};
}

BW_INLINE bool bw_emitters_have(const bw_emitters *emitters, bw_emitter_id id) {
    return bw_index_set_has(&emitters->roots, id.index) &&
           emitters->schedules.pool.generations[id.index] == id.generation;
}

#endif
