// A scene that uses every feature of the core, for tests of rollback and of golden hashes.
//
// It needs the core and random.c alone: no cmocka, and no function of libm that is not exactly
// rounded. So it gives the same hashes on every platform.
#ifndef BW_TESTS_EVERYTHING_H
#define BW_TESTS_EVERYTHING_H

#include <bulletweave/bulletweave.h>

#include <stdbool.h>

enum { SCENE_BULLET_TYPES = 14, SCENE_PATTERNS = 4, SCENE_EMITTER_TYPES = 3, SCENE_DRONES = 6 };

/// The host's side of the scene. It holds no pointers, so a copy of it rolls it back.
typedef struct everything {
    bw_bullet_type_id types[SCENE_BULLET_TYPES];
    bw_pattern_id patterns[SCENE_PATTERNS];
    bw_emitter_type_id emitter_types[SCENE_EMITTER_TYPES];
    bw_mesh_id pyramid;
    bw_parameter_id health;

    bw_target_id player, ship, drones[SCENE_DRONES];
    bw_part_id wing;
    bw_emitter_id turret;
    bw_attack_id attack;
    bw_bullet_id bullet;
    bw_beam_id beam;
    bw_field_id well, gate;
    bw_vec3 origin; ///< Of the scene, in the world.
    uint32_t frame;
    uint64_t digest; ///< Of every event so far, with the ids in it.
} everything;

/// A small pool that recycles, with bounds and hooks. Set `simd` and `workers` as you like.
bw_world_def everything_world_def(void);

/// Creates the definitions alone, which is all that a world needs to restore a snapshot.
/// Returns false if the world refused any.
bool everything_define(everything *scene, bw_world *world);

/// Creates the definitions, the targets and the emitters.
bool everything_begin(everything *scene, bw_world *world);

/// The host's calls of one frame. Some are refused, as they name what has ended.
void everything_act(everything *scene, bw_world *world);

/// The step of one frame, which adds its events to the digest.
void everything_step(everything *scene, bw_world *world);

#endif
