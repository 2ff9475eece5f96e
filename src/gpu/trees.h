// The GPU's attacks. Kernels place their leaves from their arms alone. Their trees stay on the CPU,
// and are pruned as deaths arrive.
#ifndef BW_GPU_TREES_H
#define BW_GPU_TREES_H

#include "gpu/slots.h"
#include "gpu/tables/movers.h"
#include "gpu/tables/patterns.h"
#include "gpu/tables/types.h"

typedef struct bw_gpu_attack {
    uint64_t user_data;
    bw_arguments arguments;
    uint32_t pattern; ///< A version.
    bw_gpu_block stages;
    bw_gpu_block heritage; ///< Of a child attack.
    uint32_t root;
    uint32_t first_arm;
    uint32_t mover;     ///< Or BW_NONE.
    uint32_t last_step; ///< In which it has been heard to lose a bullet...
    float last_time;    ///< ...and when.
    bool is_imploded;
} bw_gpu_attack;

/// When and how an attack comes to the GPU.
typedef struct bw_origin {
    bw_ticks moment;
    uint32_t step;       ///< That holds that moment, or starts with it.
    uint32_t next_order; ///< The first that can act on it.
    bool is_late;        ///< Its bullets are held, and catch up from there.
    bool is_child;       ///< Any age that it has comes from late news, and is not refused.
    const bw_gpu_heritage *heritage; ///< Of a child attack; or null.
    bw_stamp stamp;                  ///< Of the round that will first see it.
} bw_origin;

typedef struct bw_trees {
    bw_gpu_types *types;
    bw_slots *slots;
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

void bw_trees_carve(bw_trees *trees, bw_arena *arena, bw_gpu_types *types, bw_slots *slots,
                    const bw_gpu_def *def);

/// Frees every attack.
void bw_trees_close(bw_trees *trees);

/// As bw_fire_attack, for a def whose transform is in the world and from a pattern's axes.
uint32_t bw_trees_fire(bw_trees *trees, bw_pattern_id pattern, const bw_fire_def *def,
                       const bw_origin *origin);

/// Has `mover` carry an attack from `step` on. Unless the attack has one, there must be room.
void bw_trees_carry(bw_trees *trees, uint32_t attack, const bw_mover *mover, uint32_t step);

/// Orders the end of every bullet that is still in an attack's tree.
void bw_trees_implode(bw_trees *trees, uint32_t attack);

/// Takes a bullet out of its tree. Returns its attack if that has now ended, or else BW_NONE.
uint32_t bw_trees_prune(bw_trees *trees, const bw_gpu_notice *notice);

/// Frees an attack that has ended.
void bw_trees_free(bw_trees *trees, uint32_t attack);

/// The birth of a bullet with no type, place or slot yet.
static inline bw_gpu_birth bw_birth_for(const bw_world *world, const bw_fire_def *def,
                                        const bw_origin *origin) {
    const bool has_goal =
        def->target.generation != 0 && def->target.index < world->env.def.max_targets;
    return (bw_gpu_birth){.identity = {.born = origin->moment - bw_ticks_from(def->age),
                                       .user_data = def->user_data,
                                       .shooter = def->shooter.generation,
                                       .team = def->team},
                          .tag = BW_TAG_ALIVE | (origin->is_late ? BW_TAG_HELD : 0),
                          .goal = has_goal ? def->target.index : BW_NONE,
                          .goal_generation = def->target.generation,
                          .step = origin->step,
                          .next_order = origin->next_order,
                          .heritage = BW_NONE};
}

#endif
