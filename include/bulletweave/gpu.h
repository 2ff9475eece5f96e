// Bullets that live on the GPU, in the host's OpenGL 4.3 context. Link bulletweave::gpu.
//
// A bw_gpu is attached to a world, which goes on owning the definitions, targets, health, hooks and
// the clock, and may hold bullets of its own beside those of the GPU. Refusals go to that world
// (see bw_world_last_error). Each call needs the context of bw_gpu_init to be current, with no
// transform feedback or conditional rendering under way, and leaves its state as it was. Hooks must
// not call OpenGL.
#ifndef BULLETWEAVE_GPU_H
#define BULLETWEAVE_GPU_H

#include <bulletweave/attacks.h>
#include <bulletweave/base.h>
#include <bulletweave/bullets.h>
#include <bulletweave/events.h>
#include <bulletweave/instances.h>

BW_BEGIN_DECLS

/// The most steps by which events may be set to lag.
#define BW_GPU_MAX_LATENCY 8

/// Bullets on one GPU. Use it from the thread on which its context is current.
typedef struct bw_gpu bw_gpu;

/// Finds an OpenGL function, as SDL_GL_GetProcAddress does.
typedef void *bw_gl_loader_fn(const char *name);

/// The capacities and settings of a bw_gpu. Every capacity but `max_bullets` defaults to BW_AUTO.
typedef struct bw_gpu_def {
    bw_gl_loader_fn *loader;
    /// Steps after which events arrive; default 2. At 0, each step waits for the GPU. Above 0, no
    /// step ever waits, and events come later than this while the GPU is further behind.
    uint32_t latency;
    /// The steps for which the targets' poses are remembered, so that held bullets can catch up:
    /// from 4 * (latency + 1) to 256. See bw_gpu_step.
    uint32_t max_lag;
    uint32_t max_bullets; ///< Default 262,144. A slot is free again once its death has arrived.
    uint32_t max_attacks;
    uint32_t max_branches;       ///< Of all attacks. One with no fork has one.
    uint32_t max_nodes;          ///< Tree nodes, leaves included.
    uint32_t max_moving_attacks; ///< That have been moved or attached.
    uint32_t max_pattern_bytes;  ///< Holds the patterns of the attacks in flight.
    /// Bullets near mesh and host-resolved targets that are answered in one round trip. Others are
    /// held where they are, and catch up when their turn comes.
    uint32_t max_candidates;
    uint32_t max_hit_events;   ///< Delivered in one step. More queue up for later steps.
    uint32_t max_death_events; ///< Likewise.
    uint32_t max_queued_hits;  ///< When this many wait, bullets are held short of their next hit.
    bw_bool takes_volleys;     ///< Whether the world's emitters fire on the GPU. Default true.
    uint32_t reserved[15];
} bw_gpu_def;

/// What is alive, as far as the CPU has heard, and what the last step cost it.
typedef struct bw_gpu_counters {
    uint64_t wait_ns; ///< Spent waiting for the GPU, by `bw_hooks.clock`; zero without one.
    uint32_t waits;   ///< Times that it waited for the GPU.
    uint32_t bullets, attacks, nodes;
    uint32_t step;          ///< Steps so far. Pauses do not count.
    uint32_t reported_step; ///< The latest step that the GPU has been heard to finish.
    // As of `reported_step`:
    uint32_t candidates; ///< Bullets that asked for a round trip, whether or not they fitted.
    uint32_t held;       ///< Bullets that are behind, waiting for an answer or for room.
    uint32_t queued;     ///< Events that wait on the GPU for room in the arrays.
    uint32_t reserved[13];
} bw_gpu_counters;

/// The vertices that one bullet type is drawn with.
typedef struct bw_gpu_model {
    uint32_t count;      ///< Of indices, or of vertices if it is not indexed.
    uint32_t first;      ///< Index, or vertex.
    int32_t base_vertex; ///< If indexed.
    bw_bool indexed;     ///< For glDrawElementsIndirect rather than glDrawArraysIndirect.
} bw_gpu_model;

/// The bytes from one draw command to the next.
#define BW_GPU_COMMAND_SIZE 20

/// The draw command of one bullet type.
typedef struct bw_gpu_draw {
    bw_bullet_type_id type;
    uint64_t user_data; ///< The type's.
    uint32_t offset;    ///< In bytes, into the command buffer.
    uint32_t color;     ///< The type's, as 0xRRGGBBAA.
    uint32_t reserved[4];
} bw_gpu_draw;

/// The commands of the last bw_gpu_write_instances, which lie one after another from offset 0.
typedef struct bw_gpu_draws {
    const bw_gpu_draw *items;
    size_t count;
} bw_gpu_draws;

/// A bullet that was read back from the GPU.
typedef struct bw_gpu_bullet {
    bw_bullet_id id;
    bw_bullet_state state;
} bw_gpu_bullet;

/// A pipelined def for 262,144 bullets.
BW_API bw_gpu_def bw_gpu_def_default(bw_gl_loader_fn *loader);

