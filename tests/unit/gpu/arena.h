// A seeded scene with moving targets, and bullets that meet them in every way.
#ifndef BW_TESTS_GPU_ARENA_H
#define BW_TESTS_GPU_ARENA_H

#include "sides.h"

enum { SHIPS = 1, WALLS = 2, GHOSTS = 4, MOST_MOVERS = 64, ARENA_TYPES = 8 };

/// A target that swerves and spins.
typedef struct mover {
    bw_target_id target;
    bw_part_id turret; ///< A part that moves by itself, or null.
    bw_vec3 home, swing, axis;
    double spin;
} mover;

typedef struct arena {
    side *playing;
    rng random;
    bw_bullet_type_id types[ARENA_TYPES];
    mover movers[MOST_MOVERS];
    uint32_t mover_count;
    uint64_t shots;
    double nearest; ///< The distance of the nearest shots from their goals.
} arena;

/// Defines the bullet types, and a floor.
arena arena_open(side *playing, uint64_t seed);

/// Adds a target somewhere, in some group and team. With `parts`, it has three of that shape too.
void arena_add(arena *scene, bw_shape shape, const bw_shape *parts);

/// Shoots bullets of any type from all round, toward the targets.
void arena_shoot(arena *scene, uint32_t count);

/// Moves the targets, and takes a step.
void arena_step(arena *scene);

/// Plays the arena on a GPU of the default def, whose functions `loader` finds, with its bullets on
/// both sides of the end of a buffer of 16 MiB; and compares it with the CPU.
void assert_plays_across_buffers(bw_gl_loader_fn *loader);

#endif
