// Bullets that live on the GPU, in the host's OpenGL 4.3 context or Vulkan device. Link
// bulletweave::gpu.
//
// A bw_gpu is attached to a world, which goes on owning the definitions, targets, health, hooks and
// the clock, and may hold bullets of its own beside those of the GPU. Refusals go to that world
// (see bw_world_last_error). Once the device is lost, calls that use it return BW_ERROR_STATE.
//
// The calls that use the device are bw_gpu_step, bw_gpu_drain, bw_gpu_read_bullets and those that
// write instances. On OpenGL they need the context of bw_gpu_init to be current, with no transform
// feedback or conditional rendering under way, and leave its state as it was. On Vulkan they record
// into the command buffer of bw_gpu_begin_frame, outside any render pass, and change its compute
// pipeline, compute descriptor sets and push constants. Hooks must call neither API.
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

/// The most frames that a Vulkan host may have in flight.
#define BW_GPU_MAX_FRAMES 8

/// The most times that a Vulkan host may write instances in one frame.
#define BW_GPU_MAX_WRITES 16

/// Bullets on one GPU. Use it from one thread at a time.
typedef struct bw_gpu bw_gpu;

/// Finds an OpenGL function, as SDL_GL_GetProcAddress does.
typedef void *bw_gl_loader_fn(const char *name);

/// vkGetInstanceProcAddr, cast to this type.
typedef void *bw_vk_loader_fn(void *instance, const char *name);

/// Ends and submits a VkCommandBuffer, and waits until its queue is idle. Returns the one in which
/// the frame goes on, which has been begun and may be the same; or null if the device is lost.
typedef void *bw_vk_submit_fn(void *context, void *command_buffer);

/// The host's Vulkan device, which needs no feature or extension beyond Vulkan 1.0.
typedef struct bw_vulkan_def {
    bw_vk_loader_fn *loader;
    void *instance;        ///< A VkInstance.
    void *physical_device; ///< A VkPhysicalDevice.
    void *device;          ///< A VkDevice.
    /// May be null, but whatever waits for the GPU needs it: a `latency` of 0, bw_gpu_drain and
    /// bw_gpu_read_bullets.
    bw_vk_submit_fn *submit;
    void *context;             ///< For `submit`.
    uint64_t pipeline_cache;   ///< A VkPipelineCache, or 0.
    uint32_t frames_in_flight; ///< Default 2. See bw_gpu_begin_frame.
    uint32_t reserved[9];
} bw_vulkan_def;

/// A part of a VkBuffer that has VK_BUFFER_USAGE_STORAGE_BUFFER_BIT.
typedef struct bw_vulkan_range {
    uint64_t buffer;
    uint64_t offset; ///< A multiple of the device's minStorageBufferOffsetAlignment.
    uint64_t size;   ///< In bytes; not VK_WHOLE_SIZE.
} bw_vulkan_range;

/// The capacities and settings of a bw_gpu. Every capacity but `max_bullets` defaults to BW_AUTO,
/// which suits `max_bullets` as far as the device has room.
typedef struct bw_gpu_def {
    bw_gl_loader_fn *loader; ///< For OpenGL only.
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
    uint32_t max_pattern_bytes;  ///< Holds the patterns and the changes that are in flight.
    /// Bullets near mesh and host-resolved targets that are answered in one round trip. Others are
    /// held where they are, and catch up when their turn comes.
    uint32_t max_candidates;
    /// Hits, grazes, explosions and child attacks that are delivered in one step. More queue up for
    /// later steps. The hits of blasts have as much room again.
    uint32_t max_hit_events;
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
    uint32_t refused;    ///< Child attacks that found no room in the last step.
    uint32_t fading; ///< Bullets that have died, and keep their slots while they are still drawn.
    uint32_t reserved[11];
} bw_gpu_counters;

