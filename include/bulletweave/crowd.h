// Crowds: thousands of agents that move smoothly between the positions that a server or a slow AI
// tick gives them.
//
// A crowd lives in a block of its own. Its results have the same bits on every instruction set and
// thread count, and differ between frame rates only by rounding.
#ifndef BULLETWEAVE_CROWD_H
#define BULLETWEAVE_CROWD_H

#include <bulletweave/base.h>
#include <bulletweave/targets.h>

BW_BEGIN_DECLS

/// A crowd, inside a block of the host's memory. Use it from one thread at a time.
typedef struct bw_crowd bw_crowd;

/// Names an agent. It is null when `generation` is zero.
typedef struct bw_agent_id {
    uint32_t index, generation;
} bw_agent_id;

/// The capacity and settings of a crowd.
typedef struct bw_crowd_def {
    bw_workers workers;
    bw_error_fn *on_error; ///< Optional.
    void *error_context;
    uint32_t max_agents; ///< Default 4,096; at most 2^24.
    float move_rate;     ///< The distance to the goal decays as exp(-move_rate * t). Default 4.
    /// With a the angle from the heading to the direction of travel, tan(a / 4) decays as
    /// exp(-turn_rate * t). That is nearly the angle itself, and a full reversal is as smooth as
    /// any other turn. Default 2.
    float turn_rate;
    float snap_distance; ///< An agent that is farther from its goal jumps to it. Default 1.
    float hold_distance; ///< An agent that is nearer to its goal keeps its heading. Default 0.008.
    /// Whether headings stay level. Positions follow their goals up and down anyway. Default true.
    bw_bool planar;
    bw_vec3 forward; ///< The axis of a model that is turned to the heading. Default (1, 0, 0).
    bw_vec3 up;      ///< At right angles to `forward`. Default (0, 0, 1).
    uint32_t simd;   ///< A bw_simd.
    uint32_t reserved[11];
} bw_crowd_def;

/// An agent that is to be added. Its goal starts as its position.
typedef struct bw_agent_def {
    uint64_t user_data;
    bw_vec3 position;
    bw_vec3 heading; ///< Of any length. Zero, the default, is the crowd's forward.
    float scale;     ///< Of its instance matrix. Default 1.
    uint32_t reserved[7];
} bw_agent_def;

/// An agent, as it is now.
typedef struct bw_agent_state {
    uint64_t user_data;
    bw_target_id target; ///< Null until bw_crowd_sync_targets has given it one.
    bw_vec3 position;
    bw_vec3 heading; ///< Of unit length.
    bw_vec3 goal;
    float scale;
    uint32_t reserved[8];
} bw_agent_state;

/// A def for 4,096 agents in the XY plane, with no workers.
BW_API bw_crowd_def bw_crowd_def_default(void);

/// Says whether `def` is valid, and if not writes why to `error`, which may be null.
BW_API bw_result bw_crowd_def_check(const bw_crowd_def *def, bw_error *error);

/// The bytes that a crowd of `def` needs, at any alignment. Zero if `def` is invalid.
BW_API size_t bw_crowd_memory_size(const bw_crowd_def *def);

/// Makes a crowd in `memory`, which need not be zeroed and must not move. Returns null, and tells
/// `def->on_error`, if `def` is invalid or `size` too small.
BW_API bw_crowd *bw_crowd_init(const bw_crowd_def *def, void *memory, size_t size);

/// The latest refusal; its code is BW_OK if there was none. Never null.
BW_API const bw_error *bw_crowd_last_error(const bw_crowd *crowd);

/// An agent at the origin, facing forward.
BW_API bw_agent_def bw_agent_def_default(void);

/// Adds an agent. Returns a null id if the crowd is full.
BW_API bw_agent_id bw_agent_create(bw_crowd *crowd, const bw_agent_def *def);

/// Removes an agent. The last in the crowd's order takes its place.
BW_API bw_result bw_agent_remove(bw_crowd *crowd, bw_agent_id agent);

/// Whether `agent` exists. A stale id is no error here.
BW_API bw_bool bw_agent_is_alive(const bw_crowd *crowd, bw_agent_id agent);

/// Reads an agent into `state`.
BW_API bw_result bw_agent_get(bw_crowd *crowd, bw_agent_id agent, bw_agent_state *state);

/// Gives an agent the position to ease toward.
BW_API bw_result bw_agent_set_goal(bw_crowd *crowd, bw_agent_id agent, bw_vec3 goal);

/// As bw_agent_set_goal for `count` agents, all or none. `stride` is in bytes, and 0 means packed.
BW_API bw_result bw_agents_set_goals(bw_crowd *crowd, const bw_agent_id *agents, size_t count,
                                     const bw_vec3 *goals, size_t stride);

/// Writes up to `capacity` agents to `agents` in the crowd's order, and returns how many it has.
BW_API size_t bw_agents_list(const bw_crowd *crowd, bw_agent_id *agents, size_t capacity);

/// Makes `origin` the new (0, 0, 0), as bw_world_shift_origin does.
BW_API bw_result bw_crowd_shift_origin(bw_crowd *crowd, bw_vec3 origin);

/// Advances by `dt` seconds, from 0 to 3600. A `dt` of 0 changes nothing.
BW_API bw_result bw_crowd_update(bw_crowd *crowd, double dt);

/// Starts an update on the workers. Until bw_crowd_update_end, calls on this crowd are refused,
/// except those that take a const crowd.
BW_API bw_result bw_crowd_update_begin(bw_crowd *crowd, double dt);

/// Helps the workers to finish the update.
BW_API bw_result bw_crowd_update_end(bw_crowd *crowd);

/// Writes a column-major 4x4 matrix for each agent, in the crowd's order, and returns how many it
/// has. Only the first `capacity` are written. The buffer is never read. Uses the workers.
BW_API size_t bw_crowd_write_instances(bw_crowd *crowd, float *matrices, size_t capacity);

/// Makes the agents targets in `world`; call it before each step, always with one world. A new
/// agent gets a target of `def`, with the agent's pose and user data. The others' targets move,
/// or teleport if their agents jumped, and those of removed agents are removed. If the world
/// refuses a target, the rest is still done, and that refusal is returned.
BW_API bw_result bw_crowd_sync_targets(bw_crowd *crowd, bw_world *world, const bw_target_def *def);

BW_END_DECLS

#endif
