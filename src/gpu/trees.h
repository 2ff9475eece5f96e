// The GPU's attacks. Kernels place their leaves from their arms alone. Their trees stay on the CPU,
// and are pruned as deaths arrive.
#ifndef BW_GPU_TREES_H
#define BW_GPU_TREES_H

#include "gpu/movers.h"
#include "gpu/patterns.h"
#include "gpu/slots.h"

typedef struct bw_gpu_attack {
    uint64_t user_data;
    bw_arguments arguments;
    uint32_t pattern; ///< A version.
    bw_pattern_block stages;
    uint32_t root;
    uint32_t first_arm;
    uint32_t mover;     ///< Or BW_NONE.
    uint32_t last_step; ///< In which it has been heard to lose a bullet...
    float last_time;    ///< ...and when.
    bool is_imploded;
} bw_gpu_attack;

typedef struct bw_trees {
    bw_pool pool;
    bw_gpu_attack *items;
    bw_nodes nodes;
    /// Arms are taken in a ring, so that those of one step are uploaded together.
    bw_ring arm_ring;
    bw_gpu_arm *arms;
    bw_index_set changed_arms;
    bw_gpu_patterns patterns;
    bw_movers movers;
} bw_trees;

void bw_trees_carve(bw_trees *trees, bw_arena *arena, bw_world *world, const bw_gpu_def *def);

/// Frees every attack.
void bw_trees_close(bw_trees *trees);

/// As bw_fire_attack, for a def whose transform is in the world and from a pattern's axes.
uint32_t bw_trees_fire(bw_trees *trees, bw_slots *slots, bw_world *world, bw_pattern_id pattern,
                       const bw_fire_def *def, bw_ticks moment);

/// Has `mover` carry an attack from `step` on. Unless the attack has one, there must be room.
void bw_trees_carry(bw_trees *trees, uint32_t attack, const bw_mover *mover, uint32_t step);

/// Orders the end of every bullet that is still in an attack's tree.
void bw_trees_implode(bw_trees *trees, bw_slots *slots, uint32_t attack);

/// Takes a bullet out of its tree. Returns its attack if that has now ended, or else BW_NONE.
uint32_t bw_trees_prune(bw_trees *trees, bw_slots *slots, const bw_gpu_notice *notice);

/// Frees an attack that has ended.
void bw_trees_free(bw_trees *trees, uint32_t attack);

void bw_trees_upload(bw_trees *trees, bw_device *device);

#endif
