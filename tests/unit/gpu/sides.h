// A scene is played on two sides, a world alone and a world with a GPU, which are then compared.
#ifndef BW_TESTS_GPU_SIDES_H
#define BW_TESTS_GPU_SIDES_H

#include "loader.h"
#include "support.h"

#include <bulletweave/gpu.h>

#define DT (1.0 / 60.0)

/// Lists a test whose sides and worlds are freed when it ends.
#define GPU_TEST(test) cmocka_unit_test_teardown(test, close_sides)

/// A hit, a death, or another event of a bullet.
typedef struct happening {
    uint64_t bullet; ///< Its user data, or if that is 0, its slot.
    double time;     ///< Since the world was made.
    bw_vec3 point, normal, velocity;
    uint64_t target, part;
    uint32_t type;   ///< Of a hit or a death, the generation of its id.
    uint32_t result; ///< The outcome or the cause.
    float damage;
    uint32_t step, lateness; ///< In steps.
    size_t arrival;          ///< Its place in the order in which they arrived.
} happening;

typedef struct happenings {
    happening *items;
    size_t count, capacity;
} happenings;

typedef struct side {
    bw_world *world;
    bw_gpu *gpu; ///< Null on the CPU's side.
    void *memory;
    double dt;
    bool is_untimed; ///< Whether the GPU is left to fall behind as it likes.
    uint32_t step, stalls;
    happenings hits, deaths;
    happenings others; ///< Grazes, explosions and child attacks.
    uint32_t attack_ends, breaks, waits, most_held, most_candidates;
    double age_tolerance;    ///< For ages that start at a contact; otherwise they must be exact.
    double attack_end_times; ///< Their sum.
} side;

/// A bullet that is alive.
typedef struct sighting {
    uint64_t bullet; ///< As in a happening.
    bw_bullet_state state;
    double age_tolerance; ///< Its side's.
} sighting;

/// The default def, with this capacity and latency.
bw_gpu_def gpu_def(uint32_t max_bullets, uint32_t latency);

/// A world, with a GPU unless `gpu` is null.
side *open_side(const bw_world_def *world, const bw_gpu_def *gpu);
/// A world with a GPU that is left to fall behind as it likes.
side *open_untimed(const bw_world_def *world, const bw_gpu_def *gpu);
/// A world with a GPU on Vulkan, from a def of the test's own.
side *open_vulkan(const bw_gpu_def *gpu, const bw_vulkan_def *vulkan);
/// A small world with a GPU.
side *open_gpu(bw_gpu_def def);
void close_side(side *playing);
/// A cmocka teardown.
int close_sides(void **state);

/// Checks that no GPU can be attached to `world`, for a reason that has `word` in it.
void assert_init_refused(bw_world *world, const bw_gpu_def *def, bw_result code, const char *word);

/// Checks that every call that uses a side's device says that it is lost, and that no time passes.
void assert_device_is_lost(const side *gpu);

bw_bullet_id side_shoot(side *playing, bw_bullet_type_id type, const bw_shot *shot);
/// Shoots in one call, so that the world is validated only once.
void side_shoot_many(side *playing, bw_bullet_type_id type, const bw_shot *shots, size_t count);
/// Shoots a plain shot whose user data is `name`.
bw_bullet_id side_shoot_at(side *playing, bw_bullet_type_id type, uint64_t name, bw_vec3 position,
                           bw_vec3 velocity);
bw_attack_id side_fire(side *playing, bw_pattern_id pattern, const bw_fire_def *def);

/// Takes steps and notes their events. Unless it is untimed the GPU finishes each before the next,
/// so that events are exactly as late as its latency makes them.
void side_play(side *playing, uint32_t steps);
/// Takes a step on the GPU and notes its events, but does not end the frame.
void side_step_within_frame(side *playing);
/// Notes the events that are still on their way.
void side_drain(side *playing);

/// Shoots at a wall for some steps. Each bullet hits it in its second step.
void play_range(side *gpu, uint32_t steps);

/// The bullets in order, in memory from malloc.
sighting *side_bullets(side *playing, size_t *count);

/// Drains the GPU, and checks that each bullet had the same events on both sides, and is in
/// the same place. Up to `strays` bullets may differ, as one that grazes a target can.
void assert_same_play(side *cpu, side *gpu, double tolerance, size_t strays);

/// Plays a scene on the CPU, and on the GPU at each latency from 0 to 3, and compares them.
/// `check`, which may be null, then sees each GPU's side.
typedef struct trial {
    void (*play)(side *playing);
    void (*check)(const side *gpu, uint32_t latency);
    bw_world_def world;
    bw_gpu_def gpu;
    double tolerance;
    size_t strays;
    size_t least_hits, least_others; ///< That the scene must have, to be worth comparing.
} trial;

trial trial_of(void (*scene)(side *playing), uint32_t max_bullets);
void run_trial(const trial *tried);

// The groups of tests.

int run_flight_tests(void);
int run_attack_tests(void);
int run_round_trip_tests(void);
int run_instance_tests(void);
int run_feature_tests(void);
int run_rolling_tests(void);
int run_interplay_tests(void);
int run_refusal_tests(void);
int run_opengl_tests(void);
int run_vulkan_tests(void);

#endif