/// The vertices that one bullet type is drawn with.
typedef struct bw_gpu_model {
    uint32_t count;      ///< Of indices, or of vertices if it is not indexed.
    uint32_t first;      ///< Index, or vertex.
    int32_t base_vertex; ///< If indexed.
    bw_bool indexed;     ///< For glDrawElementsIndirect or vkCmdDrawIndexedIndirect.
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

/// A pipelined def for 262,144 bullets, which fits any device. For Vulkan, `loader` is null.
BW_API bw_gpu_def bw_gpu_def_default(bw_gl_loader_fn *loader);

/// The bytes of CPU memory that `def` needs beside `world`, at any alignment. Zero if refused.
BW_API size_t bw_gpu_memory_size(bw_world *world, const bw_gpu_def *def);

/// Attaches a GPU to `world`, in `memory`, which must not move, and makes every buffer and program
/// that it will need. Returns null if there is no context, if OpenGL is older than 4.3, or if a
/// capacity is past the device's limits. A world has at most one.
BW_API bw_gpu *bw_gpu_init(bw_world *world, const bw_gpu_def *def, void *memory, size_t size);

/// A def with no device yet, and two frames in flight.
BW_API bw_vulkan_def bw_vulkan_def_default(void);

/// As bw_gpu_init, on Vulkan. It records and submits nothing. The world's workers, if it has any,
/// help to make the pipelines. Returns null, with BW_ERROR_UNSUPPORTED, if the library was built
/// without Vulkan.
BW_API bw_gpu *bw_gpu_init_vulkan(bw_world *world, const bw_gpu_def *def,
                                  const bw_vulkan_def *vulkan, void *memory, size_t size);

/// Its def, with what each BW_AUTO came to. All zero for a null `gpu`.
BW_API bw_gpu_def bw_gpu_get_def(const bw_gpu *gpu);

/// On Vulkan, begins a frame, whose work goes into `command_buffer`: a VkCommandBuffer that has
/// been begun. Every frame must be submitted, once and in order, to one queue that can compute. The
/// frame that began `frames_in_flight` frames before this one must have finished.
BW_API bw_result bw_gpu_begin_frame(bw_gpu *gpu, void *command_buffer);

/// Deletes its objects on the device, and detaches it. Its bullets vanish, with no events. The
/// world goes on, and the memory may be freed. On Vulkan, its frames must have finished. Does
/// nothing if `gpu` is null.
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

/// The events of the GPU's bullets that arrived in the last step, each marked with the `step` in
/// which it happened. Hits and grazes of targets that have been removed since are left out. The
/// arrays last until the next step or bw_gpu_drain.
BW_API bw_events bw_gpu_events(const bw_gpu *gpu);

/// Waits for the GPU, lets held bullets catch up, and replaces the event arrays with events that
/// were still on their way. Returns whether there were any, so call it until it returns false.
BW_API bw_bool bw_gpu_drain(bw_gpu *gpu);

/// Sets what the draw commands of `type` draw. The default is four vertices, not indexed.
BW_API bw_result bw_gpu_set_model(bw_gpu *gpu, bw_bullet_type_id type, bw_gpu_model model);

/// As bw_world_write_instances, into the OpenGL buffer `instances`, with an indirect draw command
/// for each type in flight into the buffer `commands`. A command's base instance is the first of
/// its type; within a type the order varies. Both can be drawn from at once, with no barrier.
/// `instances` must have room for every bullet that is alive or fading. Never waits.
BW_API bw_result bw_gpu_write_instances(bw_gpu *gpu, const bw_view *view, uint32_t instances,
                                        uint32_t commands);

/// Likewise on Vulkan, into two ranges that do not overlap. It records the barriers that it needs
/// against all that comes before and after it on the queue, so one pair of ranges serves every
/// frame. Drawing several types needs the feature drawIndirectFirstInstance.
BW_API bw_result bw_gpu_write_instances_vulkan(bw_gpu *gpu, const bw_view *view,
                                               bw_vulkan_range instances, bw_vulkan_range commands);

/// The commands that the last write of instances made, valid until the next.
BW_API bw_gpu_draws bw_gpu_instance_draws(const bw_gpu *gpu);

/// Writes up to `capacity` of the GPU's bullets to `bullets`, and returns how many it has. It waits
/// for the GPU and copies every bullet: it is for tools and tests.
BW_API size_t bw_gpu_read_bullets(bw_gpu *gpu, bw_gpu_bullet *bullets, size_t capacity);

/// Live counts and the last step's counters. All zero for a null `gpu`.
BW_API bw_gpu_counters bw_gpu_stats(const bw_gpu *gpu);

BW_END_DECLS

#endif
