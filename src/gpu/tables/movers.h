// What carries the GPU's attacks that the host moves, that ride on targets or that follow emitters.
#ifndef BW_GPU_TABLES_MOVERS_H
#define BW_GPU_TABLES_MOVERS_H

#include "gpu/records.h"
#include "world/world.h"

/// An attack's poses, from a pattern's axes, at the start and the end of a step.
typedef struct bw_move {
    bw_transform from, to;
} bw_move;

typedef struct bw_mover {
    bw_mount mount;
    bw_transform offset;  ///< Of its attack, from that.
    bw_emitter_id leader; ///< While this lives, `mount` is a copy of its own.
} bw_mover;

typedef struct bw_movers {
    bw_pool pool;
    bw_mover *items;
    uint32_t first_piece; ///< Among those of a step, they follow the targets and the parts.
} bw_movers;

static inline void bw_movers_carve(bw_movers *movers, bw_arena *arena, uint32_t capacity,
                                   uint32_t first_piece) {
    bw_pool_carve(&movers->pool, arena, capacity);
    movers->items = bw_arena_take(arena, capacity, sizeof(bw_mover));
    movers->first_piece = first_piece;
}

static inline bool bw_movers_check_room(const bw_movers *movers, bw_errors *errors) {
    return bw_pool_check_room(&movers->pool, errors, "the GPU's max_moving_attacks", 1);
}

/// Where an arm that has no mover is at a moment.
static inline bw_transform bw_arm_pose(const bw_gpu_arm *arm, bw_ticks moment) {
    const bw_vec position = bw_add_scaled(bw_vec_from(arm->position), bw_vec_from(arm->drift),
                                          bw_seconds_from(moment - arm->born));
    return (bw_transform){bw_vec3_from(position), arm->rotation};
}

static inline bw_transform bw_mover_pose(const bw_mover *mover, const bw_targets *targets,
                                         bw_instant instant) {
    const bw_pose mount = bw_mount_pose(&mover->mount, targets, instant);
    const bw_pose offset = bw_pose_from(&mover->offset);
    return bw_transform_from(bw_pose_mul(&mount, &offset));
}

/// Takes a mover through the world's running step.
static inline bw_move bw_mover_advance(bw_mover *mover, const bw_world *world) {
    if (bw_emitters_have(&world->emitters, mover->leader)) {
        mover->mount = world->emitters.items[mover->leader.index].mount;
    }
    const bw_move move = {
        bw_mover_pose(mover, &world->targets, (bw_instant){world->env.step, 0.0}),
        bw_mover_pose(mover, &world->targets, (bw_instant){world->env.step, 1.0})};
    bw_mount_settle(&mover->mount, &world->targets);
    return move;
}

#endif
