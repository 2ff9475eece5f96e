// What every subsystem may read of its world: the settings and the clock.
#ifndef BW_BASE_ENV_H
#define BW_BASE_ENV_H

#include "base/maths.h"
#include "base/random.h"
#include "base/ticks.h"

#include <bulletweave/world.h>

/// A bullet that gets this far from the origin is ended, with or without bounds.
#define BW_FARTHEST 1e12f
#define BW_LONGEST_STEP 3600.0
#define BW_MAX_TIME_SCALE 1000.0
/// A new world's clock reads 64 s, so that what is fired with an age to sweep has a moment above 0.
#define BW_EPOCH (64 * (bw_ticks)BW_TICKS_PER_SECOND)
/// Some fifty years, which leaves room to add any duration to a moment.
#define BW_END_OF_TIME (BW_NEVER / 2)

/// What cannot be solved for, such as rolling or a beam's damage, advances in substeps of 1/240 s.
/// They lie on the world's clock, so they are the same at every frame rate.
#define BW_SUBSTEP ((bw_ticks)2940000)
/// A step with more substeps than this, over four seconds, has longer ones.
#define BW_MOST_SUBSTEPS 1024

/// The host's axes.
typedef struct bw_axes {
    bw_vec forward, up;
    bw_rotation basis; ///< From a pattern's axes to these.
} bw_axes;

/// A time within a step. Between steps, the step is empty and the fraction is 0.
typedef struct bw_instant {
    bw_span step;
    double fraction;
} bw_instant;

typedef struct bw_env {
    bw_world_def def; ///< With no BW_AUTO left. Its bounds follow the origin.
    bw_simd simd;
    bw_axes axes;
    uint32_t seed;
    bw_span step; ///< The running step, or else the last that took any time. It ends now.
    /// The part of the running step that is being simulated: all of it, unless it is long or has
    /// interrupts.
    bw_span slice;
    double time_scale;
    /// The greatest age that waits to be swept, or 0. While it is not 0 in a step, that step is the
    /// one which sweeps those; see world/late.h.
    bw_ticks lateness;
    bool is_interrupted; ///< The step has stopped at the end of the slice, to call the host.
    bool is_stepping;    ///< From bw_world_step_begin until bw_world_step_end returns.
} bw_env;

BW_INLINE double bw_span_seconds(bw_span span) {
    return bw_seconds_from(span.end - span.start);
}

/// The moment at which the host's calls on bullets act.
BW_INLINE bw_ticks bw_env_call_moment(const bw_env *env) {
    return env->is_interrupted ? env->slice.end : env->step.end;
}

/// The moment to which bullets have been moved, and at which filters see them.
BW_INLINE bw_ticks bw_env_reached(const bw_env *env) {
    return env->is_stepping ? env->slice.end : env->step.end;
}

/// The seconds from `moment` to an instant.
BW_INLINE double bw_seconds_since(bw_ticks moment, bw_instant instant) {
    return bw_seconds_from(instant.step.start - moment) +
           instant.fraction * bw_span_seconds(instant.step);
}

/// A world's `seed`, from that of its def.
BW_INLINE uint32_t bw_seed_from(uint64_t seed) {
    return bw_mix(bw_mix(0, (uint32_t)seed), (uint32_t)(seed >> 32));
}

/// How far through the step a moment is, from 0 to 1.
BW_INLINE double bw_env_fraction(const bw_env *env, bw_ticks moment) {
    return bw_span_fraction(env->step, moment);
}

BW_INLINE double bw_env_step_seconds(const bw_env *env) {
    return bw_seconds_from(env->step.end - env->step.start);
}

/// The `time` of an event at a moment of the running step; 0 between steps.
BW_INLINE float bw_event_time(const bw_env *env, bw_ticks moment) {
    return env->is_stepping
               ? (float)((double)(moment - env->step.start - env->lateness) * BW_SECONDS_PER_TICK)
               : 0.0f;
}

/// The fraction for bw_piece_pose at which targets are at a moment. Between steps they have yet to
/// make their moves.
BW_INLINE double bw_env_when(const bw_env *env, bw_ticks moment) {
    return env->is_stepping ? bw_env_fraction(env, moment) : 0.0;
}

/// The instant for mounts and beams that is now: the start of the running step, or of the next.
BW_INLINE bw_instant bw_env_now(const bw_env *env) {
    const bw_span none = {env->step.end, env->step.end};
    return (bw_instant){env->is_stepping ? env->step : none, 0.0};
}

/// The instant of a moment of the running step, or now if none is running.
BW_INLINE bw_instant bw_env_instant(const bw_env *env, bw_ticks moment) {
    return (bw_instant){bw_env_now(env).step, bw_env_when(env, moment)};
}

/// A host's transform as an attack keeps it: from a pattern's axes, and of unit length.
BW_INLINE bw_transform bw_env_with_basis(const bw_env *env, bw_transform transform) {
    const bw_rotation unit = bw_rotation_unit(bw_rotation_from(transform.rotation));
    transform.rotation = bw_quat_from(bw_rotation_mul(unit, env->axes.basis));
    return transform;
}

/// A rotation from a pattern's axes, as the host knows it: from its own.
BW_INLINE bw_quat bw_env_without_basis(const bw_env *env, bw_rotation rotation) {
    return bw_quat_from(bw_rotation_mul(rotation, bw_rotation_inverse(env->axes.basis)));
}

/// Whether a point is within BW_FARTHEST of the origin on every axis. NaN is not.
BW_INLINE bool bw_is_reachable(bw_vec3 p) {
    return fabsf(p.x) <= BW_FARTHEST && fabsf(p.y) <= BW_FARTHEST && fabsf(p.z) <= BW_FARTHEST;
}

/// A tree's numbers can overflow. This keeps one finite, and still out of reach if it was.
BW_INLINE float bw_keep_finite(float value) {
    const float above = value > -2.0f * BW_FARTHEST ? value : -2.0f * BW_FARTHEST;
    return above < 2.0f * BW_FARTHEST ? above : 2.0f * BW_FARTHEST;
}

BW_INLINE bw_vec3 bw_keep_finite_vec3(bw_vec3 v) {
    return (bw_vec3){bw_keep_finite(v.x), bw_keep_finite(v.y), bw_keep_finite(v.z)};
}

/// A velocity, slowed if need be to the greatest that a call takes.
BW_INLINE bw_vec bw_curbed(bw_vec velocity) {
    const double speed = bw_largest(velocity);
    return speed > BW_MAX_MAGNITUDE ? bw_scale(velocity, BW_MAX_MAGNITUDE / speed) : velocity;
}

/// The end of the substep that a moment of the running step lies in or begins.
BW_INLINE bw_ticks bw_substep_end(const bw_env *env, bw_ticks moment) {
    const bw_ticks parts = (env->step.end - env->step.start) / (BW_MOST_SUBSTEPS * BW_SUBSTEP + 1);
    const bw_ticks length = (parts + 1) * BW_SUBSTEP;
    return (moment / length + 1) * length;
}

/// Whether a point is within a world's bounds, if it has any. NaN is not.
BW_INLINE bool bw_is_in_bounds(const bw_world_def *def, bw_vec p) {
    const bw_vec low = bw_vec_from(def->bounds_min);
    const bw_vec high = bw_vec_from(def->bounds_max);
    return !def->has_bounds || (p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x <= high.x &&
                                p.y <= high.y && p.z <= high.z);
}

#endif
