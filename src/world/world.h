// The parts of a world.
#ifndef BW_WORLD_WORLD_H
#define BW_WORLD_WORLD_H

#include "attacks/attack.h"
#include "attacks/variation.h"
#include "base/errors.h"
#include "base/heap.h"
#include "base/names.h"
#include "base/random.h"
#include "base/registry.h"
#include "bullets/motion.h"
#include "bullets/rows.h"
#include "collision/beam.h"
#include "collision/broadphase.h"
#include "collision/targets.h"
#include "world/emitter.h"
#include "world/guest.h"
#include "world/journal.h"
#include "world/scratch.h"
#include "world/snapshot/scratch.h"

#include <bulletweave/bulletweave.h>

/// A bullet that gets this far from the origin is ended, with or without bounds.
#define BW_FARTHEST 1e12f
#define BW_LONGEST_STEP 3600.0
#define BW_MAX_TIME_SCALE 1000.0
/// Some fifty years, which leaves room to add any duration to a moment.
#define BW_END_OF_TIME (BW_NEVER / 2)

/// What a world is in the middle of, which decides the calls that it takes.
typedef enum bw_mode {
    BW_MODE_IDLE,
    BW_MODE_SET,  ///< A set of definitions is open.
    BW_MODE_STEP, ///< From bw_world_step_begin until bw_world_step_end returns.
    BW_MODE_HOOK, ///< In a step, with the host's code running.
} bw_mode;

/// The open set, and what to go back to if it is cancelled.
typedef struct bw_open_set {
    uint64_t name; ///< Its hash.
    uint32_t group_count, parameter_count;
} bw_open_set;

/// What bw_world_write_instances works in, and leaves.
typedef struct bw_drawing {
    uint32_t *firsts; ///< The first instance of each block of the sequence, and then their count.
    bw_range *ranges;
    uint32_t range_count;
} bw_drawing;

struct bw_world {
    // Settings. The def has no BW_AUTO left, and its bounds follow the origin.
    bw_world_def def;
    bw_simd simd;
    bw_axes axes;
    uint32_t seed;
    bw_errors errors;
    bw_mode mode;
    bw_guest guest;

    // Definitions.
    bw_heap heap;
    bw_registry types, patterns, emitter_types, meshes;
    bw_names groups;
    bw_open_set set;

    // The simulation's state.
    bw_span step; ///< The running step, or else the last that took any time. It ends now.
    double time_scale;
    bw_parameters parameters;
    bw_rows rows;
    bw_attacks attacks;
    bw_targets targets;
    bw_emitters emitters;
    bw_beams beams;

    // What is derived from it.
    bw_broadphase broadphase;
    bw_journal journal;
    bw_stats stats; ///< Only the counters of the last step.
    bw_drawing drawing;

    // Scratch.
    bool is_paused;   ///< The running step takes no time.
    uint64_t clocked; ///< The host's clock at the end of the last pass.
    bw_pass pass;
    bw_flights flights;
    bw_births births;
    bw_snapshot_scratch snapshot_scratch;
};

/// A world's `seed`, from that of its def.
BW_INLINE uint32_t bw_world_seed_from(uint64_t seed) {
    return bw_mix(bw_mix(0, (uint32_t)seed), (uint32_t)(seed >> 32));
}

BW_INLINE bool bw_world_is_stepping(const bw_world *world) {
    return world->mode >= BW_MODE_STEP;
}

/// How far through the step a moment is, from 0 to 1.
BW_INLINE double bw_world_fraction(const bw_world *world, bw_ticks moment) {
    return bw_span_fraction(world->step, moment);
}

BW_INLINE double bw_world_step_seconds(const bw_world *world) {
    return bw_seconds_from(world->step.end - world->step.start);
}

/// The `time` of an event at a moment of the running step; 0 between steps.
BW_INLINE float bw_event_time(const bw_world *world, bw_ticks moment) {
    return bw_world_is_stepping(world)
               ? (float)((double)(moment - world->step.start) * BW_SECONDS_PER_TICK)
               : 0.0f;
}

/// The fraction for bw_piece_pose at which targets are at a moment. Between steps they have yet to
/// make their moves.
BW_INLINE double bw_world_when(const bw_world *world, bw_ticks moment) {
    return bw_world_is_stepping(world) ? bw_world_fraction(world, moment) : 0.0;
}

/// The instant for mounts and beams that is now: the start of the running step, or of the next.
BW_INLINE bw_instant bw_world_now(const bw_world *world) {
    const bw_span none = {world->step.end, world->step.end};
    return (bw_instant){bw_world_is_stepping(world) ? world->step : none, 0.0};
}

/// The instant of a moment of the running step, or now if none is running.
BW_INLINE bw_instant bw_world_instant(const bw_world *world, bw_ticks moment) {
    return (bw_instant){bw_world_now(world).step, bw_world_when(world, moment)};
}

/// Counts volleys, phases or child attacks that did not fit.
BW_INLINE void bw_world_count_refused(bw_world *world, int64_t count) {
    world->stats.refused = (uint32_t)bw_earlier(world->stats.refused + count, UINT32_MAX);
}

/// A host's transform as an attack keeps it: from a pattern's axes, and of unit length.
BW_INLINE bw_transform bw_world_with_basis(const bw_world *world, bw_transform transform) {
    const bw_rotation unit = bw_rotation_unit(bw_rotation_from(transform.rotation));
    transform.rotation = bw_quat_from(bw_rotation_mul(unit, world->axes.basis));
    return transform;
}

/// A rotation from a pattern's axes, as the host knows it: from its own.
BW_INLINE bw_quat bw_world_without_basis(const bw_world *world, bw_rotation rotation) {
    return bw_quat_from(bw_rotation_mul(rotation, bw_rotation_inverse(world->axes.basis)));
}

/// Whether a point is within BW_FARTHEST of the origin on every axis. NaN is not.
BW_INLINE bool bw_is_reachable(bw_vec3 p) {
    return fabsf(p.x) <= BW_FARTHEST && fabsf(p.y) <= BW_FARTHEST && fabsf(p.z) <= BW_FARTHEST;
}

/// A tree's numbers can overflow. This keeps one finite, and still out of reach if it was.
BW_INLINE float bw_tame(float value) {
    const float above = value > -2.0f * BW_FARTHEST ? value : -2.0f * BW_FARTHEST;
    return above < 2.0f * BW_FARTHEST ? above : 2.0f * BW_FARTHEST;
}

BW_INLINE bw_vec3 bw_tame_vec3(bw_vec3 v) {
    return (bw_vec3){bw_tame(v.x), bw_tame(v.y), bw_tame(v.z)};
}

#endif
