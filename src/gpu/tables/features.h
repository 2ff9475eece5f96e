// Refuses, by name, what the GPU cannot do. A check covers all that its subject leads to: the types
// that a bullet may become, and the patterns that it may fire.
#ifndef BW_GPU_TABLES_FEATURES_H
#define BW_GPU_TABLES_FEATURES_H

#include "world/world.h"

/// The versions of one kind of definition that a check has come to. They may form cycles.
typedef struct bw_visits {
    bw_index_set seen, pending;
} bw_visits;

typedef struct bw_feature_walk {
    bw_world *world;
    bw_visits types, patterns, emitter_types;
} bw_feature_walk;

void bw_feature_walk_carve(bw_feature_walk *walk, bw_arena *arena, bw_world *world);

/// The version of a type that the GPU can run. Otherwise it refuses, and returns BW_NONE.
uint32_t bw_gpu_require_type(bw_feature_walk *walk, bw_bullet_type_id type);

/// Likewise for a pattern.
uint32_t bw_gpu_require_pattern(bw_feature_walk *walk, bw_pattern_id pattern);

// What has been removed is never fired, and passes these.

bool bw_gpu_check_effects(bw_feature_walk *walk, const bw_effects *effects);

/// Checks what a volley fires, with an age.
bool bw_gpu_check_load(bw_feature_walk *walk, const bw_payload *load, bw_ticks age);

/// Checks a version of an emitter type, with its phases.
bool bw_gpu_check_emitter_type(bw_feature_walk *walk, uint32_t version, bw_ticks age);

/// Checks that a type can be fired with an age by only flying on through that.
bool bw_gpu_check_age(bw_world *world, bw_bullet_type_id id, bw_ticks age);

/// Likewise for all the bullets of an attack.
bool bw_gpu_check_attack_age(bw_world *world, bw_pattern_id id, bw_ticks age);

/// Checks the world's settings, hooks, targets and fields.
bool bw_gpu_check_world(bw_feature_walk *walk);

#endif
