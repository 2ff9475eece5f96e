// A world: its memory, its step and its clock.
#ifndef BULLETWEAVE_WORLD_H
#define BULLETWEAVE_WORLD_H

#include <bulletweave/base.h>
#include <bulletweave/hooks.h>

BW_BEGIN_DECLS

/// The most steps that a world can look back.
#define BW_MAX_HISTORY 1024

/// What a shot does when every bullet slot is taken.
typedef enum bw_full_policy {
    BW_FULL_REFUSE = 0,
    BW_FULL_RECYCLE = 1, ///< The oldest bullets die, each with an event, to make room.
} bw_full_policy;

/// The capacities and settings of a world. Every capacity but `max_bullets` defaults to BW_AUTO.
typedef struct bw_world_def {
    uint32_t max_bullets; ///< Default 65,536; at most 2^26.
    uint32_t max_attacks;
    uint32_t max_nodes; ///< Tree nodes, leaves included.
    uint32_t max_emitters;
    uint32_t max_targets;
    uint32_t max_parts;
    uint32_t max_beams;

    // A replaced definition keeps its place in these until its last user ends.
    uint32_t max_bullet_types;
    uint32_t max_patterns;
    uint32_t max_emitter_types;
    uint32_t max_meshes;
    uint32_t max_definition_bytes; ///< Holds layers, names and meshes (see bw_mesh_memory_size).

    uint32_t max_hit_events;    ///< In one step.
    uint32_t max_death_events;  ///< In one step.
    uint32_t max_other_events;  ///< In one step, of each remaining kind.
    uint32_t max_child_attacks; ///< That bullets may fire in one step.
    uint32_t max_contacts;      ///< Bullets whose next contacts the workers look for together.
    /// Bounces of one bullet in 1/240 s, after which it waits out that time. Default 64.
    uint32_t max_rounds;

    uint32_t when_full; ///< A bw_full_policy.
    uint32_t simd;      ///< A bw_simd.
    uint64_t seed;      ///< Of every random number.

    bw_workers workers;
    bw_hooks hooks;
    bw_error_fn *on_error; ///< Optional.
    void *error_context;

    bw_vec3 forward; ///< The host's axis for a pattern's +X. Default (1, 0, 0).
    bw_vec3 up;      ///< The host's axis for a pattern's +Z. Default (0, 0, 1).

    bw_bool has_bounds; ///< Whether a bullet dies as its centre leaves the bounds.
    bw_vec3 bounds_min;
    bw_vec3 bounds_max;
    /// What all bullets together remember of targets: one for each that a bullet is passing
    /// through, has grazed or has just hit.
    uint32_t max_passages;
    uint32_t max_fields; ///< At most 1,024.
    uint32_t reserved[11];
    /// The steps for which it remembers where the targets were, for `bw_cast.steps_ago`. Default 0;
    /// at most BW_MAX_HISTORY.
    uint32_t max_history;
    /// Dead bullets that are fading out. With no room, a new one cuts an old one short.
    uint32_t max_fading;
} bw_world_def;

/// What is alive, and the work that the last step did.
typedef struct bw_stats {
    uint32_t bullets, attacks, nodes, emitters, targets, parts, beams;
    /// Definitions, with replaced ones that are still in use.
    uint32_t bullet_types, patterns, emitter_types, meshes, definition_bytes;
    uint32_t moved;      ///< Bullets that the motion pass covered.
    uint32_t candidates; ///< Of those, how many the broadphase could not reject. Not deterministic
                         ///< across a restore, since the broadphase tunes itself.
    uint32_t contacts;   ///< Contacts that were resolved.
    uint32_t rounds;     ///< The most bounces that one bullet made in 1/240 s.
    uint32_t waiting;    ///< Times that a bullet reached `max_rounds`.
    uint32_t refused;    ///< Volleys and child attacks that did not fit.
    /// Time in each pass, by `bw_hooks.clock`; zero without one. `motion_ns` includes the
    /// broadphase, which runs with it, and any time between the begin and end calls.
    uint64_t prepare_ns, motion_ns, resolve_ns;
    uint32_t reserved[15];
    /// Dead bullets that are fading out. With `bullets`, it is the most instances that there are.
    uint32_t fading;
} bw_stats;

/// A def for 65,536 bullets, with no bounds, workers or hooks.
BW_API bw_world_def bw_world_def_default(void);

/// Says whether `def` is valid, and if not writes why to `error`, which may be null.
BW_API bw_result bw_world_def_check(const bw_world_def *def, bw_error *error);

/// The bytes that a world of `def` needs, at any alignment. Zero if `def` is invalid.
BW_API size_t bw_world_memory_size(const bw_world_def *def);

/// Makes a world in `memory`, which need not be zeroed and must not move. To end the world, free
/// the memory. Returns null, and tells `def->on_error`, if `def` is invalid or `size` too small.
BW_API bw_world *bw_world_init(const bw_world_def *def, void *memory, size_t size);

/// The world's def, with each BW_AUTO and its `simd` replaced by what was chosen.
BW_API bw_world_def bw_world_get_def(const bw_world *world);

/// The latest refusal; its code is BW_OK if there was none. Never null, even for a null world.
BW_API const bw_error *bw_world_last_error(const bw_world *world);

/// Advances by `dt` seconds, from 0 to 3600, and replaces the event arrays. Allocates nothing.
/// A `dt` of 0 is a pause: it only delivers the events of calls made since the last step.
BW_API bw_result bw_world_step(bw_world *world, double dt);

/// Starts a step on the workers. Until bw_world_step_end, calls on this world are refused, except
/// those that take a const world.
BW_API bw_result bw_world_step_begin(bw_world *world, double dt);

/// Helps the workers to finish the step, then resolves contacts and calls the hooks.
BW_API bw_result bw_world_step_end(bw_world *world);

/// Simulated seconds since the world was made.
BW_API double bw_world_time(const bw_world *world);

/// Multiplies every later `dt` by `scale`, from 0 to 1000.
BW_API bw_result bw_world_set_time_scale(bw_world *world, double scale);

/// What bw_world_set_time_scale last set; 1 at first, and for a null world.
BW_API double bw_world_time_scale(const bw_world *world);

/// Makes `origin` the new (0, 0, 0), by subtracting it from every position and from the bounds.
BW_API bw_result bw_world_shift_origin(bw_world *world, bw_vec3 origin);

/// Live counts and the last step's counters. All zero for a null world.
BW_API bw_stats bw_world_stats(const bw_world *world);

/// A digest of the simulation's state. The same calls give the same hash on every platform, SIMD
/// level and thread count. Takes time in proportion to what is alive. Zero if refused.
BW_API uint64_t bw_world_hash(bw_world *world);

BW_END_DECLS

#endif
