// The versions of bullet types that are in flight: those that slots have, and all that those may
// become. Bullets change type without the CPU, so it lets a version go only when a report shows
// that nothing leads to it.
#ifndef BW_GPU_TABLES_TYPES_H
#define BW_GPU_TABLES_TYPES_H

#include "gpu/tables/features.h"
#include "gpu/tables/mirror.h"

/// A round and a step.
typedef struct bw_stamp {
    uint32_t round, step;
} bw_stamp;

typedef struct bw_flying_type {
    bw_gpu_block changes;
    bw_stamp needed; ///< A report from before either says nothing of it.
    bool flies_arcs; ///< Even where no field acts.
} bw_flying_type;

typedef struct bw_gpu_types {
    bw_world *world;
    bw_gpu_heap *heap;
    bw_feature_walk *walk;
    bw_index_set in_flight; ///< Each of them is held.
    uint32_t end;           ///< Past the highest version that has been.
    bw_flying_type *items;
    bw_gpu_type *table;
    bw_index_set changed;
    bw_index_set marked, pending; ///< Scratch.
} bw_gpu_types;

void bw_gpu_types_carve(bw_gpu_types *types, bw_arena *arena, bw_world *world, bw_gpu_heap *heap,
                        bw_feature_walk *walk);

/// Lets go of them all.
void bw_gpu_types_close(bw_gpu_types *types);

/// Keeps a checked version in flight until the report of `until`, at least; or refuses.
bool bw_gpu_types_hold(bw_gpu_types *types, uint32_t version, bw_stamp until);

/// A change that has these effects. What they make a bullet become is held likewise.
bw_gpu_change bw_gpu_change_for(bw_gpu_types *types, const bw_effects *effects, bw_stamp until);

/// Points every `become` at the current version of its type, and uploads what has changed, before
/// the round of `next`. Returns whether any type flies arcs.
bool bw_gpu_types_upload(bw_gpu_types *types, bw_device *device, uint32_t address, bw_stamp next);

/// Lets go of the versions that nothing leads to, by the counts of slots in the report of `stamp`.
void bw_gpu_types_sweep(bw_gpu_types *types, const uint32_t *counts, bw_stamp stamp);

/// Whether effects take time, and so put a bullet on arcs.
static inline bool bw_effects_ease(const bw_effects *effects) {
    return effects->over > 0.0f && bw_effects_steer(effects);
}

#endif
