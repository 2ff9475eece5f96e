// A seeded game that uses every feature of the core's simulation at once.
//
// Every number that it passes is a small whole number over a power of two, so its calls are the
// same on every platform and in every floating-point mode.
#ifndef BW_TESTS_BUSY_SCENE_H
#define BW_TESTS_BUSY_SCENE_H

#include "digest.h"
#include "random.h"

#include <bulletweave/bulletweave.h>

/// No bullet of the scene, or child of one, outlives the last call to act by this many seconds.
#define BUSY_SCENE_TAIL 20.0

typedef struct busy_scene {
    bw_world *world;
    rng random;
    bw_bullet_type_id types[10];
    bw_pattern_id patterns[12];
    bw_target_id movers[12];
    bw_bullet_id bullets[64]; ///< Recent ones, alive or not.
    bw_attack_id attacks[16]; ///< Likewise.
    uint64_t born;            ///< Bullets that the scene's own calls have made.
} busy_scene;

/// A def with the bounds that the scene is meant for.
bw_world_def busy_world_def(uint32_t max_bullets);

/// Defines the scene's types, patterns and targets in `world`.
busy_scene busy_scene_make(bw_world *world, uint64_t seed);

/// Moves a target, then makes `calls` calls such as a host makes between two steps. The world may
/// refuse some, when it is full or an id has gone stale.
void busy_scene_act(busy_scene *scene, uint32_t calls);

#endif