/// The bytes of CPU memory that `def` needs beside `world`, at any alignment. Zero if refused.
BW_API size_t bw_gpu_memory_size(bw_world *world, const bw_gpu_def *def);

/// Attaches a GPU to `world`, in `memory`, which must not move, and makes every buffer and program
/// that it will need. Returns null if there is no context, if OpenGL is older than 4.3, or if a
/// capacity is past the device's limits. A world has at most one.
BW_API bw_gpu *bw_gpu_init(bw_world *world, const bw_gpu_def *def, void *memory, size_t size);

/// Deletes its OpenGL objects and detaches it. Its bullets vanish, with no events. The world goes
/// on, and the memory may be freed. Does nothing if `gpu` is null.
BW_API void bw_gpu_destroy(bw_gpu *gpu);

/// Says whether the GPU can run bullets of `type`, and if not, names the feature that it lacks.
/// Shooting checks the same.
BW_API bw_result bw_gpu_check_type(bw_gpu *gpu, bw_bullet_type_id type);

/// Likewise for a pattern and all of its bullet types.
BW_API bw_result bw_gpu_check_pattern(bw_gpu *gpu, bw_pattern_id pattern);

// Ids of the GPU's bullets and attacks have indices that follow on from the world's capacities, so
// neither side ever takes the other's id for its own.

/// As bw_bullet_shoot. Shots go to the GPU together, at the next step or write of instances.
BW_API bw_bullet_id bw_gpu_bullet_shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shot);

/// As bw_bullets_shoot.
BW_API bw_result bw_gpu_bullets_shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shots,
                                      size_t count, bw_bullet_id *ids);

/// Whether `bullet` was shot here, and has been neither killed nor reported dead.
BW_API bw_bool bw_gpu_bullet_is_alive(const bw_gpu *gpu, bw_bullet_id bullet);

/// As bw_bullet_kill. If the bullet has died on the GPU meanwhile, that death is the one reported.
BW_API bw_result bw_gpu_bullet_kill(bw_gpu *gpu, bw_bullet_id bullet);

/// As bw_attack_fire.
BW_API bw_attack_id bw_gpu_attack_fire(bw_gpu *gpu, bw_pattern_id pattern, const bw_fire_def *def);

/// Whether `attack` was fired here, and has been neither imploded nor reported ended.
BW_API bw_bool bw_gpu_attack_is_alive(const bw_gpu *gpu, bw_attack_id attack);

/// As bw_attack_move.
BW_API bw_result bw_gpu_attack_move(bw_gpu *gpu, bw_attack_id attack, bw_transform transform);

/// As bw_attack_implode.
BW_API bw_result bw_gpu_attack_implode(bw_gpu *gpu, bw_attack_id attack);

/// Steps the world and the GPU's bullets, and replaces the event arrays of both. It takes the place
/// of bw_world_step. Allocates nothing. If the GPU, or a held bullet, is `max_lag` steps behind,
/// no time passes: the step is a pause in which they catch up, and returns BW_ERROR_CAPACITY.
BW_API bw_result bw_gpu_step(bw_gpu *gpu, double dt);

/// The hits, deaths, attack ends and breaks of the GPU's bullets that arrived in the last step,
/// each marked with the `step` in which it happened. Hits on targets that have been removed since
/// are left out. The arrays last until the next step or bw_gpu_drain.
BW_API bw_events bw_gpu_events(const bw_gpu *gpu);

/// Waits for the GPU, lets held bullets catch up, and replaces the event arrays with events that
/// were still on their way. Returns whether there were any, so call it until it returns false.
BW_API bw_bool bw_gpu_drain(bw_gpu *gpu);

/// Sets what the draw commands of `type` draw. The default is four vertices, not indexed.
BW_API bw_result bw_gpu_set_model(bw_gpu *gpu, bw_bullet_type_id type, bw_gpu_model model);

/// As bw_world_write_instances, into the OpenGL buffer `instances`, with an indirect draw command
/// for each type in flight into the buffer `commands`. A command's base instance is the first of
/// its type; within a type the order varies. Both can be drawn from at once, with no barrier.
/// `instances` must have room for every bullet that is alive. Never waits.
BW_API bw_result bw_gpu_write_instances(bw_gpu *gpu, const bw_view *view, uint32_t instances,
                                        uint32_t commands);

/// The commands that the last bw_gpu_write_instances wrote, valid until the next.
BW_API bw_gpu_draws bw_gpu_instance_draws(const bw_gpu *gpu);

/// Writes up to `capacity` of the GPU's bullets to `bullets`, and returns how many it has. It waits
/// for the GPU and copies every bullet: it is for tools and tests.
BW_API size_t bw_gpu_read_bullets(bw_gpu *gpu, bw_gpu_bullet *bullets, size_t capacity);

/// Live counts and the last step's counters. All zero for a null `gpu`.
BW_API bw_gpu_counters bw_gpu_stats(const bw_gpu *gpu);

BW_END_DECLS

#endif
